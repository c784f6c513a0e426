import fc from 'fast-check'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { because, REASONS } from '../../machines/reasons.js'
import { createTeam } from '../../src/action-plans/compile.js'
import { fieldErrors } from '../../src/contract/problem.js'
import { settingsSchema } from '../../src/contract/settings.js'
import { checked } from '../action-plans/documents.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { responding } from '../support/plans.js'
import { namedPlanId, randomMove, randomSettings, TEAM_DOCUMENT } from '../support/random-dialogs.js'

vi.stubGlobal('navigator', { language: 'ru-RU' })
const { describeEscalation } = await import('../../src/console/words/escalations.js')
const { describeFieldError } = await import('../../src/console/words/field-errors.js')
const { language } = await import('../../src/console/words/language.js')
const { describeReason, REASONS_IN_RUSSIAN } = await import('../../src/console/words/reasons.js')
const { RULES } = await import('../../src/console/words/rules.js')
const { describeField, describeGoal, EVENTS } = await import('../../src/console/words/vocabulary.js')

const TEAM = createTeam('team', 1, checked(TEAM_DOCUMENT).action_plan)
const CYRILLIC = /\p{Script=Cyrillic}/u
const isInBoth = (phrase) => /[a-z]/.test(phrase?.[0] ?? '') && CYRILLIC.test(phrase[1])
const placesIn = (sentence) => sentence.match(/\{\w+\}/g)?.sort() ?? []

beforeEach(() => language.set('ru'))

function historyOf([settings, hasTeam, moves]) {
  const dialog = new MemoryDialog(settings, hasTeam ? TEAM : null)
  for (const move of moves) {
    if (move.say) dialog.say(move.say)
    else if (move.wait) dialog.pass(move.wait)
    else {
      const planIds = dialog.history.flatMap(({ plan }) => plan?.plan_id ?? [])
      dialog.attempt(move.type, { plan_id: namedPlanId(move, planIds, dialog.view), ...move.fields })
    }
  }
  return dialog.history
}

describe('in random dialogs', () => {
  const story = fc.tuple(randomSettings, fc.boolean(), fc.array(randomMove, { maxLength: 60, size: 'max' }))
  const entries = fc.sample(story, { seed: 3, numRuns: 200 }).flatMap(historyOf)
  const plans = entries.flatMap(({ plan }) => plan ?? [])

  it('every rule and every kind of entry has words in both languages', () => {
    const rules = [...new Set(entries.flatMap((entry) => entry.rules))]
    const types = [...new Set(entries.map((entry) => entry.type))]
    expect(rules.length).toBeGreaterThan(50)
    expect(types.length).toBeGreaterThan(20)
    expect(rules.filter((rule) => !isInBoth(RULES[rule]))).toEqual([])
    expect(types.filter((type) => !isInBoth(EVENTS[type]))).toEqual([])
  })

  it('every reason is said in Russian with its parameters, and in English as the service says it', () => {
    expect(new Set(plans.map((plan) => plan.reason_code)).size).toBeGreaterThan(30)
    const namesCodes = ({ reason_params: params }) => ['check', 'checks', 'goal'].some((name) => name in params)
    for (const plan of plans) {
      const shown = describeReason(plan)
      expect(shown).toMatch(CYRILLIC)
      if (namesCodes(plan)) expect(shown).not.toMatch(/[a-z]/)
      else
        for (const [name, value] of Object.entries(plan.reason_params))
          expect(shown).toContain(name === 'field' ? describeField(value) : String(value))
    }
    language.set('en')
    for (const plan of plans) if (!namesCodes(plan)) expect(describeReason(plan)).toBe(plan.reason)
  })

  it('every entry of the escalation log names the checks that failed, and no others', () => {
    const logged = entries.filter((entry) => entry.escalation)
    expect(logged.length).toBeGreaterThan(20)
    for (const { escalation, governance } of logged) {
      const named = [...describeEscalation(escalation).matchAll(/«(.+?)»/g)].map(([, words]) => words)
      expect(new Set(named)).toEqual(new Set(governance.rejections.map(({ metric }) => RULES[metric][1])))
    }
  })
})

