// From a conversation's status to the chart. The news names no actor, repeats and comes out of order.
import type { DialogView } from '../../contract/answers.js'
import { dialogIdOf } from '../provider.js'
import type { ChatwootLink } from './config.js'
import type { Conversation, Status, StatusChange } from './events.js'
import type { Memory } from './memory.js'
import { impliedStatus, isEscalated } from './status-out.js'
import { NOBODY } from './translate.js'

/** After this, the news of a status that we set is taken as lost, and the same status as someone else's. */
const ECHO_WAIT_MS = 5 * 60_000
/** A message that was being saved while the conversation opened still says `pending`. */
const STALE_COPY_SECONDS = 5

export function isWithPeople(status: Status | undefined): boolean {
  return status === 'open' || status === 'snoozed'
}

function eventFor(status: Status, dialog: DialogView): string | null {
  if (status === 'resolved') return dialog.status === 'open' ? 'operator.close' : null
  if (status === 'pending') return isEscalated(dialog) ? 'operator.release' : null
  return isEscalated(dialog) ? null : 'operator.takeover'
}

/** Brings the chart to the remembered status. A conversation in which nobody has written needs no dialog yet. */
export async function follow(link: ChatwootLink, dialogId: string, memory: Memory): Promise<void> {
  const dialog = await link.dialogs.view(dialogId)
  if (!dialog) return
  const type = eventFor(memory.status, dialog)
  const posted = type === null ? null : await link.dialogs.post(dialogId, { type, operator_id: NOBODY, force: true })
  memory.leftAlone = impliedStatus(posted && posted.status !== 'refused' ? posted.dialog : dialog)
}

/** Whether we set it. If so, that write and those before it are no longer awaited. */
function takeEcho(memory: Memory, status: Status, nowMs: number): boolean {
  const at = memory.writes.findIndex((write) => write.status === status && nowMs - write.atMs < ECHO_WAIT_MS)
  memory.writes.splice(0, at + 1)
  return at >= 0
}

async function takeStatus(
  link: ChatwootLink,
  memory: Memory,
  { id, status, at, previous }: { id: number; status: Status; at: number; previous: Status | undefined },
): Promise<void> {
  const dialogId = dialogIdOf(link, id)
  const isReopening = status === 'pending' && previous === 'resolved'
  // The `resolved` between the two has yet to come, and will be too old to end the escalation.
  const hasMissedClose = isWithPeople(memory.status) && memory.writes.length === 0
  Object.assign(memory, { status, seenAt: at, since: at })
  if (isReopening) takeEcho(memory, 'resolved', link.now())
  if (takeEcho(memory, status, link.now())) return
  if (isReopening && !hasMissedClose) {
    const dialog = await link.dialogs.view(dialogId)
    memory.leftAlone = dialog?.status === 'closed' ? 'resolved' : null
    return
  }
  // A write that is under way may yet land on top of this change.
  memory.writes = memory.writes.filter((write) => !write.isDone)
  await follow(link, dialogId, memory)
}

export async function takeStatusChange(link: ChatwootLink, memory: Memory, change: StatusChange): Promise<void> {
  const { id, status, updated_at: at } = change
  if (!status) return
  if (at !== undefined && at <= memory.seenAt) {
    const echoed = at < memory.since ? memory.writes.findIndex((write) => write.status === status) : -1
    if (echoed >= 0) memory.writes.splice(echoed, 1)
    return
  }
  const previous = change.changed_attributes?.find((changed) => changed.status)?.status?.previous_value
  await takeStatus(link, memory, { id, status, at: at ?? memory.seenAt, previous })
}

/** A client's message says what the status is, and may be the first or the only word of a change. */
export async function takeStatusBeside(link: ChatwootLink, memory: Memory, conversation: Conversation): Promise<void> {
  const { id, status, updated_at: at } = conversation
  if (!status || status === 'resolved') return
  if (at === undefined ? memory.seenAt > 0 : at <= memory.seenAt) return
  // It does not count as seen, or a change that it has overtaken would be dropped as old.
  if (status === memory.status) return
  const mayBeStale =
    status === 'pending' && isWithPeople(memory.status) && (at ?? 0) - memory.since < STALE_COPY_SECONDS
  if (!mayBeStale) await takeStatus(link, memory, { id, status, at: at ?? 0, previous: memory.status })
}
