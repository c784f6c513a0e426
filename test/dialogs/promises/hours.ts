// The exception to promises 1 and 2: a notice is the owner's own words, said once. And nothing is due while closed.
import assert from 'node:assert/strict'
import { isOpen, nextOpening } from '../../support/hours.js'
import { bringsSuccessor, has, isEscalated, isNotice, wantsReply } from './reading.js'

const WAITS_FOR_OPENING = /^timer\.(approval|reminder|reply_overdue|follow_up)$/

export class HoursWitness {
  /** An escalation has begun that the client may be told of, and one that they must be told of. */
  mayHandOver = false
  mustTell = false
  /** The opening that ends the last closed period in which the client was told, or heard from an operator. */
  toldUntilMs = 0

  constructor(scene) {
    this.scene = scene
  }

  see(entry) {
    const { type, plan, view, atMs } = entry
    const { before, settings, hours, isSteady, dialog, queued, reached } = this.scene
    if (isSteady && hours && plan && WAITS_FOR_OPENING.test(type)) {
      assert(isOpen(hours, atMs) || isOpen(hours, atMs - 1), 'a timer fired outside hours')
      if (!isOpen(hours, Date.parse(before.updated_at))) reached('waited_for_opening')
    }
    if (isNotice(plan)) this.seeNotice(entry)
    if (!isEscalated(view)) this.mayHandOver = false
    else if (!isEscalated(before)) {
      this.mayHandOver = bringsSuccessor(entry) || !/^(operator\.|delivery\.failed)/.test(type)
      const isByClient = /^(message|escalation\.requested)$/.test(type)
      this.mustTell = isByClient && settings.notices.handover !== null && isOpen(hours, atMs)
    }
    if (/^operator\.(reply|approve)$/.test(type) && !isOpen(hours, atMs)) this.toldUntilMs = nextOpening(hours, atMs)
    const isLeftToPerson = wantsReply(entry) && has(plan, /^notify:(draft|escalation|new_message)/)
    if (isLeftToPerson && isSteady && settings.notices.away && !isOpen(hours, atMs) && atMs >= this.toldUntilMs)
      this.mustTell = true
    if (!/^operator\.(reply|release|close)$/.test(type)) return
    for (const notice of queued.filter((sent) => isNotice(sent.plan))) {
      assert(!dialog.maySend(notice.plan), 'a notice may be sent after an operator has acted')
      if (notice.couldSend) reached('notice_superseded')
    }
  }

  seeNotice({ plan, atMs }) {
    const { before, settings, hours, isSteady, dialog, reached } = this.scene
    const [{ action_type: type, action_config: config, client_facing: isForClient }, ...others] =
      plan.actions_to_execute
    assert.deepEqual([plan.should_respond, type, isForClient, others], [false, 'notify_client', true, []])
    assert.equal(`${config.notice}_notice`, plan.reason_code)
    assert(dialog.maySend(plan), 'a notice may not be sent')
    if (config.notice === 'handover') {
      assert(this.mayHandOver, 'a handover was announced twice, or with no cause')
      assert.equal(config.text, settings.notices.handover)
    } else {
      assert(settings.notices.away && /^Back [^{]*\d/.test(config.text), "a notice is not in the owner's words")
      assert(!isOpen(hours, atMs), 'an open shop said that it is closed')
      assert(!isSteady || atMs >= this.toldUntilMs, 'a client was told twice in one closed period')
      assert(
        isEscalated(before) || before.needs.length > 0 || before.operator_mode === 'manual',
        'the bot has this client',
      )
      this.toldUntilMs = nextOpening(hours, atMs)
    }
    Object.assign(this, { mayHandOver: false, mustTell: false })
    reached(plan.reason_code)
  }

  afterMove() {
    assert(!this.mustTell, 'a client who was left to a person was not told')
  }
}
