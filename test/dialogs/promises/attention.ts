// Promise 4: whenever the bot is kept from answering, a person hears of it.
import assert from 'node:assert/strict'
import { ASKS_FOR_PERSON } from '../../support/random-dialogs.js'
import {
  facesClient,
  has,
  isEscalated,
  isInBurst,
  isLink,
  isNotice,
  isNudge,
  notifies,
  retracts,
  speaks,
  waitsForMore,
  wantsReply,
} from './reading.js'

const CALLS_FOR_REPLY =
  /^(payment\.(confirmed|refunded)|callback\.received|escalation|delivery|agent\.handoff|timer\.(approval|reminder|unclaimed_release|reply_overdue|payment|callback)$)/

export class AttentionWitness {
  /** The first versions of the messages that want a reply. */
  owed = new Set()

  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    this.silenceIsSeen(entry)
    this.nobodyIsLeftWaiting(entry)
    const { input, plan, view, isEdit, isLatest } = entry
    const { settings, reached } = this.scene
    if (isEdit && !isLatest) {
      assert(notifies(plan) && !plan.should_respond && !facesClient(plan), 'an older edit did more or less than notify')
      reached('older_edit')
    }
    const asksForPerson =
      isLatest && input.text.startsWith(ASKS_FOR_PERSON) && settings.escalation.on_phrases.length > 0
    if (asksForPerson) assert(isEscalated(view), 'a client asked for a person in vain')
    if (plan?.reason_code !== 'asked_for_person') return
    assert(asksForPerson, 'a part of a word called a person')
    reached('asked_for_person')
  }

  silenceIsSeen(entry) {
    const { type, input, plan, view, governance } = entry
    const { before, draft, dialog, reached } = this.scene
    if (waitsForMore(plan)) return assert(isInBurst(view), 'a message waits for nothing')
    const isNudgeDraft = draft && isNudge(draft.origin)
    if (type === 'timer.approval' && isNudgeDraft) {
      reached('nudge_overdue')
      return assert(!has(plan, /^notify:/) && !isEscalated(view), 'an overdue follow-up or reminder raised an alarm')
    }
    const failed = type === 'delivery.failed' && dialog.stored(input.plan_id)
    if (failed && dialog.asSent(failed.plan).reason_code === 'superseded') return
    const isSettled = (before.payment && !view.payment) || type === 'payment.cancelled' || retracts(entry)
    const lostDraft = before.pending && !view.pending && !type.startsWith('operator.') && !isNudgeDraft && !isSettled
    // A released draft whose every action is forbidden has nothing left to send.
    const isEmptied = type === 'timer.approval' && governance?.removed_actions && !before.pending.should_respond
    if ((wantsReply(entry) || CALLS_FOR_REPLY.test(type) || lostDraft) && !isEmptied)
      assert(speaks(plan) || notifies(plan), 'nobody saw a silence')
  }

  /** A message that wanted a reply stays in the inbox until one goes out, or an operator decides otherwise. */
  nobodyIsLeftWaiting(entry) {
    const { type, plan, view, governance } = entry
    const replied = entry.replied && !isLink(plan)
    const lostItsActions = governance?.removed_actions && type === 'timer.approval'
    if (isNotice(plan)) assert(!replied, 'a notice counted as an answer')
    if (wantsReply(entry)) this.owed.add(entry.input.message_id)
    if (retracts(entry)) this.owed.delete(entry.input.message_id)
    if (plan?.reason_code === 'closed_by_silence') assert(this.owed.size === 0, 'a dialog closed on a waiting client')
    if (replied || lostItsActions || view.status === 'closed' || /^operator\.(dismiss|reject|approve)/.test(type))
      this.owed.clear()
    const kinds = view.needs.map(({ kind }) => kind)
    if (this.owed.size > 0 && !isInBurst(view))
      assert(kinds.includes('answer') || kinds.includes('approval'), 'a client was left waiting unseen')
    if (replied && !isNudge(entry.origin)) assert(!kinds.includes('answer'), 'an answered client is still in the inbox')
    assert.equal(kinds.includes('approval'), view.pending !== null)
  }
}
