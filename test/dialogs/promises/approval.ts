// Promises 1 to 3: the bot is quiet while a person has the dialog, says only what is approved, and says it once.
import assert from 'node:assert/strict'
import { WRITTEN } from '../../support/random-dialogs.js'
import {
  bringsSuccessor,
  facesClient,
  isDraft,
  isEscalated,
  isInBurst,
  isLink,
  isNotice,
  isNudge,
  speaks,
  waitsForMore,
  wantsReply,
} from './reading.js'

const isAboutPayment = ({ type, plan }) => type === 'operator.request_payment' || isLink(plan)

export class ApprovalWitness {
  /** The one draft that may still be released. */
  releasable = null
  cleared = new Set()
  /** The messages of the running burst that want a reply. */
  gathered = []

  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    const { plan } = entry
    if (plan && !this.isWaived(entry))
      assert.equal(plan.operator_mode, isDraft(plan) ? 'semi_auto' : this.scene.modeWith(plan.agent))
    this.keepsQuiet(entry)
    this.releasesOnce(entry)
    this.waivesBurstWhole(entry)
  }

  catches(text) {
    const { prices, words } = this.scene.settings.approval.required_for
    return { prices, words: words.length > 0 }[WRITTEN.get(text)] ?? false
  }

  isRequired({ plan, proposer }) {
    const { type, input } = proposer
    const { goals, stages, prices } = this.scene.settings.approval.required_for
    const goal = plan.should_respond ? plan.response_goal : null
    if (type === 'message' && stages.includes(input.funnel?.current_stage)) return true
    if (type === 'reply.ready' && !bringsSuccessor(proposer) && this.catches(input.text)) return true
    return goals.includes(goal?.type) || (prices && !!goal?.include_price)
  }

  isWaived({ plan, proposer: { rules } }) {
    const { scene } = this
    if (plan.operator_mode !== 'auto' || scene.modeWith(plan.agent) !== 'semi_auto' || !speaks(plan)) return false
    const { goals, spot_check_share: share } = scene.settings.approval.waived_for
    assert(goals.includes(plan.response_goal?.type) && share < 1, 'a goal went out with no waiver')
    assert(!scene.isRaised(plan.agent) && !rules.includes('governance.fallback'), 'a waiver applied where none may')
    // A client's message ends a drafted follow-up or reminder first.
    assert(!scene.draft || isNudge(scene.draft.origin), 'a waived reply passed a pending draft')
    scene.reached('waived')
    return true
  }

  waivesBurstWhole(entry) {
    const { settings, isSteady } = this.scene
    if (entry.isEdit && entry.isLatest)
      this.gathered = this.gathered.filter(({ input }) => input.message_id !== entry.input.message_id)
    if (waitsForMore(entry.plan) && wantsReply(entry)) this.gathered.push(entry)
    if (isInBurst(entry.view)) return
    const gathered = this.gathered.splice(0)
    const { goals } = settings.approval.waived_for
    if (entry.type !== 'timer.burst' || settings.governance.enabled || !isSteady) return
    const goalOf = ({ input: { funnel } }) => (funnel ? funnel.response?.type : 'inform')
    const unwaived = gathered
      .map(goalOf)
      .filter((goal) => /^(inform|ask_field|waiting)$/.test(goal) && !goals.includes(goal))
    if (unwaived.length === 0) return
    assert(!entry.rules.includes('route.waived'), 'a burst carried a goal past approval')
  }

  keepsQuiet(entry) {
    const { type, plan, view } = entry
    const { before, settings, reached } = this.scene
    assert(!(isDraft(plan) && facesClient(plan)), 'a draft let a client-facing action out')
    if (!speaks(plan) || /^operator\.(approve|reply|close|request_payment)/.test(type)) return
    // Their own witnesses see that these say nothing else.
    if (isNotice(plan) || isLink(plan) || plan.reason_code === 'closed_by_silence') return
    const isEscalatedStill = isEscalated(before) && type !== 'operator.release'
    assert(plan.operator_mode !== 'manual' && !isEscalatedStill, 'the bot spoke while a person had the dialog')
    if (type === 'timer.approval') return assert.equal(settings.approval.on_timeout, 'approve')
    assert.equal(plan.operator_mode, 'auto', 'the bot spoke without approval')
    assert(!entry.proposer.rules.includes('governance.fallback'), 'a fallback went out unread')
    // A burst's messages were judged by the settings of their time.
    if (type !== 'timer.burst' || this.scene.isSteady)
      assert(!this.isRequired(entry), 'the bot said what a rule keeps for approval')
    if (!before.pending) return
    const isOutdated = entry.isEdit || isNudge(this.scene.draft.origin) || (before.payment && !view.payment)
    if (!view.pending) return assert(isOutdated || view.status === 'closed', 'a reply made a draft vanish')
    assert(this.releasable.mayStay, 'the bot spoke past a draft that no rule required')
    assert.equal(view.pending.plan_id, before.pending.plan_id)
    reached('reply_beside_draft')
  }

  releasesOnce(entry) {
    const { type, input, plan, view } = entry
    const { rules } = entry.proposer
    const { releasable, scene } = this
    if (type === 'operator.approve') assert.equal(input.plan_id, releasable?.id, 'a stale draft was released')
    if (type === 'timer.approval' && speaks(plan)) {
      assert(releasable?.mayTimeOut, 'the timer released this draft')
      assert(!(releasable.isRequired && scene.isSteady), 'the timer released a draft that a rule required')
    }
    if (type === 'timer.approval' && releasable?.isRequired && scene.settings.approval.on_timeout === 'approve')
      scene.reached('required_draft_overdue')
    if (releasable && view.pending?.plan_id === releasable.id && this.catches(view.pending.draft))
      Object.assign(releasable, { isRequired: true, mayStay: true })
    if (releasable && view.pending?.reason_code.startsWith('payment_')) releasable.mayStay = true
    if (isDraft(plan)) {
      const isBesideRule = releasable?.isRequired && scene.isSteady && scene.modeWith(plan.agent) === 'auto'
      assert(!(isBesideRule && plan.reason_code === 'draft_pending'), 'a reply waits behind a required draft')
      const isRequired =
        this.isRequired(entry) || (releasable?.isRequired && !entry.isEdit && !isNudge(scene.draft.origin))
      const namesRule = /_needs_approval$/.test(plan.reason_code)
      const mayTimeOut = type !== 'operator.reject' && !rules.includes('governance.fallback')
      this.releasable = {
        id: plan.plan_id,
        mayTimeOut,
        isRequired,
        mayStay: isRequired || namesRule || entry.rules.includes('approval.required') || releasable?.mayStay,
      }
      if (namesRule) scene.reached(type === 'reply.ready' ? 'caught_text' : 'required_draft')
      if (plan.reason_code === 'spot_check') scene.reached('spot_check')
    } else if (isEscalated(view) || /^(operator\.(approve|reject|reply)|timer\.approval)/.test(type))
      this.releasable = null
    else if (
      (waitsForMore(plan) || (speaks(plan) && !isNotice(plan) && !isAboutPayment(entry))) &&
      !releasable?.mayStay
    )
      this.releasable = null
    if (view.pending) assert.equal(view.pending.plan_id, this.releasable?.id, 'an overtaken draft is still pending')
    else this.releasable = null
  }

  hear({ type, plan_id: planId }, { clearance }) {
    if (type !== 'reply.ready' || !clearance || this.cleared.has(planId)) return
    this.cleared.add(planId)
    const { plan } = this.scene.dialog.stored(planId)
    assert(speaks(plan), 'a draft was cleared to send')
    assert(plan.approved_text !== null || !this.catches(clearance.text), 'words that a rule catches went out unread')
  }

  /** What the executor would be told now about plans in the bot's own words. */
  afterMove() {
    const { dialog, outgoing } = this.scene
    const isManual = this.scene.modeWith(null) === 'manual'
    for (const { plan, type } of outgoing.slice(-3)) {
      if (plan.approved_text !== null || /(close|request_payment)$/.test(type) || isNotice(plan)) continue
      if (isEscalated(this.scene.before) || (isManual && plan.operator_mode !== 'manual'))
        assert(!dialog.maySend(plan), 'a reply under way may be sent while a person has the dialog')
    }
  }
}
