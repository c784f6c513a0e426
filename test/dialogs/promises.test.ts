// The promises of docs/dialogs.md, judged only by what a caller can see: inputs, plans and views.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTeam } from '../../src/action-plans/compile.js'
import { stringifyJson } from '../../src/contract/json.js'
import { readDialogState } from '../../src/dialogs/state.js'
import { checked } from '../action-plans/documents.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { typesOf, withActions } from '../support/plans.js'
import { namedPlanId, randomMove, randomSettings, TEAM_DOCUMENT } from '../support/random-dialogs.js'

const TEAM = createTeam('team', 1, checked(TEAM_DOCUMENT).action_plan)
const MODES = ['auto', 'semi_auto', 'manual']
const MAX_STATE_LENGTH = 4000

const has = (plan, pattern) => typesOf(plan?.actions_to_execute).some((type) => pattern.test(type))
const facesClient = (plan) => has(plan, /^(send_|notify_client|schedule_reminder|close_dialog)/)
const isDraft = (plan) => has(plan, /^notify:draft/)
const notifies = (plan) => has(plan, /^notify:/)
const speaks = (plan) => !!plan && !isDraft(plan) && (plan.should_respond || facesClient(plan))
const isEscalated = (view) => view.wait_for_event === 'operator_response'

/** Follows a dialog's history with its own, much simpler, account of what is allowed. */
class Witness {
  facts = { override: null, isVip: false, message: {}, account: undefined }
  releasable = null
  thanked = new Set()
  unread = []
  isOwed = false

  constructor(dialog) {
    this.dialog = dialog
    this.before = dialog.view
  }

  modeWith(agent) {
    const { override, isVip, message, account } = this.facts
    const { channel_accounts: accounts, operator_mode: tenants } = this.dialog.settings
    const configured = MODES.indexOf(accounts[account]?.operator_mode ?? tenants)
    const mode = override ?? MODES[Math.max(configured, MODES.indexOf(message.operator_mode))]
    const isRaised = isVip || message.context?.priority === 'high' || /approval|feedback/.test(agent?.human_interaction)
    return mode === 'auto' && isRaised ? 'semi_auto' : mode
  }

  see(entry) {
    const { type, plan, view, state } = entry
    const input = JSON.parse(entry.input)
    const { facts, before } = this
    if (type === 'message') Object.assign(facts, { message: input, account: input.channel_account_id ?? facts.account })
    if (type === 'mode.set') facts.override = input.mode
    if (type === 'vip.set') facts.isVip = input.is_vip
    if (plan) assert.equal(plan.operator_mode, isDraft(plan) ? 'semi_auto' : this.modeWith(plan.agent))

    this.botKeepsQuiet(entry)
    this.releasesOnce(entry, input)
    this.silenceIsSeen(entry, input)
    this.obeysGovernance(entry)
    this.nobodyIsLeftWaiting(entry, input)
    if (entry.rules.includes('payment.confirmed'))
      assert(this.thanked.size < this.thanked.add(input.payment_id).size, 'a payment was confirmed twice')

    assert.equal(entry.seq, before.version + 1)
    if (plan) assert.deepEqual([plan.skip_response, plan.wait_for_event], [!plan.should_respond, view.wait_for_event])
    const { operator = 'idle', payment = 'idle', mode = view.operator_mode, answer } = view.state.open ?? {}
    assert.deepEqual([mode, answer === 'unanswered'], [this.modeWith(view.agent), view.unanswered_since !== null])
    assert.deepEqual(
      [view.pending !== null, isEscalated(view), view.assignee !== null, view.payment !== null],
      [operator === 'operator_approval', !!operator.escalation, !!operator.escalation?.claimed, payment !== 'idle'],
    )
    assert(Object.values(state.timers).every((dueMs) => dueMs >= entry.atMs) && Object.keys(state.timers).length <= 3)
    const stored = stringifyJson(state)
    assert(stored.length < MAX_STATE_LENGTH, 'the stored state grew')
    assert.deepEqual(readDialogState(stored), state)
    this.before = view
  }

  botKeepsQuiet({ type, plan }) {
    assert(!(isDraft(plan) && facesClient(plan)), 'a draft let a client-facing action out')
    if (!speaks(plan) || /^operator\.(approve|reply|close)/.test(type)) return
    const isEscalatedStill = isEscalated(this.before) && type !== 'operator.release'
    assert(plan.operator_mode !== 'manual' && !isEscalatedStill, 'the bot spoke while a person had the dialog')
    const isAllowedTimeout = type === 'timer.approval' && this.dialog.settings.approval.on_timeout === 'approve'
    assert(
      isAllowedTimeout || (plan.operator_mode === 'auto' && !this.before.pending),
      'the bot spoke without approval',
    )
  }

  releasesOnce({ type, plan, view, rules }, input) {
    if (type === 'operator.approve') assert.equal(input.plan_id, this.releasable?.id, 'a stale draft was released')
    if (type === 'timer.approval' && speaks(plan)) assert(this.releasable?.mayTimeOut, 'the timer released this draft')
    const mayTimeOut = type !== 'operator.reject' && !rules.includes('governance.fallback')
    if (isDraft(plan)) this.releasable = { id: plan.plan_id, mayTimeOut }
    else if (speaks(plan) || isEscalated(view) || /^(operator\.(approve|reject|reply)|timer\.approval)/.test(type))
      this.releasable = null
  }

