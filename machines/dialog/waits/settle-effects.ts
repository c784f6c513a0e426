// No longer asking for a payment once it is made or called off.
import { isNamedForPayment, isPaymentRequest, markOf, tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import { type Action, type Goal, makeGoal, type Proposal } from '../../vocabulary.js'
import { type DialogContext, routingOf } from '../context.js'
import { alerting, effect, type GuardArgs, type Outcome, proposing, rule, withheld } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import type { Draft, Money, Unsaid } from '../memory.js'
import { effectiveMode } from '../mode/rules.js'
import { withoutPayment } from '../operator/draft-payment.js'
import type { DialogOutput } from '../outputs.js'
import { heldBy } from '../parts.js'
import { type Policy, promptFor } from '../policy.js'
import { asksFor, draftIsOutdated, FOLLOW_UP, inputsOf, PAYMENT_REMINDER, stillOpen, withGreeting } from '../unsaid.js'

const MAX_SETTLED = 5
const SETTLED = 'payment.settled'
const ANSWER_PROMPT = 'The payment is no longer due, so do not ask for it. Answer what else the client wrote.'
/** What these rules caught is gone with the words. */
const RULES_FOR_WORDS = ['price_needs_approval', 'word_needs_approval']

/** What takes the place of a goal that asks for the payment. */
export function answerAlone(policy: Policy, asking: Goal | null, actions: Action[]): Proposal {
  const goal = makeGoal('inform', policy.tone, { prompt_override: promptFor(policy, 'inform') ?? ANSWER_PROMPT })
  return { reply: true, goal: withGreeting(policy, asking, goal), actions, why: because('no_stage_rule') }
}

function proposingAnswer(context: DialogContext, actions: Action[]): Outcome {
  const { memory, facts } = context
  return { route: proposing(context, SETTLED, answerAlone(facts.policy, memory.draft?.goal ?? null, actions)) }
}

/** With no thanks on its way to take the draft's place. */
function draftAsksToPay({ memory, routing }: DialogContext): boolean {
  return (routing === null || routing.source.type === SETTLED) && draftIsOutdated(memory)
}

function draftOnlyAsksToPay(context: DialogContext): boolean {
  const { draft } = context.memory
  if (!draft) return false
  if (draft.source.type === FOLLOW_UP) return true
  if (draft.heldActions.length > 0) return false
  return !draft.reply || (draftAsksToPay(context) && stillOpen(context, inputsOf(draft)).length === 0)
}

/** A step has one plan, so an answer that takes the draft's place carries the notification. Run it after `stopAsking`. */
export function alertingOfSettled(context: DialogContext, why: Reason, ...before: DialogOutput[]): Outcome {
  const alert = alerting(context, why, ...before)
  if (!draftAsksToPay(context) || draftOnlyAsksToPay(context)) return alert
  return { ...alert, ...proposingAnswer(context, tidyActions([], 'action_required')), output: before }
}

/** After a cancellation, a later request for as much is a new one. */
function isPaid({ type }: DialogEvent): boolean {
  return type === 'payment.confirmed' || type === 'operator.mark_paid'
}

function paidBy(event: DialogEvent, payment: Money | null): Money | undefined {
  const amount = fieldOf(event, 'amount') ?? payment?.amount
  const currency = fieldOf(event, 'currency') ?? payment?.currency
  return amount && currency ? { amount, currency } : undefined
}

/** The writer's own request is for the payment that has ended: by its money, or as part of a reminder or "try again". */
function repeatsRequest(draft: Draft, paid: Money | undefined, isAsk: (action: Action) => boolean): boolean {
  const isNudge = draft.source.type === PAYMENT_REMINDER || draft.source.type === 'payment.failed'
  return isNudge || draft.heldActions.some((held) => isPaymentRequest(held) && (isAsk(held) || asksFor(held, paid)))
}

function namesLapsedPayment({ context: { memory }, event }: GuardArgs): boolean {
  const { lapsedPayment: lapsed } = memory
  return lapsed !== null && (lapsed.id === null || lapsed.id === (fieldOf(event, 'payment_id') ?? lapsed.id))
}

export const settleGuards = {
  namesLapsedPayment,
  awaitsNoOtherPayment: (args: GuardArgs): boolean => {
    const { payment, lapsedPayment } = args.context.memory
    return payment === null && (lapsedPayment === null || namesLapsedPayment(args))
  },
  draftOnlyAsksToPay: ({ context }: GuardArgs): boolean => draftOnlyAsksToPay(context),
  draftAlsoAsksToPay: ({ context }: GuardArgs): boolean => draftAsksToPay(context),
  draftWaitedForItsAsking: ({ context }: GuardArgs): boolean => {
    const { draft } = context.memory
    if (!draft?.asksForSettled || draft.heldActions.length > 0 || effectiveMode(context) !== 'auto') return false
    return RULES_FOR_WORDS.includes(draft.required?.reason_code ?? '')
  },
}

export const settleEffects = {
  stopAsking: effect(({ memory, facts: { seq, wiring, policy } }, event) => {
    const { burst, unsent, settledAsks } = memory
    const wait = memory.payment ?? memory.lapsedPayment
    const { asks = [], calls = [], fromSeq = 0, asksFromSeq = fromSeq } = wait ?? {}
    // A request that settles has found its confirmation on record.
    const dropsNamed = isPaid(event) || event.type === 'payment.requested'
    const money = isPaid(event) ? paidBy(event, wait) : undefined
    // Only where the service makes the payments does it know what an action's config means.
    const paid = wiring.takesPayments ? money : undefined
    const isAsk = (action: Action): boolean =>
      (asks.length > 0 && asks.includes(markOf(action))) ||
      asksFor(action, paid) ||
      (dropsNamed && isNamedForPayment(action))
    const kept = (actions: Action[]): Action[] => actions.filter((action) => !isAsk(action))
    const isAboutIt = (unsaid: Unsaid): boolean =>
      unsaid.proposal.actions.some(isAsk) ||
      inputsOf(unsaid).some(
        (input) => calls.includes(input.seq) || (input.type === 'payment.failed' && input.seq > fromSeq),
      )
    const without = <Kind extends Unsaid>(unsaid: Kind | null): Kind | null => {
      if (!unsaid) return null
      const { proposal } = unsaid
      const actions = kept(proposal.actions)
      const asksToPay = proposal.goal?.include_cta && isAboutIt(unsaid)
      return {
        ...unsaid,
        proposal: { ...proposal, ...(asksToPay && answerAlone(policy, proposal.goal, actions)), actions },
      }
    }
    const held = memory.draft
    const isRepeat = held?.payment !== undefined && repeatsRequest(held, money, isAsk)
    const { draft, output = [] } = held && isRepeat ? withoutPayment(held) : { draft: held }
    // Words that were written for the request are taken to make it, whatever their goal.
    const mayAsk = held?.reply && (held.goal?.include_cta || held.text !== null)
    const asksForSettled = (mayAsk && (isRepeat || isAboutIt(heldBy(held)))) || undefined
    const settled = { fromSeq: asksFromSeq, toSeq: seq, asks, paid, calls, namedToSeq: dropsNamed ? seq : fromSeq }
    return {
      remember: {
        payment: null,
        lapsedPayment: null,
        paymentEndedSeq: seq,
        settledAsks: [...settledAsks, settled].slice(-MAX_SETTLED),
        draft: draft && { ...draft, heldActions: kept(draft.heldActions), asksForSettled },
        burst: without(burst),
        unsent: unsent?.source.type === 'payment.failed' ? null : without(unsent),
      },
      output: [
        ...output,
        ...withheld([...(draft?.heldActions ?? []), ...(burst?.proposal.actions ?? [])].filter(isAsk)),
      ],
    }
  }),

  proposeAnswerAlone: effect((context) => (context.routing ? {} : proposingAnswer(context, []))),

  answerForDraft: effect((context) => {
    const { draft } = context.memory
    const alsoAnswers = stillOpen(context, draft ? inputsOf(draft) : [])
    return {
      remember: { draft: null },
      route: { ...routingOf(context), alsoAnswers },
      output: [rule('payment.asks_dropped')],
    }
  }),
}
