import { createHmac, timingSafeEqual } from 'node:crypto'
import { type Hook, Unproven } from '../provider.js'

const MAX_SKEW_SECONDS = 300

export function assertSigned(hook: Hook, secret: string, nowMs: number): void {
  const timestamp = hook.header('x-chatwoot-timestamp') ?? ''
  const [, given] = /^sha256=([\da-f]{64})$/i.exec(hook.header('x-chatwoot-signature') ?? '') ?? []
  if (!given || !/^\d+$/.test(timestamp))
    throw new Unproven('X-Chatwoot-Signature or X-Chatwoot-Timestamp is missing. Chatwoot signs for bots from 4.13.')
  const expected = createHmac('sha256', secret).update(`${timestamp}.`).update(hook.bytes).digest()
  if (!timingSafeEqual(expected, Buffer.from(given, 'hex')))
    throw new Unproven('X-Chatwoot-Signature does not match webhook_secret.')
  if (Math.abs(nowMs / 1000 - Number(timestamp)) > MAX_SKEW_SECONDS)
    throw new Unproven("X-Chatwoot-Timestamp is over five minutes from this service's clock.")
}
