import { randomUUID } from 'node:crypto'
import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { escalationLogJsonSchema } from '../../src/contract/escalation-entry.js'
import { parseJson } from '../../src/contract/json.js'
import { validate } from '../../src/contract/problem.js'
import { checkLoop } from '../../src/governance/check-loop.js'
import { detectEscalation } from '../../src/governance/detector.js'
import { loopCheckSchema } from '../../src/governance/loop-logs.js'
import { adjustWeights, WEIGHT_NAMES, weightsThatRejected } from '../../src/governance/weights.js'

const NOW_MS = Date.UTC(2026, 0, 4, 10)
const set = (id, plans, more = {}) => ({
  comparison_set_id: id,
  loop_id: 'loop',
  candidate_plans: plans.map((plan_id) => ({ plan_id })),
  ...more,
})
const rejected = (setId, planId, more = {}) => ({ loop_id: 'loop', comparison_set_id: setId, plan_id: planId, ...more })

function check(comparisons, rejections, { logged = [], attempts = 0, loopId = 'loop' } = {}) {
  const fallback = { enabled: attempts > 0, max_attempts: attempts || 1 }
  const request = { loopId, ...validate(loopCheckSchema, { comparisons, rejections }) }
  const { result, isNew } = checkLoop(request, { logged, fallback, entryId: randomUUID(), nowMs: NOW_MS })
  return { ...result, isNew }
}

function detect(planIds, rejections) {
  const outcome = { entryId: randomUUID(), nowMs: NOW_MS, fallbackTriggered: false, fallbackDetails: null }
  return detectEscalation({ loopId: 'loop', setId: 's', dialogId: 'dialog-1', planIds }, rejections, outcome)
}

describe('the detector', () => {
  it('needs a plan, and a rejection for each plan', () => {
    expect(detect([], [{ planId: 'a' }])).toBeNull()
    expect(detect(['a', 'b'], [{ planId: 'a' }, { planId: 'a' }, { planId: 'c' }])).toBeNull()
  })

  it("lists the set's plans once each, and names their checks in candidate order", () => {
    const rejections = [
      { planId: 'other', metric: 'complexity' },
      { planId: '__proto__', reason: 'Too\r\npushy.' },
      { planId: 'a', metric: 'trust.score', reason: 'unused' },
    ]
    expect(detect(['a', '__proto__', 'a'], rejections)).toEqual({
      log_entry_id: expect.any(String),
      loop_id: 'loop',
      comparison_set_id: 's',
      dialog_id: 'dialog-1',
      escalation_reason: 'All 2 candidate plans were rejected: trust.score; Too pushy.',
      rejected_plan_ids: ['a', '__proto__'],
      governance_summary: { total_plans_considered: 2, total_plans_rejected: 2 },
      recommended_action: 'operator_review_required',
      operator_alert_flag: true,
      fallback_triggered: false,
      fallback_details: null,
      timestamp: '2026-01-04T10:00:00.000Z',
    })
  })

  it('bounds the reason, and cuts no character in half', () => {
    const rejections = Array.from({ length: 500 }, (_, n) => ({ planId: 'a', reason: `${n} ${'😀'.repeat(500)}` }))
    const reason = detect(['a'], rejections).escalation_reason
    expect(reason.length).toBeLessThan(1000)
    expect(reason).toMatch(/; and 492 more\.$/)
    expect(reason).not.toMatch(/\p{Cs}/u)
  })
})

describe('checking a loop', () => {
  it('counts rejections of this loop that name this set or none', () => {
    const withB = (rejection) => check([set('s1', ['a', 'b'])], [rejected('s1', 'a'), rejection])
    expect(withB(rejected('s0', 'b'))).toEqual({ escalated: false, entry: null, adjusted_weights: null, isNew: false })
    expect(withB(rejected('s1', 'b', { loop_id: 'other' })).escalated).toBe(false)
    for (const setId of ['s1', undefined, null, '']) {
      expect(withB(rejected(setId, 'b'))).toMatchObject({ escalated: true, adjusted_weights: null, isNew: true })
    }
  })

  it('does not escalate an empty set, and refuses an unknown loop', () => {
    expect(check([set('s1', ['a']), set('s2', [])], [rejected(null, 'a')]).escalated).toBe(false)
    expect(() => check([set('s1', ['a'])], [], { loopId: 'nope' })).toThrow(
      expect.objectContaining({ status: 422, code: 'unknown_loop' }),
    )
  })

  it.each([
    ['position', [null, null, null], 's2'],
    ['instant, not text', ['2026-01-04T10:00:00Z', '2026-01-04T12:00:00+03:00'], 's0'],
    ['UTC when there is no offset', ['2026-01-04 10:00:00.123456', '2026-01-04T09:59:00Z'], 's0'],
    ['position in a tie', ['2026-01-04T10:00:00Z', '2026-01-04T13:00:00+03:00'], 's1'],
    ['position when the last has no time', ['2026-01-05', '2026-01-04', null], 's2'],
    ['time when the first has none', [null, '2026-01-05', '2026-01-04'], 's1'],
  ])('finds the current set by %s', (_rule, timestamps, expected) => {
    const sets = timestamps.map((timestamp, n) => set(`s${n}`, ['a'], { timestamp }))
    expect(check(sets, [rejected(null, 'a')]).entry.comparison_set_id).toBe(expected)
  })

  it('reads a number as its digits, and one object as a list of one', () => {
    const comparison = parseJson(
      '{"loop_id":52,"comparison_set_id":1,"candidate_plans":[{"plan_id":9007199254740993}],"x":1}',
    )
    const withPlan = (plan_id) => check(comparison, { loop_id: '52', plan_id }, { loopId: '52' })
    expect(withPlan('9007199254740993').entry).toMatchObject({
      comparison_set_id: '1',
      rejected_plan_ids: ['9007199254740993'],
    })
    expect(withPlan('9007199254740992').escalated).toBe(false)
  })

  it('names the bad field', () => {
    expect(() => check([set('s', ['a'], { timestamp: 'today' })], [])).toThrow(/comparisons\.0\.timestamp/)
    expect(() => check([set('s', ['a'], { evaluation_parameters: { trust_weight: -1 } })], [])).toThrow(
      /trust_weight: must be at least 0/,
    )
    expect(() => check([set('s', ['a'])], undefined)).toThrow('rejections: must be an array of rejections')
  })

  it('gives the logged entry back, even after the setting changed', () => {
    const logs = [[set('s1', ['a'])], [rejected('s1', 'a', { triggering_metric: 'trust_score' })]]
    const first = check(...logs, { attempts: 1 })
    expect(first.adjusted_weights.trust_weight).toBe(0.55)
    for (const attempts of [0, 1])
      expect(check(...logs, { attempts, logged: [first.entry] })).toEqual({ ...first, isNew: false })
  })

  const sets = ['s1', 's2', 's3'].map((id) => set(id, ['a']))
  const rejections = ['s1', 's2', 's3'].map((id) => rejected(id, 'a'))

  it.each([
    ['every set', (n) => sets.slice(0, n + 1), true],
    ['only the newest set', (n) => [sets[n]], true],
    ['every set, and keeps no log', (n) => sets.slice(0, n + 1), false],
  ])('stops falling back after max_attempts when the caller sends %s', (_caller, setsAt, keepsLog) => {
    const logged = []
    const outcomes = [0, 1, 2].map((n) => {
      const { entry, adjusted_weights } = check(setsAt(n), rejections, { attempts: 2, logged })
      if (keepsLog) logged.push(entry)
      return [entry.recommended_action, adjusted_weights !== null]
    })
    expect(outcomes).toEqual([
      ['trigger_fallback_procedure', true],
      ['trigger_fallback_procedure', true],
      ['operator_review_required', false],
    ])
  })

  it('spends no attempt on a set that had a good plan, or on a copy of the current set', () => {
    expect(check([sets[0], sets[1], sets[1]], [rejections[1]], { attempts: 1 }).entry.fallback_triggered).toBe(true)
  })
})

