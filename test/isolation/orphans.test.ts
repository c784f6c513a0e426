// An instance that is cut off in a transaction holds up nothing but its own rows, and not for ever.
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { sql } from 'drizzle-orm'
import postgres from 'postgres'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { claimTasks, queueWatch, renewTasks, settleTasks } from '../../src/store/connections/tasks.js'
import { endOrphans } from '../../src/store/orphans.js'
import { indexQueued } from '../../src/store/search/index-queued.js'
import { query } from '../../src/store/store.js'
import { leasePlan, moveLeaseEnd } from '../../src/store/tenants/authoring-leases.js'
import { DATABASES, openTestService, startExecutor } from '../support/service.js'

const until = (check) => vi.waitFor(check, { timeout: 20_000 })

describe.runIf(DATABASES.includes('PostgreSQL'))('beside an open transaction', () => {
  let service
  let executor
  let db
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService('PostgreSQL', { executorUrl: executor.url })
    db = service.runtime.store.db
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  /** Answers with what lets the rows go. */
  async function lock(table, where) {
    const orphan = postgres(service.options.databaseUrl, { max: 1 })
    onTestFinished(() => orphan.end())
    await orphan.unsafe('begin')
    expect(await orphan.unsafe(`select 1 from planner.${table} where ${where} for update`)).not.toHaveLength(0)
    return () => orphan.unsafe('rollback')
  }

  test('other dialogs are delivered, and the locked one is recorded afterwards with no repeat', async () => {
    const [locked, other] = [await service.dialog(), await service.dialog()]
    const arrived = new Promise((resolve) => (executor.respond = (_attempt, response) => resolve(response)))
    await locked.say()
    await service.runtime.dispatcher.round()
    const response = await arrived
    const unlock = await lock('outbox_lanes', `dialog_id = '${locked.id}'`)
    executor.respond = (_attempt, next) => next.end()
    response.end()
    await other.say()
    await service.deliver()
    expect((await other.read('/deliveries')).items).toEqual([])
    expect((await locked.read('/deliveries')).items).toHaveLength(1)
    await unlock()
    await service.deliver()
    expect((await locked.read('/deliveries')).items).toEqual([])
    expect(executor.attemptsFor(locked)).toHaveLength(1)
  })

  test('other tasks are settled, and a locked one keeps its lease', async () => {
    for (const dialogId of ['locked', 'other']) await queueWatch(db, { tenantId: 'shop', name: 'tg' }, dialogId, 0)
    const claim = { nowMs: 0, untilMs: 1, lease: crypto.randomUUID(), limits: '{"watch":8}', busy: '{}' }
    const tasks = await claimTasks(db, claim)
    const unlock = await lock('connection_tasks', `dialog_id = 'locked'`)
    expect((await renewTasks(db, tasks, 2)).size).toBe(2)
    const ends = tasks.map((task) => ({ task, next: null }))
    const left = await settleTasks(db, ends, 0)
    expect(left).toMatchObject([{ task: { dialogId: 'locked' } }])
    await unlock()
    expect(await settleTasks(db, left, 0)).toEqual([])
    expect((await renewTasks(db, tasks, 2)).size).toBe(0)
  })

  test('authoring waits for no plan, and keeps the lease of a locked one', async () => {
    await db.execute(sql`
      insert into planner.action_plans (tenant_id, name, revision, state, due_at) values ('shop', 'sales', 1, '{}', 'epoch')`)
    const key = { tenantId: 'shop', name: 'sales' }
    const plan = await leasePlan(db, key, 0, 1)
    await lock('action_plans', 'true')
    expect(await moveLeaseEnd(db, plan, 2)).toBe(true)
    expect(await leasePlan(db, key, 5, 6)).toBeUndefined()
  })

  test("other dialogs are indexed, and a locked one's later terms wait for its earlier", async () => {
    const [locked, other] = [await service.dialog(), await service.dialog()]
    for (const name of ['Anna', 'Vera']) await locked.say({ client: { name } })
    await other.say({ client: { name: 'Olga' } })
    const queued = () => query(db, sql`select dialog_id from planner.search_queue`)
    const unlock = await lock('search_queue', `dialog_id = '${locked.id}' and version = 1`)
    await indexQueued(db)
    expect(await queued()).toEqual([{ dialog_id: locked.id }, { dialog_id: locked.id }])
    await unlock()
    await indexQueued(db)
    expect(await queued()).toEqual([])
  })

  test("the service's own transactions are bounded, and leave no setting behind", async () => {
    const show = sql`select current_setting('idle_in_transaction_session_timeout') as idle, current_setting('lock_timeout') as lock`
    expect(await db.transaction((tx) => query(tx, show))).toEqual([{ idle: '5s', lock: '2s' }])
    expect(await query(db, show)).toEqual([{ idle: '0', lock: '0' }])
  })

  test('a session that is cut off halfway through a statement is ended', async () => {
    const dialog = await service.dialog({})
    const url = new URL(service.options.databaseUrl)
    const { port } = url
    let isCut = false
    const link = createServer((client) => {
      const server = connect(Number(port), '127.0.0.1').on('error', () => {})
      client.on('error', () => {}).on('close', () => server.destroy())
      client.pipe(server).on('data', (bytes) => isCut || client.write(bytes))
    }).listen(0, '127.0.0.1')
    await once(link, 'listening')
    url.port = link.address().port
    const orphan = postgres(url.href, { max: 1, connection: { application_name: 'dialog-planner' } })
    onTestFinished(() => orphan.end({ timeout: 0 }).then(() => void link.close()))
    await orphan.unsafe('begin')
    await orphan`update planner.tenants set revision = revision where tenant_id = ${dialog.tenant}`
    expect(await endOrphans(db, 0)).toBe(0)
    isCut = true
    orphan`select ${1}::int`.catch(() => {})
    await until(async () => expect(await endOrphans(db, 0)).toBe(1))
    await dialog.configure({ tone: 'formal' })
  })

  test("another application's slow import is left alone, though it shares the role and the name", async () => {
    // As all do behind Supavisor, or when the URL that they share names them.
    const other = postgres(service.options.databaseUrl, { max: 1, connection: { application_name: 'dialog-planner' } })
    onTestFinished(() => other.end({ timeout: 0 }))
    await other.unsafe('begin; create table public.orders (id int)')
    const rows = await other`copy public.orders from stdin`.writable()
    const reading = sql`select from pg_stat_activity where query like 'copy public.orders%' and wait_event = 'ClientRead'`
    await until(async () => expect(await query(db, reading)).toHaveLength(1))
    expect(await endOrphans(db, 0)).toBe(0)
    await once(rows.end('1\n'), 'finish')
  })
})
