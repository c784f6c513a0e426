import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import postgres from 'postgres'
import { expect, test } from 'vitest'
import { clientOf, ROOT, until } from '../support/process.js'
import { dialogOn, ok } from '../support/service.js'
import { TENANT } from './load.js'
import { describeFaults, expectSound, followStream, newDatabase, startFleet } from './scenario.js'

const ROUNDS = 20
const ids = Array.from({ length: ROUNDS }, (_, index) => `chat-${index}`)
const throughEach = ({ instances }, id) => instances.map(({ call }) => dialogOn(call, { tenant: TENANT, id }))
const typesIn = async (dialog) => (await dialog.history()).map(({ type }) => type)

describeFaults('two instances', () => {
  test('apply the messages of one dialog in one order', async (context) => {
    const fleet = await startFleet(context)
    const load = fleet.startLoad({ pauseMs: 0, limit: 200, dialogOf: () => 'shared' })
    await load.more(200)
    expect(await expectSound(fleet)).toMatchObject({ messages: 200, dialogs: 1, repeats: 0 })
    const metrics = await Promise.all(fleet.instances.map(({ call }) => call('GET', '/metrics')))
    expect(metrics.map(({ text }) => text).join('\n'), 'they did meet').toMatch(/^\w+conflicts_total [1-9]/m)
  })

  test('store a message once when both get it, and let one of two approvals win', async (context) => {
    const fleet = await startFleet(context)
    await throughEach(fleet, 'any')[0].configure({ operator_mode: 'semi_auto' })
    for (const id of ids) {
      const sides = throughEach(fleet, id)
      const answers = await Promise.all(sides.map((side) => ok(side.post({ message_id: 'same' }))))
      expect(answers.map(({ planner }) => planner.status).sort()).toEqual(['duplicate', 'planned'])
      const [{ plan }, other] = answers
      expect(other.plan).toEqual(plan)

      const approvals = await Promise.all(
        sides.map((side, n) =>
          side.attempt('operator.approve', { plan_id: plan.plan_id, operator_id: `operator-${n}` }),
        ),
      )
      expect(approvals.map(({ status }) => status).sort()).toEqual([200, 409])
      expect(await typesIn(sides[0])).toEqual(['message', 'operator.approve'])
    }
    expect(await expectSound(fleet)).toMatchObject({ dialogs: ROUNDS, repeats: 0 })
  })

  test('fire each timer once', async (context) => {
    const fleet = await startFleet(context)
    const approval = { timeout_seconds: 1, on_timeout: 'approve' }
    await throughEach(fleet, 'any')[0].configure({ operator_mode: 'semi_auto', approval })
    const race = async (id, index) => {
      const sides = throughEach(fleet, id)
      const dialog = sides[index % 2]
      await dialog.say()
      if (index < ROUNDS / 2) await until('the timer', async () => (await dialog.view()).pending === null, 60_000, 250)
      else {
        // An event fires an overdue timer first, so these race with each other and with both pollers.
        const dueMs = Date.parse((await dialog.history())[0].at) + 1000
        await until('the deadline', () => Date.now() > dueMs, 60_000, 5)
        await Promise.all(sides.map((side) => side.send('vip.set', { is_vip: true })))
      }
      return dialog
    }
    const dialogs = await Promise.all(ids.map(race))
    expect(await expectSound(fleet)).toMatchObject({ dialogs: ROUNDS, repeats: 0 })
    for (const dialog of dialogs) {
      expect((await typesIn(dialog)).filter((type) => type !== 'vip.set')).toEqual(['message', 'timer.approval'])
    }
  })

  test('both start on an empty database, and migrate it once', async (context) => {
    const databaseUrl = await newDatabase()
    const sql = postgres(databaseUrl, { max: 2 })
    context.onTestFinished(() => sql.end())
    const blocked = () =>
      sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`
    // An unfinished schema of the same name holds both at the first step, and then lets them go together.
    const gate = await sql.reserve()
    await gate`begin`
    await gate`create schema planner`
    const starting = startFleet(context, { databaseUrl })
    await Promise.race([starting, until('both to wait', async () => (await blocked()).length === 2)])
    await gate`rollback`
    gate.release()

    const fleet = await starting
    const files = readdirSync(join(ROOT, 'drizzle')).filter((name) => name.endsWith('.sql'))
    expect(await sql`select from planner.migrations`).toHaveLength(files.length)
    await fleet.startLoad().more(30)
    await expectSound(fleet)
  })

  test("obey each other's settings and revocations from the next request on", async (context) => {
    const fleet = await startFleet(context, { env: { ADMIN_KEY: 'admin-key-of-the-race-test' } })
    for (const [round, id] of ids.entries()) {
      const [writer, reader] = round % 2 ? fleet.instances : fleet.instances.toReversed()
      const mode = ['manual', 'semi_auto', 'auto'][round % 3]
      const made = (await writer.call('POST', '/v1/keys', { name: id, role: 'pipeline' })).body
      const dialog = dialogOn(clientOf(reader.url, made.key), { tenant: TENANT, id })
      await dialogOn(writer.call, { tenant: TENANT }).configure({ operator_mode: mode })
      expect((await ok(dialog.post({ message_id: 'first' }))).planner.dialog.operator_mode).toBe(mode)

      expect((await writer.call('DELETE', `/v1/keys/${made.id}`)).status).toBe(204)
      expect((await dialog.post({ message_id: 'second' })).status).toBe(401)
    }
    await expectSound(fleet)
  })

  test("stream each other's changes", async (context) => {
    const fleet = await startFleet(context)
    const stream = followStream(context, fleet.instances[1])
    await until('the stream to open', stream.isConnected)
    const [dialog] = throughEach(fleet, 'watched')
    await dialog.send('operator.takeover', { operator_id: 'operator-1' })
    expect(await until('a change', () => stream.events('dialog')[0])).toEqual(await dialog.view())
    await dialog.say()
    await expectSound(fleet)

    await fleet.instances[0].call('DELETE', dialog.path)
    expect(await until('the erasure', () => stream.events('erased')[0])).toEqual({ dialog_id: 'watched' })
  })
})