  silenceIsSeen({ type, plan, view, governance }, input) {
    const wantsReply =
      type === 'message'
        ? input.funnel?.response?.type !== 'skip'
        : /^(payment\.confirmed|callback\.received|escalation|delivery|agent\.handoff|timer\.(?!idle))/.test(type)
    const lostDraft = this.before.pending && !view.pending && !type.startsWith('operator.')
    // A released draft whose every action is forbidden has nothing left to send.
    const isEmptied = type === 'timer.approval' && governance?.removed_actions && !this.before.pending.should_respond
    if ((wantsReply || lostDraft) && !isEmptied) assert(speaks(plan) || notifies(plan), 'nobody saw a silence')
  }

  /** A message that wanted a reply stays in the inbox until one goes out, or an operator decides otherwise. */
  nobodyIsLeftWaiting({ type, view, replied, governance }, input) {
    const lostItsActions = governance?.removed_actions && type === 'timer.approval'
    if (type === 'message' && input.funnel?.response?.type !== 'skip') this.isOwed = true
    if (replied || lostItsActions || view.status === 'closed' || /^operator\.(dismiss|reject|approve)/.test(type))
      this.isOwed = false
    const kinds = view.needs.map(({ kind }) => kind)
    if (this.isOwed) assert(kinds.includes('answer') || kinds.includes('approval'), 'a client was left waiting unseen')
    if (replied) assert(!kinds.includes('answer'), 'an answered client is still in the inbox')
    assert.equal(kinds.includes('approval'), view.pending !== null)
  }

  obeysGovernance({ plan, rules, escalation }) {
    const { enabled, invariants } = this.dialog.settings.governance
    for (const type of enabled ? invariants.forbidden_actions : []) assert(!has(plan, new RegExp(`^${type}$`)))
    const isLogged = rules.some((rule) => /all_rejected|governance\.fallback|\.max_redrafts|agent\.max_/.test(rule))
    assert.equal(escalation !== null, isLogged)
    if (escalation) assert(escalation.fallback_triggered ? isDraft(plan) : plan.wait_for_event === 'operator_response')
  }

  /** What the executor would be told now about plans in the bot's own words. */
  checkMaySend(entries) {
    for (const { plan, type } of entries) {
      if (speaks(plan) && plan.approved_text === null && type !== 'operator.close') this.unread.push(plan)
    }
    const isManual = this.modeWith(null) === 'manual'
    for (const plan of this.unread.slice(-3)) {
      if (isEscalated(this.dialog.view) || (isManual && plan.operator_mode !== 'manual'))
        assert(!this.dialog.maySend(plan), 'a reply under way may be sent while a person has the dialog')
    }
  }
}

function play(settings, hasTeam, moves) {
  const dialog = new MemoryDialog(settings, hasTeam ? TEAM : null)
  const witness = new Witness(dialog)
  const confirmed = new Set()
  for (const move of moves) {
    const from = dialog.history.length
    if (move.say) dialog.say(move.say)
    else if (move.wait) dialog.pass(move.wait)
    else if (move.settings) dialog.configure(move.settings)
    else {
      const planIds = dialog.history.flatMap(({ plan }) => plan?.plan_id ?? [])
      const { status } = dialog.attempt(move.type, { plan_id: namedPlanId(move, planIds, dialog.view), ...move.fields })
      if (move.type === 'payment.confirmed') {
        const isFirst = confirmed.size < confirmed.add(move.fields.payment_id).size
        assert(status === 'applied' || (status === 'duplicate' && !isFirst), 'a payment was dropped')
      }
    }
    const entries = dialog.history.slice(from)
    for (const entry of entries) witness.see(entry)
    witness.checkMaySend(entries)
  }
  return dialog.history
}

test('the promises hold over random settings and events', () => {
  const move = fc.oneof({ weight: 25, arbitrary: randomMove }, fc.record({ settings: randomSettings }))
  const rules = new Set()
  fc.assert(
    fc.property(randomSettings, fc.boolean(), fc.array(move, { maxLength: 60, size: 'max' }), (...story) => {
      for (const entry of play(...story)) for (const rule of entry.rules) rules.add(rule)
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 400) },
  )
  // The stories must go far enough for the promises to be at stake.
  const deep = `approval.approved approval.timeout.approve approval.max_redrafts governance.fallback
    governance.all_rejected governance.check_first governance.without_selling invariants.forbidden_actions
    agent.handoff agent.max_consecutive_auto_reply payment.confirmed payment.mismatch payment.conflict
    escalation.released_unclaimed escalation.reply_overdue dialog.reopened`.split(/\s+/)
  expect(deep.filter((rule) => !rules.has(rule))).toEqual([])
})

test('the stored state stops growing while a draft is replaced again and again', () => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
  const lengthAfter = (first, last) => {
    for (let at = first; at < last; at++)
      dialog.say({ text: 'x'.repeat(9000), ...withActions({ type: 'send_file', at }) })
    return stringifyJson(dialog.state).length
  }
  expect(lengthAfter(100, 220)).toBe(lengthAfter(220, 300))
})
