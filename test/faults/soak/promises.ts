// The promises of docs/dialogs.md, checked on one dialog's record. What should hold is worked out from its inputs.
// `check(what, holds, entry)` counts a case of `what`, and reports it if it does not hold.
import { has, isDraft, isNudge, notifies, speaks, waitsForMore } from '../../dialogs/promises/reading.js'
import { groupBy } from '../audit.js'
import { commits } from './commits.js'
import { isAwaiting, ofType, regions } from './entries.js'

const MAX_ALSO_ANSWERS = 10

const isBots = ({ type, plan }) => speaks(plan) && !/^operator\.(approve|reply)$/.test(type)
const isPaid = ({ rules }) => rules.includes('payment.confirmed')

/** Adds to each entry the mode and whether a person has the dialog, and finds each reply that was let out. */
export function readDialog({ history, answers, texts, ...rest }) {
  let [mode, isTaken] = ['auto', false]
  for (const entry of history) {
    if (entry.type === 'mode.set') mode = entry.input.mode
    if (/^operator\.(takeover|release)$/.test(entry.type)) isTaken = entry.type === 'operator.takeover'
    Object.assign(entry, { mode, isEscalated: isTaken || !!regions(entry.state_after).operator?.escalation })
  }
  const asked = ofType(history, 'reply.ready')
  const onChannel = texts.flatMap(({ text }) => asked.find(({ input }) => input.text === text) ?? [])
  const cleared = [
    ...answers.filter(({ send }) => send),
    ...onChannel.map(({ input, seq }) => ({ of: input.plan_id, version: seq })),
  ].flatMap(({ of, version }) => {
    const entry = history.find(({ plan }) => plan?.plan_id === of)
    return entry ? { entry, since: history.slice(entry.seq, version), now: history[version - 1] ?? entry } : []
  })
  return { history, answers, texts, cleared, ...rest }
}

function silence({ history, cleared }, check) {
  for (const entry of history) {
    if (entry.isEscalated) check('no reply while escalated', !isBots(entry), entry)
    if (entry.mode === 'manual') check('no reply while manual', !isBots(entry), entry)
  }
  for (const { entry, since, now } of cleared.filter(({ entry }) => isBots(entry))) {
    const isSilenced = now.mode === 'manual' || since.some(({ isEscalated }) => isEscalated)
    check('no reply cleared after a person stepped in', !isSilenced, entry)
  }
}

function approval({ history, cleared }, check) {
  for (const entry of history) if (entry.mode === 'semi_auto') check('no unread reply', !isBots(entry), entry)
  for (const entry of ofType(history, 'operator.approve')) {
    const { plan_id: id, text } = entry.input
    const written = ofType(history.slice(0, entry.seq), 'reply.ready').find(({ input }) => input.plan_id === id)
    const read = text ?? written?.input.text
    // A draft that was made of a reply's words has them under the reply's id.
    const wasCaught = history.some(({ type, plan }) => type === 'reply.ready' && plan?.plan_id === id)
    if (text || (read && !wasCaught)) check('the approved words go out', entry.plan.approved_text === read, entry)
  }
  for (const { entry, now } of cleared)
    check('no unread reply cleared', !isDraft(entry.plan) && !(isBots(entry) && now.mode === 'semi_auto'), entry)
}

function drafts({ history }, check) {
  let pending = null
  for (const entry of history) {
    if (entry.type === 'operator.approve')
      check('only the pending draft goes out', entry.input.plan_id === pending, entry)
    if (/^(operator\.(approve|reject)|timer\.approval)$/.test(entry.type) || entry.isEscalated) pending = null
    if (isDraft(entry.plan)) pending = entry.plan.plan_id
  }
}

function attention({ history }, check) {
  for (const entry of history) {
    const { type, plan, rules } = entry
    if (/^(message|timer\.burst)$/.test(type) && !speaks(plan) && !waitsForMore(plan))
      check('an unanswered message notifies', notifies(plan), entry)
    if (/^timer\.(approval|payment)$/.test(type) && !rules.includes('approval.unprompted_dropped'))
      check('a wait that ran out notifies', notifies(plan), entry)
  }
}