describe('a reason', () => {
  it.each(Object.keys(REASONS))('%s has the same parameters in both languages', (code) => {
    expect(placesIn(REASONS_IN_RUSSIAN[code])).toEqual(placesIn(REASONS[code]))
  })

  it('gives checks in words', () => {
    const reason = because('all_rejected', { checks: 'emotion.valence, trust.score' })
    expect(describeReason(reason)).toBe('Проверки отклонили все планы: «Клиент очень недоволен», «Данные ненадёжны»')
    language.set('en')
    expect(describeReason(reason)).toBe(
      'Governance rejected every plan: “The client is very unhappy”, “The details are uncertain”',
    )
  })

  it('writes an amount as a price', () => {
    const reason = because('payment_mismatch', { paid: '45.5 EUR', requested: '45.125 KWD' })
    expect(describeReason(reason)).toBe('Клиент заплатил 45.50 EUR, а запрошено 45.125 KWD')
  })

  it('gives a goal in words', () => {
    const reason = because('goal_needs_approval', { goal: 'closing' })
    expect(describeReason(reason)).toBe('По правилу цель «Завершить разговор» требует одобрения')
    language.set('en')
    expect(describeReason(reason)).toBe('A rule requires approval for the goal “Wrap up”')
  })

  it("keeps a user's text, even if it reads as a check, a place or a reason", () => {
    const cause = '$& {cause} emotion.valence The payment failed'
    expect(describeReason(because('escalation_requested', { cause }))).toBe(`Запрошен оператор: ${cause}`)
  })

  it.each(['from_a_later_release', 'constructor'])('with the code %s is shown as it is', (code) => {
    expect(describeReason({ reason: 'Something new', reason_code: code, reason_params: {} })).toBe('Something new')
  })
})

it('an entry of the escalation log is built from its count and its fallback', () => {
  const dialog = new MemoryDialog({ governance: { enabled: true }, fallback: { enabled: true } })
  dialog.say({ ...responding('present_and_confirm'), context: { emotion: { valence: -0.9 } } })
  const entry = { ...dialog.last.escalation, governance_summary: { total_plans_rejected: 1 } }
  expect(describeEscalation(entry)).toMatch(
    /^Единственный вариант отклонён: «Клиент очень недоволен».*\. Запасной ответ/,
  )
  expect(describeEscalation({ ...entry, dialog_id: null, governance_summary: { total_plans_rejected: 3 } })).toBe(
    'Отклонены все варианты (3). Агенту предложено составить планы заново.',
  )
})

it.each([
  ['device.model', 'Ask for the device model', 'Спросить модель устройства'],
  ['client_phone', 'Ask for the phone number', 'Спросить номер телефона'],
  ['order.serialNumber', 'Ask for “order serial number”', 'Спросить «order serial number»'],
])('a goal names the field %s in words', (field, english, russian) => {
  const goal = { type: 'ask_field', field_to_ask: field }
  expect(describeGoal(goal)).toBe(russian)
  language.set('en')
  expect(describeGoal(goal)).toBe(english)
})

describe('an error in the settings', () => {
  const forbidding = (actions) => ({ governance: { invariants: { forbidden_actions: actions } } })

  it.each([
    [{ approval: { timeout_seconds: 'soon' } }, 'wrong_type', 'нужно число'],
    [{ approval: { max_redrafts: 1.5 } }, 'wrong_type', 'нужно целое число'],
    [{ graph_enabled: 'perhaps' }, 'wrong_type', 'нужно true или false'],
    [{ prompts: [] }, 'wrong_type', 'нужен объект'],
    [{ approval: { timeout_seconds: 0 } }, 'not_above', 'нужно больше 0'],
    [{ approval: { max_redrafts: -1 } }, 'too_small', 'нужно не меньше 0'],
    [{ approval: { max_redrafts: 101 } }, 'too_big', 'нужно не больше 100'],
    [forbidding(Array(1001).fill('a')), 'too_many_items', 'элементов должно быть не больше 1000'],
    [{ operator_mode: 'semi' }, 'not_one_of', 'нужно одно из значений: auto, semi_auto, manual'],
    [{ action_plan: 'a\nb' }, 'not_an_id', 'нужен идентификатор'],
    [{ prompts: { 'a\nb': 'c' } }, 'not_an_id', 'нужен идентификатор'],
    [{ pricing_action: 5 }, 'not_an_action', 'нужно действие: имя, объект с type'],
    [{ '{key}': 1 }, 'unknown_key', 'неизвестный ключ «{key}»'],
    [{ prompts: '{"__proto__": "a"}' }, 'reserved_key', 'такое имя'],
    [{ action_kinds: { a: 'internal', A: 'internal' } }, 'repeated_key', 'указано дважды'],
    [forbidding(['notify_operator']), 'notification_forbidden', 'запретить нельзя'],
    [{ action_kinds: { notify_operator: 'client_facing' } }, 'notification_not_internal', 'остаться внутренним'],
    [{ hours: { time_zone: 'Mars/Base', weekly: { mon: '9-18' } } }, 'unknown_time_zone', 'часового пояса'],
    [{ hours: { time_zone: 'UTC', weekly: { mon: '9-6' } } }, 'ambiguous_time_range', 'можно понять двояко'],
  ])('has a code, and words in both languages (%#)', (settings, code, russian) => {
    const [error] = fieldErrors(settingsSchema.safeParse(settings).error)
    expect([error.code, describeFieldError(error)]).toEqual([code, expect.stringContaining(russian)])
    language.set('en')
    expect(describeFieldError(error)).toBe(error.message)
  })

  it.each(['invalid', 'from_a_later_release', undefined])('with the code %s is shown as it is', (code) => {
    expect(describeFieldError({ path: 'a', message: 'must be a number', code, params: {} })).toBe('must be a number')
  })
})
