// What clients, operators and a pipeline do in a dialog. They act on what they last heard, which may be out of date.
import { isDraft, speaks } from '../../dialogs/promises/reading.js'

/** Every timer is short and none repeats, so that they fire between inputs and a dialog comes to rest. */
const TIMERS = {
  approval: { timeout_seconds: 1.5 },
  escalation: { remind_after_seconds: 2, max_reminders: 1, release_after_idle_seconds: null },
  payment: { timeout_seconds: 1.5, remind_after_seconds: 0.4 },
  follow_ups: { after_seconds: [0.4] },
}
const BURSTS = { ...TIMERS, burst: { window_seconds: 0.3, max_wait_seconds: 1 } }
export const SETTINGS = { shop: TIMERS, bursts: BURSTS, channel: BURSTS }

const MONEY = { amount: '45.00', currency: 'EUR' }
const ASKING = { funnel: { response: { type: 'ask_field', field: 'phone' } } }

const event = (type, fields = {}) => ({ type, ...fields })
const message = (id, fields = {}) => ({ message_id: id, text: `Message ${id}`, ...fields })

/** Rows of a weight and a move, which gives an input or nothing if it does not fit. */
const MOVES = [
  [30, (_known, id) => message(id)],
  [6, (_known, id) => message(id, ASKING)],
  [8, ({ replies }, id, random) => replies[0] && ready(random.pick(replies), id)],
  [1, ({ replies }, id) => replies[0] && ready(replies[0], id, { payment: { ...MONEY, description: id } })],
  [8, ({ cleared }) => cleared && event('reply.sent', { plan_id: cleared })],
  [10, ({ draft }, id) => draft && ready(draft, id)],
  [25, ({ draft }) => draft && event('operator.approve', { plan_id: draft })],
  [8, ({ draft }, id) => draft && event('operator.approve', { plan_id: draft, text: `Edited ${id}` })],
  [1, ({ oldDraft }) => oldDraft && event('operator.approve', { plan_id: oldDraft })],
  [8, ({ draft }, _id, random) => draft && rejection(draft, random.pick(['drop', 'redraft', 'takeover']))],
  [1, () => event('operator.takeover')],
  [8, ({ isEscalated }, id) => isEscalated && event('operator.reply', { text: `Operator ${id}` })],
  [30, ({ isEscalated }, _id, random) => isEscalated && event('operator.release', { answer: random.next() < 0.5 })],
  [3, (_known, _id, random) => event('mode.set', { mode: random.pick(['auto', 'auto', 'semi_auto', 'manual']) })],
  [2, (known) => payment('requested', known)],
  [2, (known) => payment('confirmed', known)],
]
const DRAWS = MOVES.flatMap(([weight, move]) => Array(weight).fill(move))

function ready(planId, id, fields = {}) {
  return event('reply.ready', { plan_id: planId, text: `Words ${id}`, ...fields })
}

function rejection(planId, next) {
  return event('operator.reject', { plan_id: planId, then: next })
}

/** Ids are used in turn on each side, so a confirmation may come first. Now and then one comes again. */
function payment(step, { payments }) {
  const number = Math.floor(payments[step])
  payments[step] += step === 'confirmed' ? 0.7 : 1
  return event(`payment.${step}`, { payment_id: `pay-${number}`, ...MONEY })
}

export const knowNothing = () => ({ replies: [], payments: { requested: 0, confirmed: 0 }, inputs: 0 })

export function nextInput(known, id, random) {
  if (known.inputs++ === 0) return message(id)
  if (known.inputs === 2 && random.next() < 0.25) return event('mode.set', { mode: 'semi_auto' })
  for (;;) {
    const input = random.pick(DRAWS)(known, id, random)
    if (input) return input
  }
}

/** Takes in an answer, or a refusal, which also shows the dialog. */
export function learn(known, input, { plan, dialog, send }) {
  const { draft } = known
  if (isDraft(plan)) known.draft = plan.plan_id
  if (speaks(plan)) known.replies = [plan.plan_id, ...known.replies.slice(0, 1)]
  if (dialog) known.draft = dialog.pending?.plan_id
  if (draft && draft !== known.draft) known.oldDraft = draft
  known.isEscalated = (dialog ?? plan)?.wait_for_event === 'operator_response'
  if (/^reply\./.test(input.type)) known.cleared = send ? input.plan_id : undefined
}
