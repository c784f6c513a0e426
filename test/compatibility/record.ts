// Records what this release stores, as a fixture that every later release must open.
import { readFileSync } from 'node:fs'
import { sql } from 'drizzle-orm'
import { packageFile } from '../../src/package-files.js'
import { shippedMigrations } from '../../src/store/migrate.js'
import { query } from '../../src/store/store.js'
import { ok, openTestService, SECRET, startExecutor } from '../support/service.js'
import { chartShapes } from './chart-shape.js'

export const TENANT = 'shop'
const OFFER = {
  funnel: { behavior_type: 'SEND_PROMO', actions: ['send_template'] },
  message_id: 1,
  external_chat_id: '42',
}
const SEMI = { ...OFFER, operator_mode: 'semi_auto' }
const BY = { operator_id: 'operator-1' }

async function writeActionPlans({ call }) {
  const path = (name) => `/v1/tenants/${TENANT}/action-plans/${name}`
  const yaml = readFileSync(packageFile('examples/action-plans/repair-desk.yaml'), 'utf8')
  const { action_plan: document } = await ok(call('PUT', path('approved'), yaml))
  await ok(call('POST', `${path('approved')}/events`, { type: 'review', version: 1, message: 'approve' }))
  await ok(call('PUT', path('awaiting'), yaml))
  await ok(call('POST', `${path('drafting')}/events`, { type: 'interview.done', requirements: 'A repair desk' }))
  for (const name of ['PatternSelection', 'WorkflowStrategy', 'TechnicalBlueprint']) {
    await ok(
      call('POST', `${path('drafting')}/events`, { type: 'section.submitted', output: { [name]: document[name] } }),
    )
  }
}

async function writeDialogs(service) {
  const named = (id) => service.dialog(undefined, { tenant: TENANT, id })
  const write = async (id, message, ...events) => {
    const dialog = await named(id)
    const plan = await dialog.say(message)
    for (const [type, fields] of events) await dialog.send(type, { plan_id: plan.plan_id, ...fields })
  }
  await write('dead', OFFER)
  await service.deliver()
  const inStage = (current_stage) => ({ ...OFFER, funnel: { current_stage, response: { type: 'waiting' } } })
  await write('quiet', inStage('quote'))
  await write('held-open', inStage('done'), ['callback.requested', { callback_id: 'c' }])
  service.clock.nowMs += 2000
  await service.runtime.fireTimers()
  await write('auto', { ...OFFER, text: 'a\u0000b \ud83d' })
  await write('manual', { ...OFFER, operator_mode: 'manual' })
  await write('draft', SEMI, ['draft.ready', { text: 'It is 5000' }])
  await write('unclaimed', { ...OFFER, context: { emotion: { valence: -1 } } })
  await write('reply-due', OFFER, ['operator.takeover', BY])
  await write('answered', OFFER, ['operator.reply', { ...BY, text: 'One moment' }])
  await write('payment', OFFER, ['payment.requested', { payment_id: 'p', amount: 1500, currency: 'RUB' }])
  await write('early-payment', OFFER, ['payment.confirmed', { payment_id: 'p', amount: 1500 }])
  await write('callback', OFFER, ['callback.requested', { callback_id: 'c' }])
  await write('closed', OFFER, ['vip.set', { is_vip: true }], ['operator.close'])
  await write('agents', { ...OFFER, channel_account_id: 'desk' })
}

async function writeBurst(service, settings) {
  const dialog = await service.dialog({ ...settings, burst: { window_seconds: 5 } }, { tenant: TENANT, id: 'burst' })
  await dialog.say(OFFER)
  await service.dialog(settings, { tenant: TENANT })
}

async function readTables(db) {
  const tables = {}
  for (const { name } of await query(
    db,
    sql`select tablename::text as name from pg_tables where schemaname = 'planner' order by 1`,
  )) {
    const rows = await query(db, sql`select row_to_json(t)::text as row from planner.${sql.identifier(name)} t`)
    if (name !== 'migrations') tables[name] = rows.map(({ row }) => JSON.parse(row))
  }
  return tables
}

export async function recordFixture(formats) {
  const executor = await startExecutor()
  executor.respond = (_attempt, response) => response.writeHead(422).end()
  const service = await openTestService('PGlite', { executorUrl: executor.url })
  await writeActionPlans(service)
  const settings = {
    governance: { enabled: true },
    channel_accounts: { desk: { action_plan: 'approved' } },
    stages: {
      intake: { on_enter_actions: ['create_intake'] },
      quote: { follow_ups: { after_seconds: [600], close_after_seconds: 900 } },
      done: { follow_ups: { close_after_seconds: 1 } },
    },
    prompts: { inform: 'Be brief' },
  }
  const { read } = await service.dialog(settings, { tenant: TENANT })
  await writeDialogs(service)
  await writeBurst(service, settings)
  const { key } = (await service.call('POST', '/v1/keys', { name: 'fixture', role: 'admin', tenant_id: TENANT })).body
  const wired = '/v1/tenants/wired/connections'
  await ok(service.call('PUT', `${wired}/own`, { type: 'executor', url: 'http://127.0.0.1:9/', secret: SECRET }))
  const fixture = {
    formats,
    shapes: chartShapes(),
    migrations: shippedMigrations().map(({ hash }) => hash),
    nowMs: service.clock.nowMs,
    key,
    settings: await read('/settings'),
    views: (await read('/dialogs')).items,
    connections: (await ok(service.call('GET', wired))).items,
    tables: await readTables(service.runtime.store.db),
  }
  await service.close()
  executor.close()
  return fixture
}
