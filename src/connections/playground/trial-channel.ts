// Tells a tried dialog what the lanes would tell a real one, and sends nothing.
import { isPaymentRequest } from '../../../machines/action-list.js'
import type { PlannedAction } from '../../../machines/vocabulary.js'
import { paymentRequestSchema } from '../../contract/payment-request.js'
import type { ModelAnswer } from '../../contract/playground.js'
import { describeErrors, fieldErrors } from '../../contract/problem.js'
import { isMuted, noticeIn, planAsOfNow, reachesClient, type StoredPlan } from '../../dialogs/may-send.js'
import { NO_PAYMENT_PROVIDER, paymentsAlarm } from '../lanes/payments.js'
import { textsOf } from '../lanes/sending.js'
import {
  APPROVALS,
  agentsPart,
  concluded,
  type MoveEvent,
  moveIn,
  TRANSCRIPT_ITEMS,
  WHY,
} from '../lanes/write-rules.js'
import { providerError } from '../links.js'
import type { WriteRequest, Written } from '../writer.js'
import type { TrialDialog } from './trial-dialog.js'

/** A name that is reserved never to resolve. */
const PAYMENT_LINK = 'https://payment.invalid/'

export function answerOf({ reply, handover, payment, handoffTo, isDone }: Written): ModelAnswer {
  return {
    reply: reply ?? undefined,
    handover: handover ?? undefined,
    payment: payment ?? undefined,
    handoff_to: handoffTo ?? undefined,
    done: isDone || undefined,
  }
}

function writtenIn({ reply, handover, payment, handoff_to: to, done }: ModelAnswer): Written {
  return {
    reply: reply ?? null,
    handover: handover ?? null,
    payment: payment ?? null,
    handoffTo: to ?? null,
    isDone: done ?? false,
  }
}

/** Null while the model has yet to be asked. */
export type Ask = (request: WriteRequest) => Promise<ModelAnswer | null>

export class TrialChannel {
  readonly alsoSent: { seq: number; text: string }[] = []
  #move: { planId: string; event: MoveEvent } | null = null

  constructor(
    private readonly dialog: TrialDialog,
    private readonly hasExecutor: boolean,
  ) {}

  /** False if it stopped for want of the model's words. */
  async emptyOutbox(ask: Ask): Promise<boolean> {
    const { outbox, wiring } = this.dialog
    for (let stored = outbox[0]; stored; stored = outbox[0]) {
      // Off a channel the words are the executor's, which is never called.
      if (!wiring.isOnChannel)
        this.#makePayment(stored, stored.author === 'draft' ? [] : stored.plan.actions_to_execute)
      else if (!(await this.#carryOut(stored, ask))) return false
      outbox.shift()
    }
    return true
  }

  async #carryOut(stored: StoredPlan, ask: Ask): Promise<boolean> {
    const { dialog } = this
    const { state, team } = dialog.driver
    const plan = planAsOfNow(stored, state, dialog.settings)
    const { draft } = state.memory
    const isDraft = stored.author === 'draft'
    const lacksWords = isDraft
      ? draft?.planId === plan.plan_id && draft.reply && draft.text === null && dialog.wiring.hasWriter
      : plan.should_respond && plan.approved_text === null
    if (isMuted(plan)) dialog.unsent.add(stored.seq)
    else if (lacksWords) {
      const answer = !dialog.wiring.hasWriter
        ? { error: WHY.noModel }
        : await ask({
            seq: stored.seq,
            plan,
            dialog: dialog.view(),
            transcript: dialog.transcript().slice(-TRANSCRIPT_ITEMS),
            takesPayments: dialog.wiring.takesPayments || this.hasExecutor,
            ...agentsPart(stored.seq, state, team),
          })
      if (!answer) return false
      this.#useAnswer(stored, answer)
    } else if (reachesClient(stored)) this.#send(stored, {})
    else if (!isDraft) this.#makePayment(stored, plan.actions_to_execute)
    return true
  }

  #useAnswer(stored: StoredPlan, answer: ModelAnswer): void {
    const { state, team } = this.dialog.driver
    const { plan_id: planId, agent } = stored.plan
    const written = concluded(writtenIn(answer), state, team)
    const event = agent && written.handover === null && moveIn(written)
    this.#move = event ? { planId, event } : null
    const trouble = answer.error === undefined ? written.handover : WHY.noReply(answer.error)
    if (trouble === null && written.reply !== null) {
      this.#send(stored, { text: written.reply, payment: written.payment })
      return
    }
    this.dialog.unsent.add(stored.seq)
    if (trouble === null) this.#makeMove(stored, false)
    else this.#callPerson(trouble)
  }

  #send(stored: StoredPlan, words: object): void {
    const { dialog } = this
    const about = { plan_id: stored.plan.plan_id }
    const posted = dialog.post({ type: 'reply.ready', ...about, ...words })
    if (posted.status === 'refused' && posted.refusal.code === 'invalid_input')
      this.#callPerson(WHY.unsendable(posted.refusal.detail))
    const clearance = posted.status === 'refused' ? undefined : posted.clearance
    if (!clearance) {
      dialog.unsent.add(stored.seq)
      return
    }
    try {
      const texts = noticeIn(stored.plan) ? [] : textsOf(null, clearance.actions, dialog.settings)
      for (const text of texts) {
        dialog.weigh(text)
        this.alsoSent.push({ seq: stored.seq, text })
      }
    } catch (error) {
      dialog.post({ type: 'delivery.failed', ...about, reason: providerError(error).message })
      return
    }
    dialog.post({ type: 'reply.sent', ...about })
    this.#makeMove(stored, true)
    this.#makePayment(stored, clearance.actions)
  }

  #makeMove({ plan }: StoredPlan, hasSpoken: boolean): void {
    const move = this.#move
    if (!plan.agent || !move || (move.planId !== plan.plan_id && !APPROVALS.includes(plan.reason_code))) return
    this.#move = null
    const posted = this.dialog.post({ ...move.event, plan_id: plan.plan_id })
    if (posted.status === 'refused' && !(hasSpoken && posted.refusal.code === 'stale_plan'))
      this.#callPerson(WHY.moveRefused(posted.refusal.detail))
  }

  #makePayment({ seq }: StoredPlan, actions: PlannedAction[]): void {
    const { dialog } = this
    const { takesPayments, isOnChannel } = dialog.wiring
    const asked = actions.find(isPaymentRequest)
    if (!asked || (!takesPayments && (this.hasExecutor || !isOnChannel))) return
    const { data, error } = paymentRequestSchema.safeParse(asked.action_config)
    if (!takesPayments) dialog.post(paymentsAlarm(NO_PAYMENT_PROVIDER))
    else if (error) dialog.post(paymentsAlarm(describeErrors(fieldErrors(error))))
    else {
      const [id, { amount, currency }] = [`trial-${seq}`, data]
      dialog.post({ type: 'payment.requested', payment_id: id, amount, currency }, { link: PAYMENT_LINK + id })
    }
  }

  #callPerson(reason: string): void {
    this.dialog.post({ type: 'escalation.requested', reason })
  }
}
