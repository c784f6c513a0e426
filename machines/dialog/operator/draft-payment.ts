// A payment that the bot's own words ask for. A client can talk a model into any price, so a person approves each.
import { isPaymentRequest, markOf, paymentAction, tidyActions } from '../../action-list.js'
import type { Action, PaymentRequest } from '../../vocabulary.js'
import { type DialogContext, routingOf } from '../context.js'
import { effect, type GuardArgs, rule, withheld } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import type { Draft } from '../memory.js'
import type { DialogOutput } from '../outputs.js'
import { isForbidden } from '../policy.js'
import { draftPlan, pendingDraft, whyPaymentWaits } from './draft-plan.js'

interface Changed {
  draft: Draft
  output: DialogOutput[]
}

/** It takes the place of any other. One that is forbidden is not held, so that no operator is shown it. */
export function withPayment({ facts }: DialogContext, draft: Draft, request: PaymentRequest | undefined): Changed {
  if (!request) return { draft, output: [] }
  const action = paymentAction(request)
  const isBarred = isForbidden(facts.policy, action)
  const others = draft.heldActions.filter((held) => !isPaymentRequest(held))
  return {
    draft: {
      ...draft,
      heldActions: isBarred ? others : tidyActions([...others, action]),
      payment: { seq: facts.seq, why: whyPaymentWaits(request, isBarred) },
      needsPerson: true,
    },
    output: [
      rule('approval.payment'),
      ...(isBarred ? [rule('invariants.forbidden_actions'), ...withheld([action])] : []),
      ...withheld(otherRequests(draft.heldActions, request)),
    ],
  }
}

export function withoutPayment({ payment, ...draft }: Draft): Changed {
  if (!payment) return { draft, output: [] }
  return {
    draft: { ...draft, heldActions: draft.heldActions.filter((held) => !isPaymentRequest(held)) },
    output: withheld(draft.heldActions.filter(isPaymentRequest)),
  }
}

function otherRequests(actions: Action[], request: PaymentRequest): Action[] {
  return actions.filter((action) => isPaymentRequest(action) && markOf(action) !== markOf(paymentAction(request)))
}

/** A payment comes with a draft's first words or not at all, so that whoever has read them has seen it. */
function paymentForDraft({ memory: { draft } }: DialogContext, event: DialogEvent): PaymentRequest | undefined {
  const awaitsWords =
    draft?.reply && draft.text === null && (fieldOf(event, 'plan_id') ?? draft.planId) === draft.planId
  return awaitsWords ? fieldOf(event, 'payment') : undefined
}

export const draftPaymentGuards = {
  asksForPayment: ({ context }: GuardArgs): boolean => routingOf(context).payment !== undefined,
  replyAsksForPayment: ({ context: { facts }, event }: GuardArgs): boolean => {
    const [request, named] = [fieldOf(event, 'payment'), facts.namedPlan]
    if (!request || !named?.hasReply || named.approvedText !== null) return false
    // An operator who left the words to the bot may have approved this very payment.
    const mark = markOf(paymentAction(request))
    return !(named.reasonCode === 'approved' && named.actions.some((action) => markOf(action) === mark))
  },
  addsPaymentToDraft: ({ context, event }: GuardArgs): boolean => paymentForDraft(context, event) !== undefined,
  paymentLacksWords: ({ context, event }: GuardArgs): boolean =>
    paymentForDraft(context, event) !== undefined && fieldOf(event, 'text') === undefined,
  changesDraftPayment: ({ context, event }: GuardArgs): boolean => {
    const request = paymentForDraft(context, event)
    return request !== undefined && otherRequests(pendingDraft(context).heldActions, request).length > 0
  },
  hasUnseenPayment: ({ context, event }: GuardArgs): boolean =>
    (context.memory.draft?.payment?.seq ?? 0) > (fieldOf(event, 'seen_seq') ?? Infinity),
}

export const draftPaymentEffects = {
  holdPayment: effect((context, event) => {
    const { draft, output } = withPayment(context, pendingDraft(context), fieldOf(event, 'payment'))
    return { remember: { draft }, output }
  }),

  reissueDraft: effect((context) => {
    const draft = { ...pendingDraft(context), planId: context.facts.planId }
    const output = draft.payment ? [rule('route.draft'), draftPlan(context, draft, [], draft.payment.why)] : []
    return { remember: { draft }, output }
  }),
}
