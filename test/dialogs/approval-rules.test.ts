import { describe, expect, test } from 'vitest'
import { firstContained, firstPhrase, hasPrice } from '../../machines/text-match.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { asking, gist, responding, typesOf, withActions } from '../support/plans.js'

const requiring = (required_for, more) => new MemoryDialog({ approval: { required_for, ...more } })
const OFFER = responding('send_promo', {}, { actions: ['send_template'] })
const DRAFT = 'reply inform [notify:draft] operator_approval'
const ready = (dialog, plan, text) => dialog.attempt('reply.ready', { plan_id: plan.plan_id, text })

test.each([
  '€129',
  '€ 9',
  '9€',
  '$5',
  '4 500 руб.',
  '90 euros',
  '90 EURO',
  '45,50 EUR',
  '20 CZK',
  'USD 20',
  '50р',
  '50 ₽',
  '5 тыс.',
  '3k',
  'OK, 3000 for you',
  '1 500',
  '**45** dollars',
  'ninety euros',
  'пятьдесят рублей',
  '１２９',
  '45\u00a0грн',
  '15 у.е.',
  'It is 49.99',
  'Total: 89,90',
  '45 US dollars',
  '90 Swiss francs',
  '50 бел. руб.',
  '50 белорусских рублей',
  'рублей 50',
  'тысяча рублей',
  'полторы тысячи',
  'a thousand dollars',
  'Eur 45',
  'USD: 45',
  '45 (EUR)',
  '<b>45</b> €',
  '45&nbsp;€',
  '`45` €',
  '$.99',
  '5 т.р.',
  '1,5 млн',
])('"%s" is a price', (text) => expect(hasPrice(text)).toBe(true))

test.each([
  'By the station.',
  'Open from 9 to 18',
  'At 10:30',
  'Step 1: try again',
  '2 раза в день',
  '5 km away',
  'We take euros',
  '12 рабочих дней',
  'At 10.30 am',
  'On 12.05.26',
  'iPhone 13 Pro, iOS 17.4',
  'Galaxy S23',
  'Sizes 38,40,42',
  '2 Swiss watches',
  '<b>5</b> days',
])('"%s" is none', (text) => expect(hasPrice(text)).toBe(false))

test('words match anywhere, and phrases as whole words, both in any letter case', () => {
  expect(firstContained('Дадим СКИДКУ', ['refund', 'скидк'])).toBe('скидк')
  expect(firstContained('a.b', ['a*b', '('])).toBeUndefined()
  const phrases = ['живой человек', 'operator', 'позовёте', '🆘', '人工']
  const found = [
    'ЖИВОЙ,  человек!',
    'an Operator?',
    'позовете',
    'help🆘',
    '转人工吧',
    'cooperator',
    'operators',
    'живой',
  ]
  expect(found.map((text) => firstPhrase(text, phrases))).toEqual([...phrases, undefined, undefined, undefined])
})

