import { afterAll, beforeAll, expect, test } from 'vitest'
import { dialogOn, ok, openTestService } from '../support/service.js'

const adminKey = 'an-admin-key-for-this-test'
const bearer = (key) => ({ authorization: `Bearer ${key}` })
let service
let asOperator
let asPipeline

beforeAll(async () => {
  service = await openTestService(undefined, { adminKey })
  const keyFor = async (name, role) =>
    bearer((await service.call('POST', '/v1/keys', { name, role }, bearer(adminKey))).body.key)
  asOperator = await keyFor('operator-1', 'operator')
  asPipeline = await keyFor('collector', 'pipeline')
})
afterAll(() => service.close())

async function newDialog() {
  const dialog = dialogOn((method, path, body, headers = asPipeline) => service.call(method, path, body, headers))
  return { dialog, plan: await dialog.say() }
}

test('a pipeline reports a voice note, which silences the bot', async () => {
  const { dialog, plan } = await newDialog()
  const media = { type: 'voice', url: 'https://files.example/1.ogg' }
  const answer = await dialog.send('operator.reply', { already_sent: 'true', media, operator_id: 7 })
  expect(answer).toMatchObject({ plan: null, dialog: { assignee: '7' } })
  expect(await dialog.maySend(plan)).toBe(false)
  expect((await dialog.history()).at(-1)).toMatchObject({ actor: '7', input: { media } })
})

test('a report in a dialog that an operator has counts as the answer, and leaves it with them', async () => {
  const { dialog } = await newDialog()
  await ok(dialog.attempt('operator.takeover', {}, asOperator))
  const { dialog: view } = await dialog.send('operator.reply', { already_sent: true, text: 'On my way' })
  expect(view).toMatchObject({
    assignee: 'operator-1',
    state: { open: { operator: { escalation: { claimed: 'answered' } } } },
  })
  expect((await dialog.history()).at(-1).actor).toBe('collector')
})

test('a pipeline may not send a reply, and an operator may not report under another name', async () => {
  const { dialog } = await newDialog()
  for (const already_sent of [undefined, false, 'false'])
    expect((await dialog.attempt('operator.reply', { text: 'Hello', already_sent })).body.code).toBe('wrong_role')
  const report = { already_sent: true, text: 'Hello', operator_id: 'operator-2' }
  expect((await ok(dialog.attempt('operator.reply', report, asOperator))).dialog.assignee).toBe('operator-1')
})

test.each([undefined, null, '', ' '])('a reply to send needs more than the text %j', async (text) => {
  const { dialog } = await newDialog()
  expect((await dialog.attempt('operator.reply', { text }, asOperator)).body.errors).toEqual([
    { path: 'text', message: 'must not be empty', code: 'invalid', params: {} },
  ])
})

test('when staff write first, the bot does not answer over them', async () => {
  const dialog = dialogOn((method, path, body, headers = asPipeline) => service.call(method, path, body, headers))
  expect((await dialog.attempt('operator.reply', { text: 'It is ready' }, asOperator)).status).toBe(404)
  await dialog.send('operator.reply', { already_sent: true, text: 'It is ready' })
  expect(await dialog.say()).toMatchObject({ should_respond: false, wait_for_event: 'operator_response' })
})
