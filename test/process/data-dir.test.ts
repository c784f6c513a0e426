import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { launch, startInstance, until } from '../support/process.js'
import { QUICK_START } from '../support/quick-start.js'
import { dialogOn, startExecutor } from '../support/service.js'
import { refusalOf, useScratch } from './scratch.js'

const scratch = useScratch()
const IDS = { tenant: 'shop', id: 'chat-1' }
const start = (env) => startInstance(env, QUICK_START)

describe('the embedded store', () => {
  const env = { DATA_DIR: scratch.path('data'), PORT: '0' }

  test('opens after a kill during its first start', async () => {
    const first = launch(['serve'], { ...QUICK_START, env })
    const unfinished = join(env.DATA_DIR, 'pglite.new')
    await until('half a database', () => existsSync(unfinished) && readdirSync(unfinished).length > 0, 90_000, 2)
    await first.stop('SIGKILL')

    const second = await start(env)
    expect(await dialogOn(second.call).say()).toMatchObject({ should_respond: true })
    expect((await second.stop()).code).toBe(0)
  })

  test('refuses a second process, even while the first is paused', async () => {
    const holder = await start(env)
    const inUse = `DATA_DIR ${env.DATA_DIR} is in use`
    expect(await refusalOf([], { env })).toContain(inUse)
    holder.child.kill('SIGSTOP')
    expect(await refusalOf([], { env })).toContain(inUse)
    holder.child.kill('SIGCONT')
    expect(await dialogOn(holder.call).say()).toMatchObject({ should_respond: true })
    await holder.stop('SIGKILL')
  })

  test('goes to exactly one of two processes that start together', async () => {
    const starts = await Promise.allSettled([start(env), start(env)])
    expect(starts.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('is in use')])
    await Promise.all(starts.map(({ value }) => value?.stop()))
  })

  test('exits with one line when its log cannot be written, and has lost nothing', async () => {
    const instance = await start(env)
    const log = join(env.DATA_DIR, 'pglite', 'pg_wal')
    const dialog = dialogOn(instance.call)
    await dialog.say()
    // As on a full disk, the open segment takes writes and the next cannot be made.
    renameSync(log, `${log}.away`)
    const post = () => dialog.post({ padding: randomBytes(600_000).toString('base64') }).catch(() => ({}))
    let stored = 1
    while (stored < 100 && (await post()).status === 200) stored++
    const { code, stderr } = await instance.ended
    expect(code).toBe(1)
    expect(stderr.split('\n').at(-2)).toMatch(
      /^dialog-planner: stopping, as the embedded .* failed: could not .*pg_wal/,
    )

    renameSync(`${log}.away`, log)
    const again = await start(env)
    expect((await dialogOn(again.call, dialog).view()).version).toBe(stored)
    await again.stop()
  })

  test('keeps state, timers and deliveries through kill -9', async ({ onTestFinished }) => {
    const executor = await startExecutor()
    onTestFinished(executor.close)
    executor.respond = () => {}
    const delivering = { ...env, EXECUTOR_URL: executor.url }
    const before = await start(delivering)
    const dialog = dialogOn(before.call, IDS)
    await dialog.configure({ operator_mode: 'semi_auto', payment: { timeout_seconds: 1 } })
    const draft = await dialog.say({ message_id: 'm-1' })
    await until('a delivery in flight', () => executor.attempts.length > 0)
    await dialog.send('payment.requested', { payment_id: 'p-1' })
    await before.stop('SIGKILL')

    executor.attempts.length = 0
    executor.respond = (_attempt, response) => response.end()
    const again = dialogOn((await start(delivering)).call, IDS)
    await until('the timer', async () => (await again.view()).version === 3)
    expect(await again.say({ message_id: 'm-1' })).toEqual(draft)
    await again.send('operator.approve', { plan_id: draft.plan_id })
    const history = await again.history()
    expect(history.map(({ type }) => type)).toEqual([
      'message',
      'payment.requested',
      'timer.payment',
      'operator.approve',
    ])
    await until('three deliveries', () => executor.attempts.length >= 3)
    expect(executor.attempts.map(({ body }) => body.plan.plan_id)).toEqual(
      history.flatMap(({ plan }) => plan?.plan_id ?? []),
    )
  })
})