describe('adjusted weights', () => {
  it.each([
    [{ metric: 'trust_score' }, ['trust_weight']],
    [{ metric: 'trust.score', reason: 'emotion' }, ['trust_weight']],
    [{ metric: 'TrustScore' }, ['trust_weight']],
    [{ metric: 'emotion.valence' }, ['emotion_weight']],
    [{ metric: 'arousal' }, ['emotion_weight']],
    [{ metric: 'plan_complexity' }, ['complexity_weight']],
    [{ metric: 'invariants.min_trust' }, ['invariant_weight']],
    [{ metric: 'max_field_attempts' }, ['invariant_weight']],
    [{ reason: 'Low trust and negative valence' }, ['emotion_weight', 'trust_weight']],
    [{ metric: 'latency' }, []],
  ])('%j raises %j', (rejection, expected) => {
    expect(weightsThatRejected([{ planId: 'a', ...rejection }])).toEqual(expected)
  })

  const weights = (...values) => Object.fromEntries(values.map((value, n) => [WEIGHT_NAMES[n], value]))

  it.each([
    ['absent', undefined, weights(0.225, 0.55, 0.075, 0.15)],
    ['all zero', weights(0, 0, 0, 0), weights(0.225, 0.55, 0.075, 0.15)],
    ['percentages', weights(30, 40, 10, 20), weights(0.225, 0.55, 0.075, 0.15)],
    ['partial', weights(1.3), weights(0.4875, 0.4, 0.0375, 0.075)],
    ['zero for the metric', weights(1, 0, 0, 0), weights(0.75, 0.25, 0, 0)],
    ['huge', weights(1e308, 1e308, 0, 0), weights(0.375, 0.625, 0, 0)],
  ])('raises trust in weights that are %s', (_form, given, expected) => {
    expect(adjustWeights(given, ['trust_weight'])).toEqual(expected)
  })

  it('sum to 1, and each raised one gains while another has something to give', () => {
    const given = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 4, maxLength: 4 })
    const property = fc.property(given, fc.subarray([...WEIGHT_NAMES]), (values, raised) => {
      const total = values.reduce((a, b) => a + b)
      const adjusted = adjustWeights(weights(...values), raised)
      expect(Object.values(adjusted).reduce((a, b) => a + b)).toBeCloseTo(1, 12)
      for (const [n, name] of WEIGHT_NAMES.entries()) {
        expect(adjusted[name] > values[n] / total + 1e-5).toBe(raised.includes(name) && raised.length < 4)
      }
    })
    fc.assert(property, { seed: 52, numRuns: 300 })
  })
})

describe('the JSON Schema of the log', () => {
  const isValid = addFormats(new Ajv()).compile(escalationLogJsonSchema())
  const entries = [
    detect(['a'], [{ planId: 'a' }]),
    ...[0, 1].map((attempts) => check([set('s', ['a'])], [rejected('s', 'a')], { attempts }).entry),
  ]

  it('accepts real entries, and unknown fields', () => {
    expect(isValid([...entries, { ...entries[0], note: 1 }])).toBe(true)
  })

  it.each([
    { log_entry_id: 'x' },
    { loop_id: undefined },
    { rejected_plan_ids: [] },
    { recommended_action: 'ignore' },
    { timestamp: '2026-01-04T13:00:00+03:00' },
  ])('refuses an entry with %o', (fault) => {
    expect(isValid([{ ...entries[0], ...fault }])).toBe(false)
  })
})
