import { createHmac, timingSafeEqual } from 'node:crypto'
import { type Hook, Unproven } from '../provider.js'

const TOLERANCE_SECONDS = 300

/** The key is the whole `whsec_…` text, undecoded. While a secret is being rolled, there is a `v1` for each. */
export function verifySignature(hook: Hook, secret: string, nowMs: number): void {
  const parts = (hook.header('stripe-signature') ?? '').split(',').map((part) => part.trim().split('='))
  const valuesOf = (name: string): string[] => parts.flatMap(([key, value = '']) => (key === name ? value : []))
  const [seconds = ''] = valuesOf('t')
  if (!/^\d+$/.test(seconds)) throw new Unproven('The Stripe-Signature header is missing or has no time')
  const expected = createHmac('sha256', secret).update(`${seconds}.`).update(hook.bytes).digest()
  const matches = (hex: string): boolean =>
    /^[\da-f]{64}$/i.test(hex) && timingSafeEqual(Buffer.from(hex, 'hex'), expected)
  if (!valuesOf('v1').some(matches)) throw new Unproven('The signature was not made with this webhook_secret')
  if (Math.abs(Math.floor(nowMs / 1000) - Number(seconds)) > TOLERANCE_SECONDS)
    throw new Unproven(`The signature's time is over ${TOLERANCE_SECONDS} s from this server's clock`)
}
