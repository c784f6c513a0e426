import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { callerOf, ok, scratchFolder } from '../support/service.js'

const COMMAND = ['dist/src/cli/main.js', 'demo', '--port', '0']
const temporary = scratchFolder()
let child
let output = ''
let call

const read = (path) => ok(call('GET', path))
const printed = (text) => vi.waitFor(() => expect(output).toContain(text), { timeout: 100_000, interval: 100 })

beforeAll(async () => {
  // Each of these would stop a start that read it.
  const env = { TMPDIR: temporary.path, DATABASE_URL: 'not a URL', EXECUTOR_URL: 'not a URL', ADMIN_KEY: 'short' }
  child = spawn(process.execPath, COMMAND, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text
  })
  await printed('Ctrl+C')
  call = callerOf(fetch, `${/http\S+/.exec(output)[0]}/v1/tenants/repair-shop`)
})
afterAll(() => {
  child.kill('SIGKILL')
  temporary.remove()
})

test('every kind of wait is in the inbox, and drafts have text and hours to go', async () => {
  expect((await read('/inbox')).counts).toEqual({
    operator_approval: 3,
    operator_response: 3,
    unanswered: 1,
    payment_confirmation: 1,
    external_callback: 1,
  })
  const escalated = (await read('/dialogs?waiting_for=operator_response')).items
  expect(new Set(escalated.map(({ assignee }) => assignee))).toEqual(new Set([null, 'operator-2']))
  for (const { pending } of (await read('/dialogs?waiting_for=operator_approval')).items) {
    expect(pending.draft).toBeTruthy()
    expect(Date.parse(pending.deadline) - Date.now()).toBeGreaterThan(7 * 3_600_000)
  }
  expect((await read('/escalations')).items.length).toBeGreaterThan(2)
  expect((await read('/action-plans')).items).toMatchObject([{ name: 'repair-desk', status: 'awaiting_approval' }])
})

test('the week shows goals that operators never change and one that they often do', async () => {
  const byGoal = Object.fromEntries((await read('/stats')).drafts.map((row) => [row.goal, row]))
  expect(byGoal.greeting).toMatchObject({ edited: 0, rejected: 0 })
  expect(byGoal.greeting.approved).toBeGreaterThan(20)
  expect(byGoal.inform.edited).toBeGreaterThan(byGoal.inform.approved / 2)
})

test('a replay changes nothing under the same settings, and much under auto', async () => {
  const settings = await read('/settings')
  const same = await ok(call('POST', '/replay', { settings }))
  expect(same).toMatchObject({ changed: 0, skipped: 0 })
  expect(same.inputs).toBeGreaterThan(300)
  const auto = await ok(call('POST', '/replay', { settings: { ...settings, operator_mode: 'auto' } }))
  expect(auto.changed).toBeGreaterThan(100)
})

test('an approved draft goes out with its held action, and no reply of the past did', async () => {
  expect(output).not.toContain('reply sent')
  const { pending } = await read('/dialogs/tg-48213')
  await ok(call('POST', '/dialogs/tg-48213/events', { type: 'operator.approve', plan_id: pending.plan_id }))
  await printed(`[tg-48213] reply sent: ${pending.draft}\n[tg-48213] action: send_template`)
})

test('the dead delivery goes out on a retry', async () => {
  const { items } = await read('/deliveries')
  expect(items).toMatchObject([{ status: 'dead' }])
  await ok(call('POST', `/deliveries/${items[0].plan_id}/retry`))
  await printed(`[${items[0].dialog_id}] reply sent:`)
})

test('Ctrl+C removes the data', async () => {
  expect(readdirSync(temporary.path)).toHaveLength(1)
  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([0, null])
  expect(readdirSync(temporary.path)).toEqual([])
})

test('so does Ctrl+C during the start', async () => {
  const early = spawn(process.execPath, COMMAND, { env: { TMPDIR: temporary.path } })
  await once(early.stdout, 'data')
  early.kill('SIGINT')
  await once(early, 'exit')
  expect(readdirSync(temporary.path)).toEqual([])
})

test('it listens only on loopback', () => {
  const { status, stderr } = spawnSync(process.execPath, [...COMMAND, '--host', '0.0.0.0'], { encoding: 'utf8' })
  expect([status, stderr]).toEqual([2, 'dialog-planner: --host must be a loopback address, as the demo has no keys\n'])
})
