// Promise 9: a payment that a model asks for goes out only by a person, and once. And what a dialog's wiring implies.
import assert from 'node:assert/strict'
import { facesClient, isDraft, isLink, notifies, speaks } from './reading.js'

const requestsIn = (actions = []) => actions.filter(({ action_type: type }) => type === 'request_payment')
/** The story gives each of the model's payments a description of its own. */
const modelsIn = (actions) =>
  requestsIn(actions)
    .map(({ action_config: config }) => config.description)
    .filter((description) => description?.startsWith('model'))

export class ConnectionWitness {
  released = new Set()
  /** By plan id, the request that a draft has been seen to hold. */
  shown = new Map()
  links = []

  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    const { type, plan, view } = entry
    const { dialog, reached } = this.scene
    assert(requestsIn(plan?.actions_to_execute).length <= 1, 'a plan asks for two payments')
    this.seeRelease(entry)
    this.seeDraft(entry)
    if (isLink(plan) || type === 'operator.request_payment') this.seePersonsPlan(entry)
    if (!dialog.wiring.hasWriter && plan?.should_respond) {
      assert(isDraft(plan) || plan.approved_text !== null, 'a reply went out with nobody to write it')
      if (plan.reason_code === 'no_writer') reached('no_writer')
    }
    if (type === 'reply.unconfirmed' || plan?.reason_code === 'payment_cancelled') {
      assert(notifies(plan) && !speaks(plan) && view.needs.some(({ kind }) => kind === 'notice'), 'nobody was told')
      reached(plan.reason_code)
    }
    this.links = this.links.filter((link) => {
      link.isOver ||= view.payment?.payment_id !== link.id
      assert.equal(dialog.maySend(link.plan), !link.isOver, 'a link and its wait disagree')
      if (link.isOver) reached('link_superseded')
      return entry.seq - link.seq < 20
    })
  }

  seeRelease({ type, plan }) {
    const { before, reached } = this.scene
    const held = modelsIn(before.pending?.held_actions)
    if (type === 'timer.approval' && held.length > 0) reached('model_payment_overdue')
    for (const payment of modelsIn(plan?.actions_to_execute)) {
      assert(type === 'operator.approve' && held.includes(payment), "a model's payment went out without a person")
      assert(this.released.size < this.released.add(payment).size, "a model's payment went out twice")
      reached('model_payment_approved')
    }
  }

  seeDraft({ type, plan, view }) {
    const { before, reached } = this.scene
    const held = requestsIn(view.pending?.held_actions)
    assert(held.length <= 1, 'a draft holds two payments')
    if (held.length > 0) {
      const { plan_id: id } = view.pending
      assert.deepEqual(held, this.shown.get(id) ?? held, 'a payment changed under the same plan id')
      this.shown.set(id, held)
    }
    if (!isDraft(plan)) return
    const earlier = modelsIn(before.pending?.held_actions)
    assert(!modelsIn(held).some((payment) => earlier.includes(payment)), "a newer draft has the model's payment")
    if (earlier.length > 0) reached('model_payment_dropped')
    if (type === 'reply.ready' && modelsIn(held).length > 0) reached('model_payment_caught')
  }

  seePersonsPlan({ type, input, plan, view, seq }) {
    const { before, dialog, reached } = this.scene
    const people = ({ pending, assignee, needs }) => [pending, assignee, needs]
    assert.deepEqual(people(view), people(before), 'a payment disturbed what operators owe')
    if (isLink(plan)) this.links.push({ id: input.payment_id, plan, seq })
    else assert(dialog.wiring.takesPayments && !plan.should_respond && facesClient(plan) && dialog.maySend(plan))
    reached(isLink(plan) ? 'payment_link' : type)
  }

  hear(_event, { clearance }) {
    for (const payment of modelsIn(clearance?.actions))
      assert(this.released.has(payment), "reply.ready cleared a model's payment that nobody approved")
  }
}
