// One dialog on the pure `step`, with no database. Its state goes through JSON between inputs, as a stored one does.
import { randomUUID } from 'node:crypto'
import { DEFAULT_WIRING } from '../../machines/dialog/context.js'
import { readEvent } from '../../src/contract/events.js'
import { stringifyJson } from '../../src/contract/json.js'
import { messageSchema } from '../../src/contract/message.js'
import { validate } from '../../src/contract/problem.js'
import { settingsSchema } from '../../src/contract/settings.js'
import { DialogDriver } from '../../src/dialogs/driver.js'
import { maySend, planAsOfNow } from '../../src/dialogs/may-send.js'
import { NEW_DIALOG, readDialogState } from '../../src/dialogs/state.js'
import { dialogView } from '../../src/dialogs/view.js'

const START_MS = Date.UTC(2026, 0, 4, 10)
const KEY = { tenantId: 'shop', dialogId: 'chat' }

export class MemoryDialog {
  state = NEW_DIALOG
  nowMs = START_MS
  /** Each applied step: its entry's fields, its record's, its `escalation`, its `state` and the `view` after it. */
  history = []
  receipts = new Map()

  constructor(settings = {}, team = null, wiring = {}) {
    this.configure(settings)
    this.team = team
    this.rewire(wiring)
  }

  get view() {
    return dialogView(KEY, this.state, this.team, { contact: {}, failingSinceMs: null })
  }

  get last() {
    return this.history.at(-1)
  }

  /** The state of the operator region, such as `escalation.claimed.answered`. */
  get operator() {
    return dotted(this.state.value.open?.operator ?? 'closed')
  }

  configure(settings) {
    this.settings = validate(settingsSchema, settings)
  }

  rewire(changes) {
    this.wiring = { ...DEFAULT_WIRING, ...this.wiring, ...changes }
  }

  fork() {
    return Object.assign(Object.create(MemoryDialog.prototype), this, {
      history: [...this.history],
      receipts: new Map(this.receipts),
    })
  }

  say(fields = {}) {
    return this.edit(undefined, fields)
  }

  /** A new version of the message that was first said at this seq. */
  edit(editOf, fields) {
    const body = { text: 'Hello', ...fields }
    return this.apply({ kind: 'message', message: validate(messageSchema, body), json: stringifyJson(body), editOf })
      .plan
  }

  /** Answers `{status, plan}`, or `{status: 'refused', code, allowed}`. */
  attempt(type, fields = {}, innerFields = {}) {
    const body = { type, ...fields }
    const event = { ...readEvent(body), ...innerFields }
    return this.apply({ kind: 'event', event, json: stringifyJson(body), actor: event.operator_id ?? 'pipeline' })
  }

  /** For an event that must apply. Answers with its plan. */
  send(type, fields) {
    const result = this.attempt(type, fields)
    if (result.status !== 'applied') throw new Error(`${type} was not applied: ${result.code ?? result.status}`)
    return result.plan
  }

  /** An event about the pending draft. */
  decide(type, fields) {
    return this.send(type, { plan_id: this.view.pending.plan_id, ...fields })
  }

  /** Moves the clock, and answers with the entries of the timers that fired. */
  pass(seconds) {
    const from = this.history.length
    this.nowMs += Math.round(seconds * 1000)
    this.driver().fireDueTimers(this.nowMs, (fired) => this.store(fired))
    return this.history.slice(from)
  }

  maySend(plan) {
    return maySend(this.stored(plan.plan_id), this.state, this.settings)
  }

  /** The plan as the outbox would deliver it now. */
  asSent(plan) {
    return planAsOfNow(this.stored(plan.plan_id), this.state, this.settings)
  }

  stored(planId) {
    return this.history.find(({ plan }) => plan && plan.plan_id === planId) ?? null
  }

  apply(input) {
    const driver = this.driver()
    const result = driver.decide(input, this.nowMs, { plan: (planId) => this.stored(planId) })
    if (result.status !== 'applied')
      return { status: result.status, plan: null, clearance: result.clearance, ...result.refusal }
    driver.keep(result)
    this.store(result)
    driver.fireDueTimers(this.nowMs, (fired) => this.store(fired))
    return { status: 'applied', plan: result.entry.record.plan, clearance: result.clearance }
  }

  driver() {
    const options = { dialogId: KEY.dialogId, settings: this.settings, wiring: this.wiring, nonce: randomUUID }
    return new DialogDriver(this.state, this.team, options, this.receipts)
  }

  store({ entry, state, escalation }) {
    this.state = readDialogState(stringifyJson(state))
    this.history.push({ ...entry, ...entry.record, escalation, state, view: this.view })
  }
}

function dotted(value) {
  return typeof value === 'string' ? value : Object.entries(value).map(([key, inner]) => `${key}.${dotted(inner)}`)[0]
}

/** The time of an entry, or an ISO time, in seconds since the dialog's start. */
export function secondsAt(time) {
  return ((typeof time === 'string' ? Date.parse(time) : time.atMs) - START_MS) / 1000
}
