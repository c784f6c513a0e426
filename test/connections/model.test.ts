// The model in the whole service, with a Telegram client at the other end.
import { readFileSync } from 'node:fs'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { ok, openTestService } from '../support/service.js'
import { ANSWERS, startModel } from './stand-ins/model.js'
import { startTelegram } from './stand-ins/telegram.js'

const CLIENT = 7001
const service = await openTestService()
afterAll(() => service.close())

async function openShop(settings, modelFields) {
  const [writer, bot] = [await startModel(), await startTelegram()]
  const dialog = await service.dialog(settings, { id: `tg:${CLIENT}` })
  const path = `${dialog.tenantPath}/connections`
  await ok(service.call('PUT', `${path}/writer`, { ...writer.config, ...modelFields }))
  await ok(service.call('PUT', `${path}/tg`, bot.config))
  onTestFinished(async () => {
    await service.call('DELETE', `${path}/tg`)
    writer.close()
    bot.close()
  })
  async function pass(seconds) {
    await service.pass(seconds)
    await service.settle()
  }
  async function say(text) {
    const message = bot.write(CLIENT, text)
    await service.poll()
    await service.settle()
    return message
  }
  const prompt = () => writer.calls.at(-1).body.messages.map(({ content }) => content)
  const status = async () => (await dialog.read('/connections/writer')).status
  return { writer, bot, dialog, path, pass, say, prompt, status, received: () => bot.textsTo(CLIENT) }
}

test('it remembers what was said, and knows no note or rejected draft', async () => {
  const { writer, dialog, say, pass, prompt, received } = await openShop({ operator_mode: 'semi_auto' })
  const decide = async (type, fields) => {
    await dialog.send(type, { plan_id: (await dialog.view()).pending.plan_id, ...fields })
    await pass(0)
  }
  writer.next({ reply: 'We fix scooters.' }, { reply: 'Only phones.' })
  await say('Scooters?')
  await decide('operator.reject', { reason: 'We never fix those', then: 'redraft' })
  expect(prompt()).toEqual([expect.stringContaining('We never fix those'), 'Scooters?'])
  await decide('operator.approve', { text: 'Only phones, sorry.' })
  await dialog.send('operator.note', { text: 'A time waster' })
  await say('And tablets?')
  expect(prompt().slice(1)).toEqual(['Scooters?', '{"reply":"Only phones, sorry."}', 'And tablets?'])
  expect(JSON.stringify(prompt())).not.toMatch(/time waster|We fix scooters/)
  expect(received()).toEqual(['Only phones, sorry.'])
})

test('a payment is thanked for, though the client wrote nothing', async () => {
  const { writer, dialog, say, pass, prompt, received } = await openShop()
  await say('Book it')
  const order = { payment_id: 'p1', amount: '45', currency: 'EUR' }
  await dialog.send('payment.requested', order)
  writer.next({ reply: 'Have you paid yet?' }, { reply: 'Thank you!' })
  await say('One moment')
  expect(prompt()[0]).toContain('A payment of 45 EUR has been requested')
  await dialog.send('payment.confirmed', order)
  await pass(0)
  expect(prompt()[0]).toContain('of 45 EUR has arrived')
  expect(received().at(-1)).toBe('Thank you!')
})

test('a question whose price waits for approval is left out of the next reply', async () => {
  const { writer, dialog, say, prompt, received } = await openShop({ approval: { required_for: { prices: true } } })
  writer.next({ reply: 'It is €129.' }, { reply: 'By the station.' })
  await say('How much?')
  await say('And where?')
  expect(prompt().at(-1)).toMatch(/^How much\?\n\[The staff will answer .*\]\n\nAnd where\?$/)
  expect([received(), (await dialog.view()).pending.draft]).toEqual([['By the station.'], 'It is €129.'])
})

test('a handover calls a person, and the client gets no reply', async () => {
  const { writer, dialog, say, received } = await openShop()
  writer.next({ reply: 'Goodbye', handover: 'Wants a refund' })
  await say('Money back!')
  expect((await dialog.view()).needs).toMatchObject([{ kind: 'answer', reason: expect.stringContaining('a refund') }])
  expect(received()).toEqual([])
})

test('the third try may still answer, after the pause that was asked for', async () => {
  const { writer, say, pass, status, received } = await openShop()
  writer.next(ANSWERS.rateLimited, ANSWERS.cut)
  await say('Hello')
  await pass(6)
  expect(writer.calls).toHaveLength(1)
  await pass(2)
  expect(await status()).toMatchObject({ ok: false, last_error: expect.stringContaining('cut off') })
  await pass(5)
  expect(received()).toEqual(['We fix phones.'])
  expect(await status()).toMatchObject({ ok: true })
})

test.each([
  ['cut', 'cut off'],
  ['empty', 'empty'],
  ['refused', 'refused to answer'],
])('three %s answers escalate with the cause', async (kind, cause) => {
  const { writer, dialog, say, pass, received } = await openShop()
  writer.write = () => ANSWERS[kind]
  await say('Hello')
  for (let round = 0; round < 4; round++) await pass(5)
  expect([writer.calls.length, received()]).toEqual([3, []])
  expect((await dialog.view()).needs).toMatchObject([{ kind: 'answer', reason: expect.stringContaining(cause) }])
})

test('a wrong key fails the test, escalates at once, and is shown nowhere', async () => {
  const { writer, dialog, path, say, status } = await openShop({}, { key: 'sk-mistyped' })
  const tested = await ok(service.call('POST', `${path}/writer/test`))
  expect(tested).toMatchObject({ ok: false, error: expect.stringContaining('refused the key') })
  await say('Hello')
  expect(writer.calls).toHaveLength(2)
  expect((await dialog.view()).needs).toMatchObject([{ reason: expect.stringContaining('refused the key') }])
  expect(JSON.stringify([tested, await status(), await dialog.history()])).not.toContain('mistyped')
})

test('agents take their turns by handoff_to and done', async () => {
  const { writer, dialog, say, prompt, received } = await openShop()
  const planPath = `${dialog.tenantPath}/action-plans/desk`
  const { version } = await ok(service.call('PUT', planPath, readFileSync('examples/action-plans/repair-desk.yaml')))
  await ok(service.call('POST', `${planPath}/events`, { type: 'review', version, message: 'approve' }))
  await dialog.configure({ action_plan: 'desk' })
  writer.next({ handoff_to: 'ScreenExpert' }, { reply: 'It needs a new screen.', done: true }, { reply: 'One hour.' })
  await say('My screen is cracked')
  expect(received()).toEqual(['It needs a new screen.', 'One hour.'])
  expect(prompt()[0]).toContain('You are the agent Estimator')
})
