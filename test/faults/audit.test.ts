import { describe, expect, test } from 'vitest'
import { audit } from './audit.js'
import { channelRecord, pipelineRecord } from './soak/stories.js'
import { Tally } from './soak/tally.js'
import { neverHappened, REQUIRED, Verdict } from './soak/verdict.js'

const attempt = (n, behaviour = 'accept') => ({ dialogId: 'chat', planId: `plan-${n}`, behaviour })
const entry = (n, index) => ({ seq: index + 1, messageId: `m-${n}`, planId: `plan-${n}` })
const answer = (n) => ({ ...entry(n, 0), dialogId: 'chat', sentTick: 2 * n, answeredTick: 2 * n + 1 })
const accepted = (...order) => order.map((n) => attempt(n))

function auditOf({ answered = [1, 2, 3].map(answer), history = [1, 2, 3].map(entry), attempts = accepted(1, 2, 3) }) {
  return audit({ answered, histories: new Map(history ? [['chat', history]] : []), attempts })
}

test('a sound run passes, and a repeat of the plan in flight is counted', () => {
  const attempts = [attempt(1, 'hang'), ...accepted(1, 2, 2), attempt(2, 'reset'), attempt(3)]
  expect(auditOf({ attempts })).toEqual({ faults: [], messages: 3, dialogs: 1, repeats: 1 })
})

test('messages that were in flight together may be stored in either order', () => {
  const answered = [1, 2, 3].map((n) => ({ ...answer(n), sentTick: 0 }))
  expect(auditOf({ answered, history: [3, 1, 2].map(entry), attempts: accepted(3, 1, 2) }).faults).toEqual([])
})

test.each([
  ['a run in which nothing happened', 'idle', { answered: [], history: null, attempts: [] }],
  ['a lost message', 'lost', { history: [1, 2].map(entry), attempts: accepted(1, 2) }],
  ['a lost dialog', 'lost', { history: null, attempts: [] }],
  ['a message stored twice', 'doubled', { history: [...[1, 2, 3].map(entry), { seq: 4, messageId: 'm-3' }] }],
  ['messages stored out of order', 'reordered', { history: [2, 1, 3].map(entry), attempts: accepted(2, 1, 3) }],
  ['a gap in the seqs', 'gap', { history: [entry(1, 0), entry(2, 1), entry(3, 3)] }],
  ['an answer with a plan that was not stored', 'changed', { answered: [{ ...answer(1), planId: 'plan-9' }] }],
  ['a plan that never arrived', 'undelivered', { attempts: accepted(1, 2) }],
  ['a plan that was only ever refused', 'undelivered', { attempts: [...accepted(1, 2), attempt(3, 'fail')] }],
  ['plans delivered out of order', 'misdelivered', { attempts: accepted(1, 3, 2) }],
  ['a repeat of an older plan', 'misdelivered', { attempts: accepted(1, 2, 1, 3) }],
  ['a plan that overtakes a refused one', 'misdelivered', { attempts: [attempt(1, 'fail'), ...accepted(2, 1, 3)] }],
  ['a delivery that was never committed', 'unknown', { attempts: accepted(1, 2, 3, 4) }],
])('the audit finds %s', (_name, kind, records) => {
  expect(new Set(auditOf(records).faults.map((fault) => fault.kind))).toEqual(new Set([kind]))
})

