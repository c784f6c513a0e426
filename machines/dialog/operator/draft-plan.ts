// How a draft is announced.
import { makeAction, tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import type { Action, PaymentRequest } from '../../vocabulary.js'
import type { DialogContext } from '../context.js'
import { plan } from '../effects.js'
import type { Draft } from '../memory.js'
import type { DialogOutput } from '../outputs.js'
import { FOLLOW_UP, isUnprompted } from '../unsaid.js'

export function pendingDraft({ memory }: DialogContext): Draft {
  if (!memory.draft) throw new Error('The dialog is in operator_approval with no draft')
  return memory.draft
}

export function whyPaymentWaits({ amount, currency }: PaymentRequest, isForbidden = false): Reason {
  return because(isForbidden ? 'payment_forbidden' : 'payment_needs_approval', { amount: `${amount} ${currency}` })
}

/** Why it waits, if that is more than the mode or an earlier draft. */
export function whyDrafted({ payment, isUnwritten, required, isSpotCheck, source }: Draft): Reason | undefined {
  if (payment) return payment.why
  if (isUnwritten) return because('no_writer')
  if (required) return required
  if (isSpotCheck) return because('spot_check')
  if (!isUnprompted(source)) return undefined
  return because(source.type === FOLLOW_UP ? 'follow_up_waits' : 'payment_reminder')
}

export function draftPlan(
  context: DialogContext,
  draft: Draft,
  actions: Action[],
  why: Reason,
  feedback?: string,
): DialogOutput {
  return plan(context, {
    author: 'draft',
    // Whatever made it a draft: executors send anything that says auto.
    mode: 'semi_auto',
    reply: draft.reply,
    goal: draft.goal,
    actions: tidyActions([...actions, makeAction('notify_operator_with_draft')]),
    alsoAnswers: draft.alsoAnswers,
    feedback: feedback ?? null,
    why,
  })
}
