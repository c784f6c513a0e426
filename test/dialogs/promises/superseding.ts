// Promise 7: a superseded reply is never sent, and its successor answers whatever it would have.
import assert from 'node:assert/strict'
import {
  bringsSuccessor,
  facesClient,
  isDecision,
  isDraft,
  isEscalated,
  isInBurst,
  isLink,
  isNotice,
  isNudge,
  notifies,
  retracts,
  stampsOf,
  waitsForMore,
  wantsReply,
} from './reading.js'

const MAX_ALSO_ANSWERS = 10

export class SupersedingWitness {
  superseded = new Map()
  /** The messages, by `seq`, that the next reply must answer, and the stamps of the files that it must bring. */
  inputs = new Set()
  files = new Set()
  /** By plan id, the messages that a reply or a draft answers. */
  answers = new Map()
  asking = new Set()
  /** The stamps of the bookings that an edit has taken back. */
  retracted = new Set()
  /** The chart watches the replies that it plans after the executor's first `reply.ready`. */
  firstReadySeq = Infinity

  constructor(scene) {
    this.scene = scene
    if (scene.dialog.wiring.isOnChannel) this.firstReadySeq = 0
  }

  see(entry) {
    const { type, input, plan, seq } = entry
    if (type === 'delivery.failed' && this.superseded.has(input.plan_id)) {
      assert(!plan && isEscalated(entry.view) === isEscalated(this.scene.before), 'a superseded plan raised an alarm')
      this.scene.reached('superseded_failed')
    }
    if (wantsReply(entry)) this.asking.add(seq)
    for (const sent of this.scene.outgoing.slice(-6)) this.follow(sent, entry)
    if (entry.isEdit && entry.isLatest) this.forgetOldVersion()
    this.dropsRetracted(entry)
    if (waitsForMore(plan)) this.joinBurst(entry)
    else if (!isInBurst(entry.view)) this.handOver(entry)
    if (plan?.should_respond) {
      const own = type === 'message' || type === 'timer.burst' ? [this.scene.messageSeq] : []
      this.answers.set(plan.plan_id, [...plan.also_answers.map((other) => other.seq), ...own])
    }
    if (entry.isLatest) this.latestSeq = seq
    if (type === 'reply.ready') this.firstReadySeq = Math.min(this.firstReadySeq, seq)
  }

  dropsRetracted(entry) {
    const { plan, view, withheld_actions: withheld } = entry
    if (retracts(entry)) {
      this.retracted.add(this.latestSeq)
      if (stampsOf(withheld, 'book_appointment').length > 0) this.scene.reached('retracted')
    }
    const booked = stampsOf(
      [...(plan?.actions_to_execute ?? []), ...(view.pending?.held_actions ?? [])],
      'book_appointment',
    )
    // A reply that the chart could not know to be unsent may come back as a draft.
    if (entry.type === 'reply.ready' || entry.type === 'delivery.failed')
      for (const stamp of booked) this.retracted.delete(stamp)
    assert(!booked.some((stamp) => this.retracted.has(stamp)), 'a booking that was edited away is still live')
  }

  follow(sent, entry) {
    const { dialog, outgoing, taken, reached } = this.scene
    const { plan } = sent
    // A link ends with its wait, which its own witness sees to.
    if (this.superseded.has(plan.plan_id) || isLink(plan)) return
    const isOwnReply = plan.should_respond && !isDecision(sent) && !isNudge(sent) && plan.approved_text === null
    const isAtStake = isOwnReply && sent.couldSend && sent === outgoing.at(-1) && !taken.has(plan.plan_id)
    const isEdited = entry.isEdit && entry.isLatest && this.answers.get(plan.plan_id)?.includes(this.latestSeq)
    if (dialog.asSent(plan).reason_code !== 'superseded') {
      const isOvertaken = waitsForMore(entry.plan) || (isEdited && entry.plan.should_respond)
      return assert(
        !(isAtStake && isOvertaken && this.firstReadySeq < sent.seq),
        'an overtaken reply may still be sent',
      )
    }
    // The chart hears of new settings only with an input, and a waiver may apply again.
    const mayRegain = !this.scene.isSteady || sent.rules.includes('route.waived')
    if (isNudge(sent.origin) && mayRegain && this.scene.modeWith(null) !== 'auto') return
    this.superseded.set(plan.plan_id, plan)
    if (plan.approved_text !== null)
      assert(/^(timer\.)?payment/.test(sent.origin.type), "an operator's words were superseded")
    if (entry.type !== 'message' || isNudge(sent.origin) || isNotice(plan) || !sent.couldSend) return
    assert(this.firstReadySeq < entry.seq && !taken.has(plan.plan_id), 'a reply that may have gone out was superseded')
    reached(entry.isEdit ? 'superseded_by_edit' : 'superseded_by_burst')
    this.inherit(plan.plan_id, plan.actions_to_execute)
  }