describe('a rule requires approval', () => {
  test.each([
    [{ goals: ['inform'] }, {}, 'goal_needs_approval'],
    [{ prices: true }, responding('send_promo'), 'price_needs_approval'],
    [{ stages: ['Pre-Payment'] }, { funnel: { current_stage: 'pre_payment' } }, 'stage_needs_approval'],
  ])('of %j, under an override too, and no timeout gives it', (rules, message, code) => {
    const dialog = requiring(rules, { on_timeout: 'approve' })
    dialog.send('mode.set', { mode: 'auto' })
    const draft = dialog.say(message)
    expect([gist(draft), draft.reason_code, draft.operator_mode]).toEqual([DRAFT, code, 'semi_auto'])
    expect(dialog.pass(300).map(({ plan }) => plan.reason_code)).toEqual(['draft_overdue'])
  })

  test('in the last stage that a message named', () => {
    const dialog = requiring({ stages: ['pay'] })
    dialog.say(responding('skip', {}, { current_stage: 'pay' }))
    expect(gist(dialog.say())).toBe(DRAFT)
  })

  test('while later replies go out, none of which closes the dialog under it', () => {
    const dialog = requiring({ prices: true })
    const { plan_id } = dialog.say(OFFER)
    expect(gist(dialog.say(withActions('close_dialog')))).toBe('reply inform [] operator_approval')
    expect(dialog.view.pending).toMatchObject({ plan_id, answers: { seq: 1 }, reason_code: 'price_needs_approval' })
    expect(gist(dialog.decide('operator.approve'))).toBe('reply inform [send_template]')
  })

  test("of the bot's words, which become the draft with the reply's actions", () => {
    const dialog = requiring({ words: ['discount'] })
    const plan = dialog.say(withActions('send_file', 'call_http', 'close_dialog'))
    const { clearance, plan: draft } = ready(dialog, plan, 'A DISCOUNT for you')
    expect([clearance, gist(draft), dialog.maySend(plan)]).toEqual([undefined, DRAFT, false])
    expect(ready(dialog, plan, 'Other words')).toMatchObject({ status: 'duplicate', clearance: undefined })
    const approved = dialog.decide('operator.approve')
    expect(typesOf(approved.actions_to_execute)).toEqual(['send_file', 'close_dialog'])
    expect(ready(dialog, approved).clearance.text).toBe('A DISCOUNT for you')
  })

  test('of words that come while a draft is pending, and a draft with no text answers both', () => {
    const dialog = requiring({ prices: true })
    dialog.say({ text: 'How much?', ...OFFER })
    const second = dialog.say({ text: 'And a case?' })
    dialog.say({ text: 'Where are you?' })
    const { plan } = ready(dialog, second, '15 euros')
    expect(plan.also_answers.map(({ text }) => text)).toEqual(['How much?', 'And a case?'])
    expect([dialog.view.pending.draft, typesOf(dialog.view.pending.held_actions)]).toEqual([null, ['send_template']])
  })

  test("of a draft's words in semi_auto, so that no timeout sends them", () => {
    const dialog = new MemoryDialog({
      operator_mode: 'semi_auto',
      approval: { on_timeout: 'approve', required_for: { prices: true } },
    })
    ready(dialog, dialog.say(), 'It is 3000')
    expect(dialog.pass(300)[0].plan.should_respond).toBe(false)
  })
})

describe('a waiver', () => {
  const waiving = (spot_check_share, required_for) => ({
    operator_mode: 'semi_auto',
    approval: { required_for, waived_for: { goals: ['ask_field'], spot_check_share } },
  })

  test.each([
    ['a VIP', (dialog) => dialog.send('vip.set', { is_vip: true })],
    ['manual mode', (dialog) => dialog.send('mode.set', { mode: 'manual' })],
    ['its withdrawal', (dialog) => dialog.configure({ operator_mode: 'semi_auto' })],
    ['a rule', (dialog) => dialog.configure(waiving(0, { goals: ['ask_field'] }))],
  ])('ends with %s, for a plan that is under way too', (_name, change) => {
    const dialog = new MemoryDialog(waiving(0))
    const plan = dialog.say(asking('phone'))
    expect([plan.operator_mode, dialog.maySend(plan)]).toEqual(['auto', true])
    change(dialog)
    expect([dialog.maySend(plan), dialog.maySend(dialog.say(asking('name')))]).toEqual([false, false])
  })

  test('does not pass a pending draft', () => {
    const dialog = new MemoryDialog(waiving(0))
    dialog.say()
    expect(dialog.say(asking('phone')).wait_for_event).toBe('operator_approval')
  })

  test('leaves its share to spot checks, which the stats can tell', () => {
    const dialog = new MemoryDialog(waiving(0.25))
    for (let count = 0; count < 400; count++)
      if (dialog.say(asking('phone')).reason_code === 'spot_check') dialog.decide('operator.approve')
    const checks = dialog.history.filter(({ measures }) => measures.draft?.isSpotCheck).length
    expect(checks).toBeGreaterThan(75)
    expect(checks).toBeLessThan(125)
  })
})

test.each(['reply', 'takeover', 'close'])('a draft that ends by operator.%s counts as rejected', (what) => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
  dialog.say()
  dialog.send(`operator.${what}`, { text: 'Mine' })
  expect(dialog.last.measures.draft).toMatchObject({ goal: 'inform', outcome: 'rejected' })
})
