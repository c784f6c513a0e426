import { type Action, enumForm, hashOf, type PaymentRequest } from './vocabulary.js'

export type Notice = 'new_message' | 'escalation' | 'action_required'

const PRIORITIES = new Map([
  ['notify_operator', 1],
  ['notify_operator_with_draft', 1],
  ['send_template', 2],
  ['update_context', 3],
  ['write_to_graph', 4],
  ['call_http', 5],
  ['schedule_reminder', 6],
  ['close_dialog', 7],
])
const UNKNOWN_PRIORITY = 5
const OTHER_KNOWN_TYPES = ['notify_client', 'request_payment']

export function makeAction(type: string, config: Record<string, unknown> = {}, priority?: number): Action {
  return { action_type: type, action_config: config, priority: priority ?? PRIORITIES.get(type) ?? UNKNOWN_PRIORITY }
}

/** Types that the planner acts on have one spelling. Any other passes through as it was written. */
export function canonicalActionType(written: string): string {
  const type = enumForm(written)
  return PRIORITIES.has(type) || OTHER_KNOWN_TYPES.includes(type) || type.startsWith('send_') ? type : written.trim()
}

export function isSend({ action_type: type }: Action): boolean {
  return type.startsWith('send_')
}

export function isPaymentRequest({ action_type: type }: Action): boolean {
  return type === 'request_payment'
}

const PAYMENT_WORDS = /(?<![a-z])(?:pre)?pay(?:ment)?(?![a-z])|paylink|invoice|checkout|оплат/i
const PAID_WORDS = /receipt|confirm|success|thank|refund|received|чек/i

/** A `send_*` whose type or template says that it asks for money, such as `send_payment_link`. */
export function isNamedForPayment(action: Action): boolean {
  if (!isSend(action)) return false
  const { template_id: template } = action.action_config
  const name = `${action.action_type} ${typeof template === 'string' ? template : ''}`
  return PAYMENT_WORDS.test(name) && !PAID_WORDS.test(name)
}

export function paymentAction(request: PaymentRequest): Action {
  return makeAction('request_payment', { ...request })
}

/** Equal for values that differ only in the order of their keys. */
export function fingerprint(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null'
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${fingerprint(item)}`)
  return `{${members.sort().join()}}`
}

/** A held action is measured again by each input of a burst, and may be a megabyte. */
function once(measure: (action: Action) => number): (action: Action) => number {
  const known = new WeakMap<Action, number>()
  return (action) => known.get(action) ?? (known.set(action, measure(action)).get(action) as number)
}

/** Enough to know an action again, in a few bytes. */
export const markOf = once(({ action_type: type, action_config: config }) => hashOf(type + fingerprint(config)))

/** As it is stored. */
export const bytesOf = once((action) => new TextEncoder().encode(JSON.stringify(action)).length)

function withOneNotice(actions: readonly Action[], notice: Notice | undefined): Action[] {
  const notices = actions.filter((action) => action.action_type === 'notify_operator')
  if (notices.length === 0) return notice ? [...actions, makeAction('notify_operator', { type: notice })] : [...actions]
  const config = Object.fromEntries(notices.toReversed().flatMap((action) => Object.entries(action.action_config)))
  const priority = notices.reduce((first, action) => Math.min(first, action.priority), notice ? 1 : Infinity)
  const merged = makeAction('notify_operator', { ...config, type: notice ?? 'action_required' }, priority)
  return actions
    .toSpliced(actions.indexOf(notices[0] as Action), 1, merged)
    .filter((action) => action === merged || action.action_type !== 'notify_operator')
}

function withoutRepeats(actions: Action[]): Action[] {
  if (new Set(actions.map((action) => action.action_type)).size === actions.length) return actions
  const seen = new Set<string>()
  return actions.filter((action) => seen.size < seen.add(fingerprint([action.action_type, action.action_config])).size)
}

function withOnePayment(actions: Action[]): Action[] {
  const first = actions.findIndex(isPaymentRequest)
  return first < 0 ? actions : actions.filter((action, at) => at === first || !isPaymentRequest(action))
}

/**
 * Sorts by priority, drops repeats, and leaves the first `request_payment` and one `notify_operator`.
 * Given a notice, there always is one.
 */
export function tidyActions(actions: readonly Action[], notice?: Notice): Action[] {
  if (!notice && actions.length <= 1 && actions[0]?.action_type !== 'notify_operator') return [...actions]
  return withoutRepeats(withOnePayment(withOneNotice(actions, notice)).sort((a, b) => a.priority - b.priority))
}
