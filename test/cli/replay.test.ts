import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { listeningService, startServer } from '../client/servers.js'
import { dialogOn, scratchFolder } from '../support/service.js'

const KEY = 'an-admin-key-for-the-test'
const folder = scratchFolder()
const file = join(folder.path, 'settings.yaml')
let service

beforeAll(async () => {
  service = await listeningService({ adminKey: KEY })
  const call = (method, path, body) => service.call(method, path, body, { authorization: `Bearer ${KEY}` })
  for (const id of ['chat-1', 'chat-\u202e2']) {
    const dialog = dialogOn(call, { tenant: 'shop/1', id })
    await dialog.configure({ operator_mode: 'semi_auto' })
    const { plan_id } = await dialog.say({ is_new_client: true, is_new_dialog: id === 'chat-1' })
    await dialog.send('operator.approve', { plan_id, text: 'Hi\u009b2J' })
  }
})
afterAll(() => service.close().then(folder.remove))

function replay(settings, flags = [], env = { ADMIN_KEY: KEY }) {
  writeFileSync(file, settings)
  const args = ['replay', '--url', service.url, '--tenant', 'shop/1', '--settings', file, ...flags]
  return new Promise((resolve) => {
    execFile(process.execPath, ['dist/src/cli/main.js', ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

test('it shows progress, and groups the changes', async () => {
  const { code, stdout, stderr } = await replay('operator_mode: auto')
  expect([code, stderr]).toEqual([0, 'Replaying: 2 dialogs, 4 inputs, 2 changed\n'])
  expect(stdout).toContain(`Replayed 4 inputs in 2 dialogs: 2 plans would change.

    2  message: draft for approval → reply sent
       goals: greeting 1, inform 1
       such as: chat-1 #1, chat-\\u202e2 #1

Skipped 2 inputs`)
})

test.each([
  ['JSON', '{"operator_mode": "semi_auto"}'],
  ['UTF-16', Buffer.from('\ufeffoperator_mode: semi_auto\r\n', 'utf16le')],
  ['a file for serve', 'tenants:\n  other: {}\n  shop/1: {operator_mode: semi_auto}'],
])('the settings in force, as %s, change nothing', async (_form, settings) => {
  expect((await replay(settings, ['--key', KEY], {})).stdout).toContain('4 inputs in 2 dialogs: no plan would change')
})

test('with a baseline, it shows only what the file changes', async () => {
  expect((await replay('operator_mode: auto', ['--baseline', 'saved'])).stdout).toContain('2 plans would change')
  const { code, stderr } = await replay('{}', ['--baseline', 'missing.yaml'])
  expect([code, stderr]).toEqual([2, expect.stringContaining('missing.yaml')])
})

test('a change within a plan names the field', async () => {
  const { stdout } = await replay('{operator_mode: semi_auto, tone: formal}', ['--max-dialogs', '1'])
  expect(stdout).toContain('1  message: draft for approval as before, with a different tone\n')
  expect(stdout).toContain('There are more dialogs than --max-dialogs allows.')
})

test('JSON keeps the text, and holds no control code', async () => {
  const { stdout } = await replay('{operator_mode: semi_auto, tone: formal}', ['--json'])
  expect(stdout.trimEnd()).toMatch(/^[ -~]+$/)
  expect(JSON.parse(stdout).changes[1].after.approved_text).toBe('Hi\u009b2J')
})

test('a time with no dialogs says so', async () => {
  expect((await replay('{}', ['--since', '2999-01-01'])).stdout).toContain('No dialog was active')
})

test.each([
  ['operator_mode: semi', [], 'settings.yaml: operator_mode: must be'],
  ['"a\\e[2J\\nb": 1', [], 'settings.yaml: a\\u001b[2J\\u000ab: unknown key'],
  ['tone: [', [], 'settings.yaml:1: '],
  ['', [], 'settings.yaml: must hold settings'],
  ['tenants: {other: {}}', [], '"tenants" has no shop/1'],
  ['{}', ['--since', 'last week'], '--since: '],
  ['{}', ['--max-dialogs', '0'], '--max-dialogs: '],
  ['{}', ['--key', 'wrong'], 'needs a valid admin key'],
  ['{}', ['--key', 'ключ'], 'the key must be ASCII'],
  ['{}', ['--url', 'localhost:3000'], '--url must start with http://'],
])('%j with %j is one line of error', async (settings, flags, message) => {
  const { code, stdout, stderr } = await replay(settings, flags)
  expect([code, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(/^dialog-planner: .*\n$/)
  expect(stderr).toContain(message)
})

const lines = (text) => (response) => response.writeHead(200, { 'content-type': 'application/x-ndjson' }).end(text)

test.each([
  ['is not from dialog-planner', (response) => response.writeHead(502).end('<html>')],
  ['no report from http://127.0.0.1', (response) => response.destroy()],
  ['ended before the report', lines('{"rep')],
  ['It was interrupted.', lines('{"problem":{"status":503,"detail":"It was interrupted."}}\n')],
])('a failure of the service is exit code 1: %s', async (message, respond) => {
  const server = await startServer((_request, response) => respond(response))
  onTestFinished(server.close)
  expect(await replay('{}', ['--url', server.url])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
})
