// Plays a story on one dialog, before witnesses that each keep their own, much simpler, account of what is allowed.
import assert from 'node:assert/strict'
import { createTeam } from '../../../src/action-plans/compile.js'
import { checked } from '../../action-plans/documents.js'
import { MemoryDialog, secondsAt } from '../../support/memory-dialog.js'
import { gist } from '../../support/plans.js'
import { namedPlanId, TEAM_DOCUMENT } from '../../support/random-dialogs.js'
import { ApprovalWitness } from './approval.js'
import { AttentionWitness } from './attention.js'
import { ConnectionWitness } from './connections.js'
import { FollowUpWitness } from './follow-ups.js'
import { HoursWitness } from './hours.js'
import { PaymentWitness } from './payments.js'
import { Scene } from './scene.js'
import { StateWitness } from './state.js'
import { SupersedingWitness } from './superseding.js'

const TEAM = createTeam('team', 1, checked(TEAM_DOCUMENT).action_plan)
const WITNESSES = [
  StateWitness,
  ApprovalWitness,
  AttentionWitness,
  SupersedingWitness,
  FollowUpWitness,
  PaymentWitness,
  HoursWitness,
  ConnectionWitness,
]

/** Shows each entry as it is stored, so that `maySend` can be asked between two timers. */
class WatchedDialog extends MemoryDialog {
  store(applied) {
    super.store(applied)
    this.onEntry(this.last)
  }
}

function stamped({ funnel, ...fields }, stamp) {
  const actions = funnel?.actions?.map((type) => (/^(send|book)_/.test(type) ? { type, stamp } : type))
  return { ...fields, funnel: funnel && { ...funnel, actions } }
}

class Story {
  /** The `seq` of each message's first version. */
  firstVersions = []

  constructor(settings, hasTeam, reached, wiring) {
    this.dialog = new WatchedDialog(settings, hasTeam ? TEAM : null, wiring)
    this.dialog.onEntry = (entry) => this.see(entry)
    this.scene = new Scene(this.dialog, settings.hours, reached)
    this.witnesses = WITNESSES.map((Witness) => new Witness(this.scene))
  }

  see(stored) {
    const input = JSON.parse(stored.input)
    const first = stored.type === 'message' ? Number(input.message_id) : null
    const isLatest = first !== null && first === this.firstVersions.at(-1)
    const entry = { ...stored, input, isLatest, isEdit: first !== null && first !== stored.seq }
    this.scene.begin(entry)
    for (const witness of this.witnesses) witness.see(entry)
    this.scene.end(entry)
    for (const rule of entry.rules) this.scene.reached(rule)
  }

  say({ say, edits }) {
    const seq = this.dialog.history.length + 1
    const first = edits === undefined ? undefined : this.firstVersions.at(-1 - edits)
    const fields = { ...stamped(say, seq), message_id: String(first ?? seq) }
    if (first) return this.dialog.edit(first, { ...fields, text: `${say.text} ${seq}` })
    this.firstVersions.push(seq)
    this.dialog.say(fields)
  }

  post(move) {
    const planIds = this.dialog.history.flatMap(({ plan }) => plan?.plan_id ?? [])
    const fields = { plan_id: namedPlanId(move, planIds, this.dialog.view), ...move.fields }
    if (fields.payment) fields.payment = { ...fields.payment, description: `model ${this.dialog.history.length}` }
    const answer = this.dialog.attempt(move.type, fields, move.inner)
    for (const witness of this.witnesses) witness.hear?.({ type: move.type, ...fields }, answer)
  }

  make(move) {
    const { dialog, scene } = this
    if (move.say) this.say(move)
    else if (move.wait) dialog.pass(move.wait)
    else if (move.settings) {
      dialog.configure(move.settings)
      Object.assign(scene, { isSteady: false, hours: move.settings.hours })
    } else this.post(move)
    for (const witness of this.witnesses) witness.afterMove?.()
  }

  toString() {
    const line = (entry) =>
      `${entry.seq} +${secondsAt(entry)}s ${entry.type} ${entry.input ?? ''}\n    ${gist(entry.plan)} ${entry.plan?.reason_code ?? ''}`
    return this.dialog.history.map(line).join('\n')
  }
}

/** `reached` is told the name of each rule, and of each case in which a promise was at stake. */
export function play(settings, hasTeam, moves, reached, wiring) {
  const story = new Story(settings, hasTeam, reached, wiring)
  try {
    for (const move of moves) story.make(move)
  } catch (error) {
    if (error instanceof assert.AssertionError) error.message += `\n${story}`
    throw error
  }
  return story.dialog
}
