// The promises of docs/dialogs.md, judged only by what a caller can see: inputs, plans and views.
// The sixth needs a database, and is in test/replay/random-dialogs.test.ts.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringifyJson } from '../../src/contract/json.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { withActions } from '../support/plans.js'
import { connectionMove, randomSettings, randomStory, randomWiring } from '../support/random-dialogs.js'
import { play } from './promises/play.js'

/** The stories must go far enough for the promises to be at stake. */
const RULES = `approval.approved approval.timeout.approve approval.max_redrafts governance.fallback
  governance.all_rejected governance.check_first governance.without_selling invariants.forbidden_actions
  agent.handoff agent.max_consecutive_auto_reply payment.confirmed payment.mismatch payment.conflict
  escalation.released_unclaimed escalation.reply_overdue dialog.reopened`.split(/\s+/)
const CASES = `waived spot_check required_draft caught_text reply_beside_draft required_draft_overdue asked_for_person
  burst_of_several burst_inherits_actions burst_withdraws_draft superseded_by_burst superseded_by_edit older_edit
  superseded_asked superseded_failed follow_up follow_up_after_outage follow_up_superseded nudge_overdue closed_by_silence
  payment_reminder queued_link_dropped held_link_dropped payment_nudge_superseded refund
  handover_notice away_notice notice_superseded waited_for_opening
  late_payment call_to_pay_superseded retracted answered_meanwhile`.split(/\s+/)
const CONNECTED_CASES =
  `no_writer model_payment_caught model_payment_approved model_payment_overdue model_payment_dropped
  operator.request_payment payment_link link_superseded payment_cancelled reply_unconfirmed superseded_by_burst`.split(
    /\s+/,
  )
const MIN_TIMES = 3
const newSettings = fc.record({ settings: randomSettings })

/** Answers with how often each case was reached. */
function playAll(story, wirings) {
  const times = {}
  const reached = (name) => {
    times[name] = (times[name] ?? 0) + 1
  }
  fc.assert(
    fc.property(randomSettings, fc.boolean(), story, wirings, (settings, hasTeam, moves, wiring) => {
      play(settings, hasTeam, moves, reached, wiring)
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 400) },
  )
  return times
}

test('the promises hold over random settings and events', () => {
  const times = playAll(randomStory({ maxLength: 70 }, newSettings), fc.constant({}))
  expect(RULES.filter((rule) => !times[rule])).toEqual([])
  expect(CASES.filter((name) => !(times[name] >= MIN_TIMES))).toEqual([])
})

test('and with connections at random', () => {
  const times = playAll(randomStory({ maxLength: 50 }, newSettings, [14, connectionMove]), randomWiring)
  expect(CONNECTED_CASES.filter((name) => !(times[name] >= MIN_TIMES))).toEqual([])
})

test('the stored state stops growing while a draft is replaced again and again', () => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
  const lengthAfter = (first, last) => {
    for (let at = first; at < last; at++)
      dialog.say({ text: 'x'.repeat(9000), ...withActions({ type: 'send_file', at }) })
    return stringifyJson(dialog.state).length
  }
  // The marks of actions differ in their number of digits.
  expect(Math.abs(lengthAfter(100, 220) - lengthAfter(220, 400))).toBeLessThan(100)
})
