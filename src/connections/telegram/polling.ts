// Long polling. An offset confirms every update below it, so it passes only those that are committed.
import type { Update } from '@grammyjs/types'
import { callTelegram, TelegramRefusal } from './api.js'
import { type Bot, botIdOf } from './config.js'
import { chatOf, GivenUp, takeUpdate, UPDATE_KINDS } from './updates.js'
import { removeWebhook } from './webhook.js'

const WAIT_SECONDS = 25
/** A hundred updates, each of which may quote another message. */
const MAX_BATCH_BYTES = 32 * 1024 * 1024
/** How long Telegram keeps an update. */
const KEPT_MS = 24 * 3600_000

interface Cursor {
  offset: number
  atMs: number
  /** Updates beyond the offset that are taken, while one before them fails. */
  taken: number[]
}

async function getUpdates(bot: Bot, cursor: Cursor | undefined): Promise<Update[]> {
  const fields = { ...(cursor && { offset: cursor.offset }), timeout: WAIT_SECONDS, allowed_updates: UPDATE_KINDS }
  const limits = { timeoutMs: (WAIT_SECONDS + 10) * 1000, maxBytes: MAX_BATCH_BYTES }
  try {
    return await callTelegram(bot, 'getUpdates', fields, limits)
  } catch (error) {
    // This connection may have received by webhook until now.
    if (!(error instanceof TelegramRefusal && error.status === 409 && (await removeWebhook(bot)))) throw error
    return callTelegram(bot, 'getUpdates', fields, limits)
  }
}

function byChat(updates: Update[]): Update[][] {
  const chats = new Map<number | undefined, Update[]>()
  for (const update of updates) chats.set(chatOf(update), [...(chats.get(chatOf(update)) ?? []), update])
  return [...chats.values()]
}

/** Adds to `taken`, and answers with what went wrong. A failure holds back the rest of its own chat alone. */
async function takeAll(bot: Bot, updates: Update[], taken: Set<number>): Promise<unknown[]> {
  const errors: unknown[] = []
  const takeInOrder = async (ofChat: Update[]): Promise<void> => {
    for (const update of ofChat) {
      try {
        await takeUpdate(bot, update)
      } catch (error) {
        errors.push(error)
        if (!(error instanceof GivenUp)) return
      }
      taken.add(update.update_id)
    }
  }
  await Promise.all(byChat(updates.filter(({ update_id }) => !taken.has(update_id))).map(takeInOrder))
  return errors
}

/**
 * After a quiet week Telegram starts its ids anew, perhaps lower, and an old offset would confirm them unread. So an
 * offset is dropped once it has nothing left to confirm. Without one, Telegram starts at the first unconfirmed update.
 */
export async function poll(bot: Bot): Promise<void> {
  const key = `offset:${botIdOf(bot)}`
  const saved = await bot.notes.read<Cursor>(key)
  const cursor = saved && bot.now() - saved.atMs < KEPT_MS ? saved : undefined
  const updates = await getUpdates(bot, cursor)
  const ids = updates.map(({ update_id }) => update_id)
  if (ids.length === 0) return saved ? bot.notes.remove(key) : undefined
  const taken = new Set(cursor?.taken)
  const errors = await takeAll(bot, updates, taken)
  const offset = Math.min(Math.max(...ids) + 1, ...ids.filter((id) => !taken.has(id)))
  const next: Cursor = { offset, atMs: bot.now(), taken: ids.filter((id) => id > offset && taken.has(id)) }
  await bot.notes.write(key, next)
  if (errors.length > 0) throw errors.find((error) => error instanceof GivenUp) ?? errors[0]
}
