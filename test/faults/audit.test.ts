import { expect, test } from 'vitest'
import { audit } from './audit.js'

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
