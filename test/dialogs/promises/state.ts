// Not a promise, but what they rest on: plan, view and stored state agree, and governance is obeyed.
import assert from 'node:assert/strict'
import { stringifyJson } from '../../../src/contract/json.js'
import { readRecord, writeRecord } from '../../../src/dialogs/record.js'
import { readDialogState } from '../../../src/dialogs/state.js'
import { has, isDraft, isEscalated, waitsForMore } from './reading.js'

const MAX_STATE_LENGTH = 6000
const MAX_TIMERS = 7

export class StateWitness {
  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    const { plan, view, state } = entry
    assert.equal(entry.seq, this.scene.before.version + 1)
    if (plan) assert.deepEqual([plan.skip_response, plan.wait_for_event], [!plan.should_respond, view.wait_for_event])
    const { operator = 'idle', payment = 'idle', mode = view.operator_mode, answer } = view.state.open ?? {}
    assert.deepEqual([mode, answer === 'unanswered'], [this.scene.modeWith(view.agent), view.unanswered_since !== null])
    assert.deepEqual(
      [view.pending !== null, isEscalated(view), view.assignee !== null, view.payment !== null],
      [operator === 'operator_approval', !!operator.escalation, !!operator.escalation?.claimed, payment !== 'idle'],
    )
    const due = Object.values(state.timers)
    assert(due.every((dueMs) => dueMs >= entry.atMs) && due.length <= MAX_TIMERS, 'a timer is astray')
    if (view.status === 'closed') assert.deepEqual(view.scheduled, [], 'a closed dialog has something scheduled')
    const stored = stringifyJson(state)
    assert(stored.length < MAX_STATE_LENGTH, 'the stored state grew')
    assert.deepEqual(readDialogState(stored), JSON.parse(stored))
    assert.deepEqual(readRecord(writeRecord(entry.record)), JSON.parse(stringifyJson(entry.record)))
    this.obeysGovernance(entry)
  }

  obeysGovernance({ plan, view, rules, escalation }) {
    const { enabled, invariants } = this.scene.settings.governance
    for (const type of enabled ? invariants.forbidden_actions : []) assert(!has(plan, new RegExp(`^${type}$`)))
    const isLogged = rules.some((rule) => /all_rejected|governance\.fallback|\.max_redrafts|agent\.max_/.test(rule))
    assert.equal(escalation !== null, isLogged)
    if (escalation) assert(escalation.fallback_triggered ? isDraft(plan) || waitsForMore(plan) : isEscalated(view))
  }
}
