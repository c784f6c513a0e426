// Updates by webhook. Telegram signs nothing: it sends back the secret that it was given.
import { createHmac, hash, timingSafeEqual } from 'node:crypto'
import type { Update } from '@grammyjs/types'
import { isRecord } from '../../contract/json.js'
import { jsonOf } from '../http.js'
import { type Hook, ProviderError, Unproven } from '../provider.js'
import { callTelegram } from './api.js'
import type { Bot } from './config.js'
import { GivenUp, takeUpdate, UPDATE_KINDS } from './updates.js'

/** Derived, so that there is no second secret to keep, and it changes with the token. */
function secretOf({ config, tenantId, name }: Bot): string {
  return createHmac('sha256', config.token).update(`webhook:${name}:${tenantId}`).digest('hex')
}

function updateIn(hook: Hook): Update {
  const body = jsonOf(hook)
  if (isRecord(body) && typeof body.update_id === 'number') return body as unknown as Update
  throw new ProviderError("The webhook's body is not a Telegram update")
}

export async function receive(bot: Bot, hook: Hook): Promise<void> {
  const given = hash('sha256', hook.header('x-telegram-bot-api-secret-token') ?? '', 'buffer')
  if (!timingSafeEqual(given, hash('sha256', secretOf(bot), 'buffer'))) throw new Unproven()
  const update = updateIn(hook)
  const key = `skipped:${update.update_id}`
  try {
    await takeUpdate(bot, update)
  } catch (error) {
    // It fails once more, so that the owner sees why, and Telegram's next try is let go.
    if (!(error instanceof GivenUp) || (await bot.notes.add(key, true))) throw error
  }
}

/** By its path, since PUBLIC_URL may have changed or gone since it was set. */
export function isOwnWebhook({ tenantId, name }: Bot, url: string | undefined): boolean {
  return url?.endsWith(`/hooks/${encodeURIComponent(tenantId)}/${name}`) === true
}

/** Another program's webhook is left alone: removing it would silently take its bot away. */
export async function removeWebhook(bot: Bot): Promise<boolean> {
  const { url } = await callTelegram(bot, 'getWebhookInfo', {})
  return isOwnWebhook(bot, url) && callTelegram(bot, 'deleteWebhook', {})
}

export async function setUp(bot: Bot): Promise<void> {
  if (bot.config.receive === 'polling') return
  if (!bot.hookUrl) throw new ProviderError('Set PUBLIC_URL, or set receive to polling', { isFinal: true })
  await callTelegram(bot, 'setWebhook', {
    url: bot.hookUrl,
    secret_token: secretOf(bot),
    allowed_updates: UPDATE_KINDS,
  })
}
