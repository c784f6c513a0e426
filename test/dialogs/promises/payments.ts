// Promises 5 and 8: a confirmation is never lost, and nobody is asked for money that they have paid.
import assert from 'node:assert/strict'
import { facesClient, notifies, stampsOf } from './reading.js'

const asksAgain = ({ origin }) => /^(payment\.failed|timer\.payment_reminder)$/.test(origin.type)

export class PaymentWitness {
  posted = new Set()
  thanked = new Set()
  refunds = new Set()
  /** The stamps of the links that ask for the awaited payment, and of those whose payment is settled. */
  links = new Set()
  settled = new Set()
  /** The wait that ran out, whose payment may yet come. */
  lapsed = null
  waitSinceSeq = 0
  wasReminded = false

  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    const { type, input, plan, view, rules, seq } = entry
    const { before, reached } = this.scene
    const isPaid = rules.includes('payment.confirmed')
    if (isPaid) assert(this.thanked.size < this.thanked.add(input.payment_id).size, 'a payment was confirmed twice')
    if (type === 'payment.refunded') this.seeRefund(entry)
    if (type === 'timer.payment_reminder' && plan?.should_respond) {
      assert(before.payment && !this.wasReminded, 'a client was reminded of no payment, or twice')
      assert.deepEqual([plan.response_goal.type, plan.response_goal.include_cta], ['waiting', true])
      this.wasReminded = true
      reached('payment_reminder')
    }
    if (before.payment && !view.payment) {
      if (isPaid || /^(payment\.cancelled|operator\.mark_paid)$/.test(type)) this.settle(entry)
      if (type === 'timer.payment') this.lapsed = before.payment
      else this.links.clear()
    } else if (this.lapsed && /^payment\.(confirmed|cancelled)$/.test(type) && !rules.includes('payment.conflict')) {
      if ((this.lapsed.payment_id ?? input.payment_id) === input.payment_id && !rules.includes('payment.paid_twice')) {
        this.settle(entry)
        this.lapsed = null
        this.links.clear()
        reached('late_payment')
      }
    }
    if (view.payment || rules.some((rule) => /^payment\.(confirmed|mismatch)$/.test(rule))) this.lapsed = null
    if (view.payment && (!before.payment || view.payment.payment_id !== before.payment.payment_id)) {
      Object.assign(this, { waitSinceSeq: seq, wasReminded: false })
      if (before.payment?.payment_id) this.links.clear()
    }
    // A repeated request starts the wait again.
    if (rules.includes('payment.awaited')) this.wasReminded = false
    if (view.payment && entry.isLatest && input.funnel?.current_stage === 'pay') this.links.add(seq)
    if (plan?.should_respond && plan.approved_text === null)
      assert(!this.callsForSettled(entry), 'a reply calls on the client to make a settled payment')
    if (view.pending) assert(!this.callsForSettled(this.scene.drafts.get(view.pending.plan_id)), 'so does a draft')
    assert(!this.hasSettledLink(plan?.actions_to_execute), 'a plan asks for a settled payment')
    assert(!this.hasSettledLink(view.pending?.held_actions), 'a draft asks for a settled payment')
  }

  callsForSettled({ plan, origin }) {
    return plan.response_goal?.include_cta && this.settled.has(origin.proposer.seq)
  }

  hasSettledLink(actions) {
    return stampsOf(actions, 'send_link').some((stamp) => this.settled.has(stamp))
  }

  settle({ view }) {
    const { dialog, before, queued, drafts, reached } = this.scene
    for (const stamp of this.links) this.settled.add(stamp)
    if (this.hasSettledLink(before.pending?.held_actions)) reached('held_link_dropped')
    const isOfThisWait = (entry) => entry && asksAgain(entry) && entry.origin.seq > this.waitSinceSeq
    assert(!isOfThisWait(drafts.get(view.pending?.plan_id)), 'a reminder of a settled payment waits for approval')
    for (const sent of queued.filter(({ couldSend }) => couldSend)) {
      const { plan } = sent
      if (isOfThisWait(sent) && plan.approved_text === null) {
        assert(!dialog.maySend(plan), 'a reminder of a settled payment may still be sent')
        reached('payment_nudge_superseded')
      }
      if (this.callsForSettled(sent) && plan.approved_text === null) {
        assert(!dialog.maySend(plan), 'a call to make a settled payment may still be sent')
        reached('call_to_pay_superseded')
      }
      if (!this.hasSettledLink(plan.actions_to_execute) || !dialog.maySend(plan)) continue
      const bookings = ({ actions_to_execute: actions }) => stampsOf(actions, 'book_appointment')
      assert.deepEqual(bookings(dialog.asSent(plan)), bookings(plan), 'a payment dropped a booking')
      reached('queued_link_dropped')
    }
  }

  seeRefund({ input, plan, view }) {
    // With no id, only the amount tells two partial refunds apart.
    const key = `${input.payment_id} ${input.refund_id ?? Number(input.amount)}`
    assert(this.refunds.size < this.refunds.add(key).size, 'a refund was recorded twice')
    assert(notifies(plan) && !plan.should_respond && !facesClient(plan), 'a refund did more or less than notify')
    if (this.scene.before.status === 'closed') assert.equal(view.status, 'closed')
    this.scene.reached('refund')
  }

  hear({ type, payment_id: id }, { status, clearance }) {
    assert(!this.hasSettledLink(clearance?.actions), 'reply.ready cleared the link of a settled payment')
    if (type !== 'payment.confirmed') return
    const isFirst = this.posted.size < this.posted.add(id).size
    assert(status === 'applied' || (status === 'duplicate' && !isFirst), 'a payment was dropped')
  }

  afterMove() {
    const { dialog, outgoing } = this.scene
    for (const { plan } of outgoing.filter(({ plan }) => this.hasSettledLink(plan.actions_to_execute)))
      assert(!this.hasSettledLink(dialog.asSent(plan).actions_to_execute), 'a queued plan asks for a settled payment')
  }
}
