import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { button, describeInBrowser, shows } from '../support/browser.js'
import { callerOf, ok, scratchFolder, startExecutor } from '../support/service.js'

const COMMAND = ['dist/src/cli/main.js', 'demo', '--port', '0']
const temporary = scratchFolder()
let child
let output = ''
let call
let chatUrl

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
  chatUrl = /as a client at (http[^\s,]+)/.exec(output)[1]
})
afterAll(() => {
  child.kill('SIGKILL')
  temporary.remove()
})

test('every kind of wait is in the inbox, and drafts have text and hours to go', async () => {
  expect((await read('/inbox')).counts).toEqual({
    operator_approval: 5,
    operator_response: 4,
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

test('every kind of need has a dialog', async () => {
  expect((await read('/inbox')).needs).toEqual({ any: 10, approval: 5, answer: 3, notice: 1, delivery: 1 })
})

test('every client has a name, a channel and a fictitious phone or email, and is found by them', async () => {
  const { items } = await read('/dialogs?order=recent')
  expect(items.length).toBeGreaterThan(50)
  for (const { client, channel } of items) {
    expect(client.name).toMatch(/^Demo Client \d+$/)
    if (channel === 'web') expect(client.email).toMatch(/@example\.com$/)
    else expect(client.phone).toMatch(/^\+1 202 555 01\d\d$/)
  }
  const { client } = await read('/dialogs/tg-48213')
  const found = async () => (await read(`/dialogs?q=${encodeURIComponent(client.phone)}`)).items
  await vi.waitFor(async () => expect(await found()).toMatchObject([{ dialog_id: 'tg-48213' }]), { timeout: 10_000 })
  expect((await read('/templates')).templates).toHaveProperty('price_list')
})

test('every reply has its words, and is sent unless its story says otherwise', async () => {
  const unsent = {}
  for (const { dialog_id: id } of (await read('/dialogs?order=recent')).items) {
    for (const { text, status } of (await read(`/dialogs/${id}/transcript`)).items.filter((item) => item.status)) {
      expect(text).toBeTruthy()
      if (status !== 'sent') unsent[id] = status
    }
  }
  expect(unsent).toEqual({
    'web-48251': 'not_sent',
    'web-48278': 'not_sent',
    'tg-48335': 'queued',
    'wa-48352': 'failed',
  })
  expect((await read('/dialogs/wa-48266/transcript')).items.map(({ from }) => from)).toEqual([
    'client',
    'operator',
    'note',
  ])
})

test.each([
  ['tg-48213', 'caption', 'image/svg+xml', '<svg'],
  ['tg-48305', 'transcription', 'audio/wav', 'RIFF'],
])('%s has an attachment with a %s, served from loopback', async (id, words, type, start) => {
  const [attachment] = (await read(`/dialogs/${id}/transcript`)).items[0].media
  expect(attachment[words]).toBeTruthy()
  expect(new URL(attachment.url).hostname).toBe('127.0.0.1')
  const response = await fetch(attachment.url)
  expect([response.headers.get('content-type'), (await response.text()).slice(0, 4)]).toEqual([type, start])
})

test('a price waits for approval in a dialog that the bot has alone, and a later question is answered', async () => {
  expect(await read('/dialogs/web-48251')).toMatchObject({
    operator_mode: 'auto',
    pending: { draft: 'OK, €200 for both.', reason_code: 'price_needs_approval' },
  })
  expect((await read('/dialogs/web-48251/transcript')).items.at(-1)).toMatchObject({ from: 'bot', status: 'sent' })
})

test('three quick messages have one draft', async () => {
  const { pending } = await read('/dialogs/wa-48371')
  expect(pending.also_answers.map(({ text }) => text)).toEqual(['Hi', 'my phone will not charge'])
  const { items } = await read('/dialogs/wa-48371/events')
  expect(items.filter(({ plan }) => plan?.should_respond)).toMatchObject([{ type: 'timer.burst' }])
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
  const { items } = await read('/deliveries?status=dead')
  expect(items).toMatchObject([{ status: 'dead' }])
  await ok(call('POST', `/deliveries/${items[0].plan_id}/retry`))
  await printed(`[${items[0].dialog_id}] reply sent:`)
  const reply = async () => (await read(`/dialogs/${items[0].dialog_id}/transcript`)).items.at(-1)
  await vi.waitFor(async () => expect((await reply()).status).toBe('sent'), { timeout: 10_000 })
})

test('so does the failing one, and then nothing is wrong', async () => {
  expect((await read('/health')).failing).toMatchObject([{ code: 'server_error' }])
  await ok(call('POST', '/deliveries/retry'))
  await printed('[tg-48335] reply sent: At 19:00.')
  const sound = { failing: [], deliveries: { failing: 0, dead: 0 } }
  await vi.waitFor(async () => expect(await read('/health')).toMatchObject(sound), { timeout: 10_000 })
})

const VISITOR = '/dialogs/demo-chat:1001'
const write = (body, headers) => fetch(`${chatUrl}/messages`, { method: 'POST', body, headers })
const visitorHas = (fields) =>
  vi.waitFor(async () => expect(await read(VISITOR)).toMatchObject(fields), { timeout: 30_000, interval: 100 })

test("the printed curl line is answered through the shop's own connections, which are healthy", async () => {
  expect(output).toContain('The model is a script')
  const [, url, body] = /curl (\S+) -d '(.*)'/.exec(output)
  await fetch(url, { method: 'POST', body })
  await printed('[demo-chat:1001] reply sent: We fix phones and tablets')
  const { items } = await read('/connections')
  expect(items.map(({ type, status }) => [type, status.ok]).sort()).toEqual([
    ['model', true],
    ['telegram', true],
  ])
  for (const { name } of items) expect(await ok(call('POST', `/connections/${name}/test`))).toMatchObject({ ok: true })
})

test('the chat refuses an empty message, and one from another site', async () => {
  expect((await write(' ')).status).toBe(422)
  expect((await write('Hello', { origin: 'https://example.com' })).status).toBe(403)
})

describeInBrowser('the chat page', {}, (rig) => {
  test('shows a price once it is approved in the console', async () => {
    const [chat, desk] = [await rig.newPage(), await rig.newPage()]
    await chat.goto(chatUrl)
    await chat.getByLabel('Your message').fill('How much is a <b>screen</b>?')
    await button(chat, 'Send').click()
    await shows(chat.getByRole('log'), 'How much is a <b>screen</b>?')
    await visitorHas({ pending: { draft: 'A new screen costs €129.', reason_code: 'price_needs_approval' } })
    await write('Where are you?')
    await shows(chat.getByRole('log'), 'central station')
    expect(await (await fetch(`${chatUrl}/messages`)).text()).not.toContain('€129')
    await desk.goto(`${/http\S+/.exec(output)[0]}/#/repair-shop/inbox/demo-chat%3A1001`)
    await desk.getByRole('button', { name: /^Approve/ }).click()
    await shows(chat.getByRole('log'), 'A new screen costs €129.')
  })
})

test('the script quotes the knowledge as it is now, for each message of a burst', async () => {
  const settings = await read('/settings')
  const knowledge = `${settings.bot.knowledge}\nParking is free.`
  await ok(call('PUT', '/settings', { ...settings, bot: { knowledge } }))
  await write('Is there parking?')
  await write('And a warranty?')
  await printed('reply sent: Parking is free. Every repair has a 90-day warranty.')
})

test("a visitor who asks for a person gets an operator's answer", async () => {
  await write('Can I talk to a person?')
  await visitorHas({ wait_for_event: 'operator_response' })
  await ok(call('POST', `${VISITOR}/events`, { type: 'operator.reply', text: 'A person here.', operator_id: 'op' }))
  await printed('[demo-chat:1001] reply sent: A person here.')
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

test('a port that is taken ends it, stand-ins and all', async () => {
  const taken = await startExecutor()
  const late = spawn(process.execPath, [...COMMAND, '--port', new URL(taken.url).port], {
    env: { TMPDIR: temporary.path },
  })
  expect(await once(late, 'exit').finally(taken.close)).toEqual([2, null])
}, 120_000)

test('it listens only on loopback', () => {
  const { status, stderr } = spawnSync(process.execPath, [...COMMAND, '--host', '0.0.0.0'], { encoding: 'utf8' })
  expect([status, stderr]).toEqual([2, 'dialog-planner: --host must be a loopback address, as the demo has no keys\n'])
})