function payments({ history, answers }, check) {
  const confirmations = answers.filter(({ type }) => type === 'payment.confirmed')
  for (const [id, posts] of groupBy(confirmations, 'paymentId')) {
    const entries = history.filter(({ input }) => input?.payment_id === id)
    const [[request], [first, again]] = ['requested', 'confirmed'].map((step) => ofType(entries, `payment.${step}`))
    check('a confirmation is stored', !!first, { seq: id })
    if (!first) continue
    if (posts.length > 1) check('a repeated one counts once', !again && entries.filter(isPaid).length <= 1, first)
    if (!request) continue
    const later = history.slice(request.seq, first.seq)
    const isOver = later.some(({ type, state_before: state }) => type === 'payment.requested' || !isAwaiting(state))
    if (request.seq > first.seq) check('an early one is kept for its request', isPaid(request), request)
    else if (isOver) check('a late one is seen', isPaid(first) || notifies(first.plan), first)
    else check('an awaited one ends the wait', isPaid(first) && !isAwaiting(first.state_after), first)
  }
}

function superseding({ dialogId, history, cleared }, check) {
  let isWatched = dialogId.startsWith('tg:')
  let [unsent, latest, owed] = [null, null, []]
  for (const entry of history) {
    const { type, input, plan, seq } = entry
    if (type === 'message') latest = seq
    if (waitsForMore(plan)) {
      if (unsent) {
        const wasCleared = cleared.some((sent) => sent.entry === unsent.entry && sent.now.seq >= seq)
        check('a reply that a burst overtook is not sent', !wasCleared, unsent.entry)
      }
      owed.push(...(unsent?.answers ?? []), seq)
      unsent = null
    }
    const answers = [...(plan?.also_answers ?? []).map((other) => other.seq), latest]
    if (type === 'timer.burst' && plan?.should_respond && owed.length > 1 && answers.length <= MAX_ALSO_ANSWERS)
      check(
        'the successor answers every message',
        owed.every((other) => answers.includes(other)),
        entry,
      )
    if (speaks(plan)) unsent = type === 'timer.burst' && isWatched ? { entry, answers: owed } : null
    if (regions(entry.state_after).schedule !== 'burst') owed = []
    const isTaken = /^reply\./.test(type) && input.plan_id === unsent?.entry.plan.plan_id
    if (isTaken || entry.isEscalated || type === 'mode.set') unsent = null
    // The chart knows that an executor asks first once it has cleared a reply for it.
    isWatched ||= cleared.some(({ now }) => now === entry)
  }
}

function nudges({ history, cleared }, check) {
  let [isAsked, awaited] = [false, null]
  const paid = new Set()
  for (const entry of history) {
    const { type, input, plan } = entry
    if (type === 'message') isAsked = false
    if (type === 'payment.requested') awaited = input.payment_id
    if (type === 'payment.confirmed') paid.add(input.payment_id)
    if (!plan?.should_respond) continue
    if (type === 'timer.follow_up') check('only a silent client is followed up', isAsked, entry)
    else if (isNudge(entry)) check('only an unpaid client is reminded', awaited !== null && !paid.has(awaited), entry)
    else if (plan.response_goal?.field_to_ask || plan.response_goal?.include_cta) isAsked = true
  }
  for (const { entry, since } of cleared.filter(({ entry }) => isNudge(entry))) {
    const isDone = entry.type === 'timer.follow_up' ? ({ type }) => type === 'message' : isPaid
    check('no reminder cleared once it is needless', !since.some(isDone), entry)
  }
}

function modelPayments({ history }, check) {
  const asked = new Set()
  for (const entry of history) {
    if (entry.input?.payment) asked.add(entry.input.payment.description)
    if (!has(entry.plan, /^request_payment$/)) continue
    for (const { action_type: type, action_config: config } of entry.plan.actions_to_execute) {
      const isApproved = () => entry.type === 'operator.approve' && asked.delete(config.description)
      if (type === 'request_payment') check('a person approved it, once', isApproved(), entry)
    }
  }
}

/** In the order of the docs. */
export const PROMISES = [silence, approval, drafts, attention, payments, commits, superseding, nudges, modelPayments]
