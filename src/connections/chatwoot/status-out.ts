// From the chart to a conversation's status.
import { randomUUID } from 'node:crypto'
import type { DialogView } from '../../contract/answers.js'
import { dialogIdOf, ProviderError } from '../provider.js'
import { setStatus } from './api.js'
import type { ChatwootLink } from './config.js'
import type { Status } from './events.js'
import { type Memory, type Write, withMemory } from './memory.js'

const MAX_AWAITED_WRITES = 10

export function isEscalated(dialog: DialogView): boolean {
  return dialog.wait_for_event === 'operator_response'
}

/** Agents do not look in `pending`, so manual mode opens a conversation whose client waits, and hands none back. */
export function impliedStatus(dialog: DialogView): Status | null {
  if (dialog.status === 'closed') return 'resolved'
  if (isEscalated(dialog)) return 'open'
  if (dialog.operator_mode !== 'manual') return 'pending'
  return dialog.unanswered_since === null ? null : 'open'
}

function isInPlace({ status, writes }: Memory, wanted: Status): boolean {
  const last = writes.at(-1)
  if (last) return last.isDone && last.status === wanted
  // An agent's snooze stands. It ends as `open`, which is a takeover.
  return status === wanted || (status === 'snoozed' && wanted !== 'resolved')
}

/** The write is remembered before it is made, since its echo can beat the answer. */
async function beginWrite(link: ChatwootLink, chatId: string, memory: Memory): Promise<Write | null> {
  // A hook may have moved the dialog since the watch was given it.
  const dialog = await link.dialogs.view(dialogIdOf(link, chatId))
  const status = dialog && impliedStatus(dialog)
  if (status === memory.leftAlone) return null
  memory.leftAlone = null
  if (!status || isInPlace(memory, status)) return null
  const write = { id: randomUUID(), status, atMs: link.now(), isDone: false }
  const others = memory.writes.filter((earlier) => earlier.isDone || earlier.status !== status)
  memory.writes = [...others, write].slice(-MAX_AWAITED_WRITES)
  return write
}

export async function mirrorStatus(link: ChatwootLink, chatId: string): Promise<void> {
  const write = await withMemory(link, chatId, (memory) => beginWrite(link, chatId, memory))
  if (!write) return
  try {
    await setStatus(link, chatId, write.status)
  } catch (error) {
    if (error instanceof ProviderError && !error.fault.isUnknown)
      await withMemory(link, chatId, (memory) => {
        memory.writes = memory.writes.filter(({ id }) => id !== write.id)
      })
    throw error
  }
  await withMemory(link, chatId, (memory) => {
    memory.writes = memory.writes.map((made) => (made.id === write.id ? { ...made, isDone: true } : made))
    // If an agent changed the status meanwhile, this write has undone that, and the next watch must set it again.
    if (memory.writes.length > 0 || memory.status === write.status) memory.leftAlone = null
  })
}
