import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PGlite } from '@electric-sql/pglite'
import { sql } from 'drizzle-orm'
import { drizzle as onPglite } from 'drizzle-orm/pglite'
import { drizzle as onPostgres } from 'drizzle-orm/postgres-js'
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest'
import { matchesState } from 'xstate'
import { AUTHORING_FORMAT } from '../../src/action-plans/authoring.js'
import { readRecord } from '../../src/dialogs/record.js'
import { STATE_FORMAT } from '../../src/dialogs/state.js'
import { dialogViewSchema, planSchema } from '../../src/index.js'
import { packageFile } from '../../src/package-files.js'
import { migrate, shippedMigrations } from '../../src/store/migrate.js'
import { createDatabase } from '../support/postgres.js'
import { DATABASES, dialogOn, ok, openTestService, scratchFolder, startExecutor } from '../support/service.js'
import { chartShapes } from './chart-shape.js'
import { recordFixture, TENANT } from './record.js'

const FOLDER = packageFile('test/fixtures/stored')
const FORMATS = { dialog: STATE_FORMAT, authoring: AUTHORING_FORMAT }
const PRESENT = `dialog-${STATE_FORMAT}_authoring-${AUTHORING_FORMAT}_migrations-${shippedMigrations().length}.json`

// A recorded fixture stands for a release, so it is never written again.
if (process.env.RECORD_FIXTURE && !existsSync(join(FOLDER, PRESENT))) {
  writeFileSync(join(FOLDER, PRESENT), `${JSON.stringify(await recordFixture(FORMATS), null, 1)}\n`)
}
const fixtures = readdirSync(FOLDER).map((name) => ({ name, ...JSON.parse(readFileSync(join(FOLDER, name), 'utf8')) }))

test('the present formats and migrations have a fixture', () => {
  expect(
    fixtures.map(({ name }) => name),
    'record it with RECORD_FIXTURE=1 npm test -- stored-data',
  ).toContain(PRESENT)
})

test.each(['dialog', 'authoring'])(
  'the %s chart has the states and timers that its format was released with',
  (chart) => {
    const { shapes } = fixtures.find(({ formats }) => formats[chart] === FORMATS[chart])
    expect(chartShapes()[chart], 'a changed chart needs a new format version and an upgrade').toEqual(shapes[chart])
  },
)

/** The database as the fixture's release left it. */
async function restore(fixture, database, folder) {
  const databaseUrl = database === 'PostgreSQL' ? await createDatabase(inject('postgresUrl')) : undefined
  const db = databaseUrl ? onPostgres(databaseUrl) : onPglite(await PGlite.create(join(folder, 'pglite')))
  await migrate(db, shippedMigrations().slice(0, fixture.migrations.length))
  for (const [name, rows] of Object.entries(fixture.tables)) {
    const table = sql`planner.${sql.identifier(name)}`
    await db.execute(
      sql`insert into ${table} select * from json_populate_recordset(null::${table}, ${JSON.stringify(rows)}::text::json)`,
    )
  }
  await db.execute(sql`select setval(pg_get_serial_sequence('planner.escalations', 'position'), 1000)`)
  await (databaseUrl ? db.$client.end() : db.$client.close())
  return { databaseUrl, dataDir: folder }
}

