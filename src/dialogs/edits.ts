// An edit of the latest message is planned afresh, less what its earlier versions have set going.
import { markOf } from '../../machines/action-list.js'
import { knownUnsent, type Wiring } from '../../machines/dialog/context.js'
import type { LatestMessage, Memory } from '../../machines/dialog/memory.js'
import type { Policy } from '../../machines/dialog/policy.js'
import { asksAmong } from '../../machines/dialog/waits/ask-effects.js'
import { type Action, type ExternalWait, hashOf } from '../../machines/vocabulary.js'

const MAX_MARKS = 200

export function editsLatest({ message }: Memory, firstSeq: number): boolean {
  return (message?.firstSeq ?? message?.seq) === firstSeq
}

/** An `update_context` gets a negative mark, since the next one undoes it and it may then be needed again. */
function releaseMark(released: Action | ExternalWait): number {
  if (typeof released === 'string') return hashOf(released)
  return released.action_type === 'update_context' ? -markOf(released) : markOf(released)
}

function unreleased<Kind extends Action | ExternalWait>({ released }: LatestMessage, items: Kind[]): Kind[] {
  return released ? items.filter((item) => !released.includes(releaseMark(item))) : items
}

/** A wait that still runs is named again, so that the chart learns what else asks for its payment. */
export function lessReleased(
  memory: Memory,
  policy: Policy,
  wiring: Wiring,
  actions: Action[],
  waits: ExternalWait[],
): { actions: Action[]; waits: ExternalWait[] } {
  const { message, payment, paymentEndedSeq } = memory
  if (!message) return { actions, waits }
  const fresh = unreleased(message, waits)
  const asksAgain = waits.includes('payment_confirmation') && !fresh.includes('payment_confirmation')
  const isSettled = asksAgain && payment === null && paymentEndedSeq > (message.firstSeq ?? message.seq)
  const asks = isSettled ? asksAmong(policy, actions) : []
  // The edit supersedes a reply that is known to be unsent, so its actions have not run.
  const unsent = knownUnsent({ memory, facts: { wiring } })?.proposal.actions.map(markOf) ?? []
  const released = message.released?.filter((mark) => !unsent.includes(mark))
  return {
    actions: unreleased({ ...message, released }, actions).filter((action) => !asks.includes(markOf(action))),
    waits: asksAgain && payment ? [...fresh, 'payment_confirmation'] : fresh,
  }
}

export function withReleased(memory: Memory, actions: Action[], waits: ExternalWait[]): Memory {
  const { message } = memory
  const added = [...actions.filter((action) => !action.action_type.startsWith('notify_operator')), ...waits].map(
    releaseMark,
  )
  if (!message || added.length === 0) return memory
  const earlier = (message.released ?? []).filter((mark) => mark >= 0 || !added.some((other) => other < 0))
  return { ...memory, message: { ...message, released: [...earlier, ...added].slice(0, MAX_MARKS) } }
}

/** The form in which two versions of a message are compared. */
export function versionOf(text: string | null | undefined): string {
  return (text ?? '').normalize('NFC').replaceAll('\r\n', '\n').trim()
}
