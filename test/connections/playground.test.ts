import { afterAll, beforeAll, expect, test } from 'vitest'
import { documentOf } from '../action-plans/documents.js'
import { approveTeam } from '../support/action-plans.js'
import { ok, openTestService, SECRET, startExecutor } from '../support/service.js'
import { CLIENT, openShop, started } from './shop.js'
import { ANSWERS } from './stand-ins/model.js'
import { startStripe } from './stand-ins/stripe.js'

let service
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())

const say = (text, fields) => ({ message: { text, ...fields } })
const post = ({ tenantPath }, body) => service.call('POST', `${tenantPath}/playground`, body)

async function play(dialog, steps) {
  const answer = await ok(post(dialog, { steps }))
  const again = steps.map((step, at) => ({ ...step, written: answer.steps[at]?.written }))
  return answer.is_writing ? play(dialog, again) : answer
}

const outline = (entries) => entries.map(({ type, rules, plan }) => [type, rules, plan?.reason_code])
const heard = ({ transcript }) => transcript.filter(({ status }) => status === 'sent').map(({ text }) => text)

/** Tries the steps, then has a client on Telegram take them, with the same answers from the model. */
async function compare(shop, steps, answers) {
  const { dialog, model, bot } = shop
  model.next(...answers)
  const tried = await play(dialog, steps)
  const prompts = model.calls.splice(0).map(({ body }) => body)
  expect(bot.textsTo(CLIENT)).toEqual([])
  expect((await dialog.read('/dialogs')).items).toEqual([])

  model.next(...answers)
  for (const { message, event, wait_seconds: seconds } of steps) {
    if (message?.funnel) await dialog.say(message)
    else if (message) await shop.ask(message.text)
    if (event) await dialog.send(event.type, { plan_id: (await dialog.view()).pending?.plan_id, ...event })
    await shop.after(seconds ?? 0)
  }
  expect(prompts).toHaveLength(answers.length)
  expect(prompts).toEqual(model.calls.map(({ body }) => body))
  expect(outline(tried.entries)).toEqual(outline(await dialog.history()))
  expect(heard(tried)).toEqual(shop.received())
  return tried
}

test('a tried chat has the prompts, plans and words of a real one', async () => {
  const shop = await openShop(service, {
    operator_mode: 'auto',
    bot: { knowledge: 'A screen costs 45 EUR.' },
    approval: { required_for: { words: ['refund'] } },
    follow_ups: { after_seconds: [3600] },
    notices: { handover: 'A colleague will answer.' },
  })
  const funnel = { response: { type: 'ask_field', field: 'device.model' } }
  const approve = { event: { type: 'operator.approve' } }
  const tried = await compare(
    shop,
    [
      say('Hello'),
      say('It broke', { funnel }),
      { wait_seconds: 3600 },
      say('My money back?'),
      approve,
      say('A person!'),
      say('Anyone?'),
    ],
    [
      { reply: 'Hi' },
      { reply: 'What is broken?' },
      { reply: 'Still there?' },
      { reply: 'We refund it.' },
      { handover: 'Asked' },
    ],
  )
  expect(heard(tried)).toEqual(['Hi', 'What is broken?', 'Still there?', 'We refund it.', 'A colleague will answer.'])
})

test('agents pass the turn as in a real chat', async () => {
  const shop = await openShop(service)
  await approveTeam(service.call, shop.dialog, documentOf({ pattern: 'Organic', agents: ['Desk', 'Repairs'] }))
  await shop.dialog.configure({ operator_mode: 'auto', action_plan: 'team' })
  const tried = await compare(
    shop,
    [say('Hello'), say('Thanks')],
    [{ reply: 'Over to repairs.', handoff_to: 'Repairs' }, { reply: 'Repairs here.' }, { reply: 'Bye', done: true }],
  )
  expect(tried.entries.map(({ type }) => type)).toContain('agent.done')
})

test('a payment and an action reach no provider and no executor', async () => {
  const { dialog, model, connect } = await openShop(service, {
    operator_mode: 'auto',
    templates: { prices: 'From 20' },
  })
  const [stripe, executor] = await Promise.all([started(startStripe()), started(startExecutor())])
  await connect('pay', stripe.config)
  await connect('own', { type: 'executor', url: executor.url, secret: SECRET })
  model.next({ reply: 'That is 45.', payment: { amount: '45', currency: 'EUR', description: 'Screen' } })
  const actions = [{ type: 'call_http' }, { type: 'send_template', template_id: 'prices' }]
  const tried = await play(dialog, [
    say('I will pay', { funnel: { actions } }),
    { event: { type: 'operator.approve' } },
  ])
  await service.settle()
  expect(heard(tried)).toEqual(['That is 45.', expect.stringContaining('https://payment.invalid/')])
  expect(tried.also_sent.map(({ text }) => text)).toEqual(['From 20'])
  expect(tried.dialog.payment).toMatchObject({ amount: '45', currency: 'EUR' })
  expect([stripe.sessions, executor.attempts]).toEqual([[], []])
})

test('a failing model calls a person, and leaves the connection’s health alone', async () => {
  const { dialog, model, status } = await openShop(service, { operator_mode: 'auto' })
  const before = await status('writer')
  model.next(ANSWERS.rateLimited)
  const tried = await play(dialog, [say('Hello')])
  expect(tried.dialog.needs).toMatchObject([{ kind: 'answer', reason: expect.stringContaining('Slow down') }])
  expect(heard(tried)).toEqual([])
  expect(await status('writer')).toEqual(before)
})

test('a repeat is a duplicate, an event out of place is refused, and bad input is named', async () => {
  const dialog = await service.dialog({ operator_mode: 'auto' })
  const [first, edit] = ['Hi', 'Hi there'].map((text) => say(text, { message_id: 1 }))
  const tried = await play(dialog, [first, first, edit, { event: { type: 'operator.approve' } }])
  expect(tried.steps.map(({ status }) => status)).toEqual(['applied', 'duplicate', 'applied', 'refused'])
  expect(tried.entries[1].edit_of).toBe(1)
  for (const [steps, path] of [
    [[first, say('Hi', { operator_mode: 'fast' })], 'steps.1.message.operator_mode'],
    [[{ event: { type: 'dance' } }], 'steps.0.event.type'],
    [[{ ...first, wait_seconds: 1 }], 'steps.0'],
    [Array(101).fill(first), 'steps'],
  ])
    expect((await post(dialog, { steps })).body).toMatchObject({ status: 422, errors: [{ path }] })
})

test('short steps cannot make an answer of any size', async () => {
  const actions = [{ type: 'call_http', note: 'x'.repeat(60_000) }]
  const dialog = await service.dialog({ stages: { quote: { on_enter_actions: actions } } })
  const steps = Array(100).fill(say('Hi', { funnel: { current_stage: 'quote', changed: true } }))
  expect((await post(dialog, { steps })).body).toMatchObject({ code: 'too_long', errors: [{ path: 'steps' }] })
})