describe.each(fixtures)('$name', (fixture) => {
  test('its migrations have not been edited', () => {
    const shipped = shippedMigrations().map(({ hash }) => hash)
    expect(shipped.slice(0, fixture.migrations.length)).toEqual(fixture.migrations)
  })

  test('it has a dialog in every state', () => {
    const unvisited = fixture.shapes.dialog.states.filter(
      // A notice's state is left within the commit that enters it.
      (state) => !state.endsWith('_notice') && !fixture.views.some((view) => matchesState(state, view.state)),
    )
    expect(unvisited).toEqual([])
  })

  test('the exported schemas take its plans and views', () => {
    // The first format stored each plan as it was answered.
    const stored = fixture.tables.elo_t_events.map(({ record }) => record)
    const plans = stored.flatMap((text) => (JSON.parse(text).to ? readRecord(text) : JSON.parse(text)).plan ?? [])
    expect(plans.map((plan) => planSchema.parse(plan))).toEqual(plans)
    expect(fixture.views.map((view) => dialogViewSchema.parse(view))).toEqual(fixture.views)
  })

  // In order: each test carries on from the one before.
  describe.each(DATABASES)('on %s', (database) => {
    let folder
    let executor
    let service
    const call = (method, path, body) => service.call(method, path, body, { authorization: `Bearer ${fixture.key}` })
    const named = (id) => dialogOn(call, { tenant: TENANT, id })
    const shop = named('auto')
    beforeAll(async () => {
      folder = scratchFolder()
      executor = await startExecutor()
      const options = {
        ...(await restore(fixture, database, folder.path)),
        executorUrl: executor.url,
        adminKey: 'another-admin-key-0123',
      }
      service = await openTestService(database, options, { nowMs: fixture.nowMs })
    })
    afterAll(async () => {
      await service.close()
      executor.close()
      folder.remove()
    })

    test('its key, settings, dialogs, history and log read as they did', async () => {
      expect(await shop.read('/settings')).toMatchObject(fixture.settings)
      expect((await shop.read('/dialogs')).items).toMatchObject(fixture.views)
      for (const { dialog_id, version } of fixture.views) expect(await named(dialog_id).history()).toHaveLength(version)
      expect(await shop.read('/plan_escalation_log.json')).toMatchObject([{ dialog_id: 'unclaimed' }])
      expect(await ok(call('POST', `${shop.tenantPath}/replay`, { settings: fixture.settings }))).toMatchObject({
        dialogs: fixture.views.length,
        skipped: 0,
      })
    })

    test.runIf(fixture.connections)("its connections' secrets open", async () => {
      const { items } = await service.runtime.connections.list('wired')
      expect(items).toMatchObject(fixture.connections)
      expect(items[0].secrets).toEqual(['secret'])
    })

    test('its dialogs are listed by need, found, and have their transcripts', async () => {
      const listed = async (filter) =>
        (await shop.read(`/dialogs?${filter}`)).items.map((view) => view.dialog_id).sort()
      expect(await listed('needs=approval')).toEqual(['draft'])
      expect(await listed('needs=answer')).toEqual(['dead', 'manual', 'reply-due', 'unclaimed'])
      expect(await listed('awaiting=payment_confirmation')).toEqual(['payment'])
      expect([await listed('q=REPLY-'), await listed('q=moment')]).toEqual([['reply-due'], ['answered']])
      expect((await shop.read('/dialogs/answered/transcript')).items).toMatchObject([
        { from: 'client', text: 'Hello' },
        { from: 'bot', text: null, status: 'not_sent' },
        { from: 'operator', author: 'operator-1', text: 'One moment', status: 'queued' },
      ])
    })

    test('queued plans are delivered, and dead ones stay listed', async () => {
      await service.deliver()
      const queued = fixture.tables.outbox.filter((row) => !row.is_dead).map((row) => row.plan_id)
      expect(executor.attempts.map(({ body }) => body.plan.plan_id).sort()).toEqual(queued.sort())
      expect(executor.attemptsFor(shop)[0].body).toMatchObject({
        text: 'a\u0000b \ud83d',
        plan: { should_respond: true },
      })
      expect((await shop.read('/deliveries?status=dead')).items).toHaveLength(2)
    })

    test('each dialog and action plan carries on', async () => {
      expect((await ok(shop.post({ message_id: 1, text: 'a\u0000b \ud83d' }))).planner.status).toBe('duplicate')
      expect((await named('closed').say()).operator_mode).toBe('semi_auto')
      const { plan: paid } = await named('early-payment').send('payment.requested', {
        payment_id: 'p',
        amount: '1500.0',
      })
      expect(paid.response_goal.type).toBe('confirm')
      const [{ plan }] = await named('agents').history()
      expect((await named('agents').send('agent.done', { plan_id: plan.plan_id })).plan.agent.module_index).toBe(1)
      expect((await named('manual').send('operator.reply', { text: 'Hello' })).dialog.waiting).toBeNull()

      const plans = `${shop.tenantPath}/action-plans`
      const { action_plan } = await ok(
        call('POST', `${plans}/awaiting/events`, { type: 'review', version: 1, message: 'approve' }),
      )
      const output = { ModuleAgents: action_plan.ModuleAgents }
      expect((await ok(call('POST', `${plans}/drafting/events`, { type: 'section.submitted', output }))).status).toBe(
        'awaiting_approval',
      )
    })

    test('running timers fire at their own times', async () => {
      await service.pass(86_400)
      const firstTimerOf = async (id) => {
        const { type, at } = (await named(id).history()).find((entry) => entry.actor === 'timer')
        return [type, (Date.parse(at) - fixture.nowMs) / 1000]
      }
      expect(
        await Promise.all(['draft', 'unclaimed', 'reply-due', 'answered', 'payment', 'callback'].map(firstTimerOf)),
      ).toEqual([
        ['timer.approval', 300],
        ['timer.reminder', 600],
        ['timer.reply_overdue', 600],
        ['timer.idle_release', 86_400],
        ['timer.payment', 3600],
        ['timer.callback', 3600],
      ])
    })
  })
})