  inherit(planId, actions) {
    for (const seq of this.answers.get(planId) ?? []) if (this.asking.has(seq)) this.inputs.add(seq)
    for (const stamp of stampsOf(actions, 'send_file')) this.files.add(stamp)
  }

  forgetOldVersion() {
    this.asking.delete(this.latestSeq)
    this.inputs.delete(this.latestSeq)
    this.files.delete(this.latestSeq)
  }

  joinBurst(entry) {
    const { before, settings, reached, isSteady } = this.scene
    const { plan, view, input, seq, atMs } = entry
    assert(!plan.should_respond && !facesClient(plan), 'a message in a burst was answered at once')
    assert(!isEscalated(view) && view.operator_mode !== 'manual', 'a person was kept waiting by a burst')
    if (!isInBurst(before)) this.burstSinceMs = atMs
    const { window_seconds: window, max_wait_seconds: longest } = settings.burst
    const dueMs = Date.parse(view.scheduled.find(({ kind }) => kind === 'burst').at)
    if (isSteady) assert.equal(dueMs, Math.min(atMs + window * 1000, this.burstSinceMs + longest * 1000))
    if (before.pending && !view.pending) {
      if (!isNudge(this.scene.draft.origin)) {
        this.inherit(before.pending.plan_id, before.pending.held_actions)
        this.needsApproval = true
      }
      if (entry.isEdit) this.forgetOldVersion()
      reached('burst_withdraws_draft')
    }
    if (wantsReply(entry)) this.inputs.add(seq)
    if (input.funnel?.actions?.some(({ type }) => type === 'send_file')) this.files.add(seq)
  }

  /** With no burst running, whatever was put off is in this entry's plan, or else with a person. */
  handOver({ type, plan, view }) {
    const { settings, messageSeq, isSteady, reached } = this.scene
    const [inputs, files, needsApproval] = [[...this.inputs].sort((a, b) => a - b), [...this.files], this.needsApproval]
    Object.assign(this, { inputs: new Set(), files: new Set(), needsApproval: false })
    if (inputs.length === 0 || type.startsWith('operator.')) return
    if (!plan?.should_respond) {
      const isSeen = view.needs.some(({ kind }) => kind === 'answer' || kind === 'approval')
      return assert(isSeen, 'messages that were put off got no answer')
    }
    const listed = plan.also_answers.map(({ seq }) => seq)
    // A delivery carries the latest message itself.
    const missing = inputs.filter((seq) => seq !== messageSeq && !listed.includes(seq))
    if (listed.length < MAX_ALSO_ANSWERS) assert.deepEqual(missing, [], 'the successor leaves messages unanswered')
    if (needsApproval) assert(isDraft(plan), "a withdrawn draft's successor went out unread")
    if (inputs.length > 1) reached('burst_of_several')
    // Governance may put another candidate, with no actions, in a proposal's place.
    if (settings.governance.enabled || !isSteady) return
    const brought = stampsOf(isDraft(plan) ? view.pending.held_actions : plan.actions_to_execute, 'send_file')
    for (const stamp of files) assert(brought.includes(stamp), 'the successor lost an action')
    if (files.some((stamp) => stamp !== messageSeq)) reached('burst_inherits_actions')
  }

  hear({ type, plan_id: planId }, { clearance, plan }) {
    if (type !== 'reply.ready' || !this.superseded.has(planId) || isDraft(plan)) return
    if (plan && bringsSuccessor(this.scene.dialog.stored(plan.plan_id))) return assert(!clearance)
    assert(!clearance && !plan, 'a superseded reply was cleared, or raised an alarm')
    this.scene.reached('superseded_asked')
  }

  afterMove() {
    const { dialog } = this.scene
    for (const plan of this.superseded.values()) {
      const sent = dialog.asSent(plan)
      assert(!dialog.maySend(plan) && !sent.should_respond && !facesClient(sent), 'a superseded reply may be sent')
      assert(notifies(plan) || !notifies(sent), 'a superseded reply would raise an alarm')
    }
  }
}
