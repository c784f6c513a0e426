// Promise 8, for answers: only a client who was asked, and has been silent since, is followed up.
import assert from 'node:assert/strict'
import { isOpen } from '../../support/hours.js'
import { typesOf } from '../../support/plans.js'
import { isDraft, isEscalated, isNudge, speaks } from './reading.js'

const MAX_FOLLOW_UPS = 5
const OUTAGE_MS = 60_000
const isFollowUp = ({ origin }) => origin.type === 'timer.follow_up'

export class FollowUpWitness {
  /** The last reply that asked something, while its answer is still to come. */
  question = null
  firedInMove = []

  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    const { type, input, plan, view, rules, replied, atMs } = entry
    const { before, reached } = this.scene
    if (isNudge(entry) && (speaks(plan) || isDraft(plan)))
      assert(!before.pending && !isEscalated(before) && view.operator_mode !== 'manual', 'a nudge was not skipped')
    if (type === 'timer.follow_up' && plan?.should_respond) this.followsUp(entry)
    if (plan?.reason_code === 'closed_by_silence') {
      assert(!plan.should_respond && typesOf(plan.actions_to_execute).every((action) => action === 'close_dialog'))
      assert.deepEqual([before.wait_for_event, before.needs], [null, []], 'a dialog closed while something was awaited')
      reached('closed_by_silence')
    }
    const stepsIn = type === 'operator.reply' || isEscalated(view)
    if (entry.isLatest || rules.includes('payment.confirmed') || stepsIn || view.status === 'closed') this.end(entry)
    // A reply that became a draft has asked nothing.
    if (type === 'reply.ready' && isDraft(plan) && input.plan_id === this.question?.planId) this.question = null
    const goal = plan?.response_goal
    if (replied && !isNudge(entry.origin) && (goal?.field_to_ask || goal?.include_cta) && view.status === 'open') {
      if (entry.origin.seq < this.scene.messageSeq) reached('answered_meanwhile')
      else this.question = { planId: plan.plan_id, goal, times: [], atMs }
    }
    const isIdle = view.status === 'open' && view.wait_for_event === null && view.needs.length === 0
    const closes = this.scene.settings.follow_ups.close_after_seconds && !this.scene.settings.stages.call.follow_ups
    if (isIdle && closes && this.scene.isSteady && this.scene.messageSeq)
      assert(view.scheduled.length > 0, 'a silent dialog will never close')
  }

  followsUp({ plan, atMs }) {
    assert(this.question, 'a client with nothing to answer was followed up')
    const { goal, times } = this.question
    assert.deepEqual([plan.response_goal.type, plan.response_goal.field_to_ask], [goal.type, goal.field_to_ask])
    assert(!times.includes(atMs) && times.push(atMs) <= MAX_FOLLOW_UPS, 'follow-ups piled up')
    this.firedInMove.push(plan)
    const { dialog, hours, reached } = this.scene
    assert(isOpen(hours, dialog.nowMs), 'a late follow-up went out while the shop is closed')
    reached('follow_up')
    if (dialog.nowMs - atMs > OUTAGE_MS) reached('follow_up_after_outage')
  }

  end({ view }) {
    const { dialog, queued, drafts, reached } = this.scene
    this.question = null
    const pending = drafts.get(view.pending?.plan_id)
    assert(!(pending && isFollowUp(pending)), 'a follow-up that is not needed waits for approval')
    for (const { plan, couldSend } of queued.filter(isFollowUp)) {
      if (plan.approved_text !== null) continue
      assert(!dialog.maySend(plan), 'a follow-up that is not needed may still be sent')
      if (couldSend) reached('follow_up_superseded')
    }
  }

  /** A long wait with no executor at work is an outage. */
  afterMove() {
    const fired = this.firedInMove.splice(0)
    assert(fired.filter((plan) => this.scene.dialog.maySend(plan)).length <= 1, 'follow-ups piled up in an outage')
  }
}