describe("the soak's audit of the promises", () => {
  const speak = ({ plan }) => Object.assign(plan, { should_respond: true, actions_to_execute: [] })
  const hush = (entry) => Object.assign(entry, { rules: [], plan: { ...entry.plan, actions_to_execute: [] } })
  const clear = ({ answers }, { plan }, { seq }) => answers.push({ send: true, of: plan.plan_id, version: seq })

  const IN_PIPELINE = [
    ['1. no reply while escalated', ({ at }) => speak(at.escalated)],
    ['1. no reply while manual', ({ at }) => speak(at.manual)],
    ['1. no reply cleared after a person stepped in', (run) => clear(run, run.at.answer, run.at.takeover)],
    ['2. no unread reply', ({ at }) => speak(at.oldDraft)],
    ['2. the approved words go out', ({ at }) => (at.approval.plan.approved_text = 'Other words')],
    ['2. no unread reply cleared', (run) => clear(run, run.at.draft, run.at.draft)],
    ['3. only the pending draft goes out', ({ at }) => (at.approval.input.plan_id = at.oldDraft.plan.plan_id)],
    ['3. only the pending draft goes out', ({ at, history }) => history.splice(at.approval.seq, 0, at.approval)],
    ['4. an unanswered message notifies', ({ at }) => hush(at.manual)],
    ['4. a wait that ran out notifies', ({ at }) => hush(at.overdue)],
    ['5. a confirmation is stored', ({ history }) => history.pop()],
    ['5. a repeated one counts once', ({ at, history }) => history.push(at.paid)],
    ['5. an early one is kept for its request', ({ at }) => hush(at.earlyRequest)],
    ['5. an awaited one ends the wait', ({ at }) => (at.paid.state_after = at.paid.state_before)],
    ['5. a late one is seen', ({ at }) => hush(at.late)],
    ['6. inputs and plans arrive once and in order', ({ at }) => (at.takeover.input.trace_id = 'lost')],
    ['6. inputs and plans arrive once and in order', ({ attempts }) => attempts.pop()],
    ['6. inputs and plans arrive once and in order', ({ attempts }) => attempts.push(attempts[0])],
    ['6. a repeat gets the first plan', ({ answers }) => (answers[2].planId = 'another')],
    ['6. a step starts where the last ended', ({ at }) => (at.escalated.state_before = at.reply.state_after)],
    ['6. every timer fired, and the state is the last step', ({ row }) => row.version--],
    ['6. every timer fired, and the state is the last step', ({ at }) => (at.late.state_after = at.draft.state_after)],
    ['8. only a silent client is followed up', ({ at }) => (at.question.plan.response_goal = null)],
    ['8. only an unpaid client is reminded', ({ at }) => (at.request.input.payment_id = 'a')],
    ['8. no reminder cleared once it is needless', (run) => clear(run, run.at.followUp, run.at.answer)],
    ['8. no reminder cleared once it is needless', (run) => clear(run, run.at.reminder, run.at.paid)],
    ['9. a person approved it, once', ({ at }) => (at.paymentAsked.plan = at.paymentApproved.plan)],
    ['9. a person approved it, once', ({ at, history }) => history.push(at.paymentApproved)],
  ]
  const ON_CHANNEL = [
    ['6. inputs and plans arrive once and in order', ({ history }) => (history[0].input.text = 'lost')],
    ['6. a channel sends a stored reply, once', ({ texts }) => texts.push(texts[0])],
    ['6. a channel sends a stored reply, once', ({ texts }) => texts.push({ text: 'Never cleared' })],
    ['6. a reply noted as sent reached the client', ({ texts }) => texts.pop()],
    ['7. a reply that a burst overtook is not sent', ({ at }) => (at.ready.input.plan_id = at.overtaken.plan.plan_id)],
    ['7. the successor answers every message', ({ at }) => at.successor.plan.also_answers.shift()],
  ]
  const PLANTED = [
    ...IN_PIPELINE.map((row) => [...row, pipelineRecord]),
    ...ON_CHANNEL.map((row) => [...row, channelRecord]),
  ]

  function judge(...records) {
    const verdict = new Verdict()
    for (const record of records) verdict.judge(record)
    return verdict
  }

  test('sound dialogs pass, and each check that they meet has a planted breach', () => {
    const { broken, cases } = judge(pipelineRecord(), channelRecord())
    expect([...broken.keys()]).toEqual([])
    expect(new Set(cases.keys())).toEqual(new Set(PLANTED.map(([name]) => name)))
  })

  test.each(PLANTED)('it finds a breach of %s', (name, spoil, play) => {
    const record = play()
    spoil(record)
    expect([...judge(record).broken.keys()]).toContain(name)
  })

  test('an instance that wakes from a pause may repeat an older plan, but not overtake one', () => {
    const [repeated, overtaking] = [pipelineRecord(), pipelineRecord()]
    repeated.attempts.push({ ...repeated.attempts[0], isAfterPause: true })
    overtaking.attempts.unshift({ ...overtaking.attempts[1], isAfterPause: true })
    expect([judge(repeated).broken.total, judge(overtaking).broken.total]).toEqual([0, 1])
  })

  test.each(['instance paused', 'database link hung', 'timer.burst', 'duplicate', '9. a person approved it, once'])(
    'a run with no %s does not pass',
    (absent) => {
      const tallyOf = (names) => new Tally(names.filter((name) => name !== absent).map((name) => [name, 1]))
      const tallies = Object.entries(REQUIRED).map(([group, names]) => [group, tallyOf(names)])
      expect(neverHappened(Object.fromEntries(tallies))).toEqual([absent])
    },
  )
})
