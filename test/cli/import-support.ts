// A pipeline's database, a service with a gate before it, and the import command between them.
import { randomUUID } from 'node:crypto'
import postgres from 'postgres'
import { inject, onTestFinished } from 'vitest'
import { listeningService, startServer } from '../client/servers.js'
import { createDatabase } from '../support/postgres.js'
import { launch } from '../support/process.js'
import { QUICK_START } from '../support/quick-start.js'
import { dialogOn } from '../support/service.js'

export const KEY = 'an-admin-key-for-the-test'
export const hasPostgres = Boolean(inject('postgresUrl'))

const TABLES = `
  create table elo_t_tenants (id text, settings jsonb);
  create table elo_t_channel_accounts (id text, tenant_id text, operator_mode varchar(20));
  create table elo_t_dialogs (id text, tenant_id text, operator_mode_override varchar(20), is_vip boolean);
  create table elo_funnel_stages (id int, code text, stage_type text, vertical_id int, tenant_id text,
    is_active boolean default true, behavior_type text, behavior_config jsonb, on_enter_actions jsonb, on_exit_actions jsonb);
  create table elo_t_funnel_stage_overrides (tenant_id text, stage_id int, is_disabled boolean);
  create table elo_stage_fields (stage_id int, field_path text, is_required boolean, sort_order int, ask_prompt text);
  create table elo_prompts (code text, level text, vertical_id int, tenant_id text, version int,
    is_active boolean default true, system_prompt text);`

const ROWS = `
  insert into elo_t_tenants values ('shop', '{"ai_mode": "semi_auto"}'), ('007', '{}');
  insert into elo_t_channel_accounts values ('web', 'shop', 'auto'), ('phone', 'shop', null);
  insert into elo_t_dialogs values ('plain', 'shop', null, false), ('held', 'shop', 'manual', null), ('vip', 'shop', null, true);
  insert into elo_funnel_stages values
    (4, 'Offer', 'tenant', null, 'shop', true, 'SEND_PROMO', '{"template_id": "own"}', null, '["log"]'),
    (1, 'intake', 'system', null, null, true, 'COLLECT_REQUIRED', '{}', '[{"type": "notify", "chat": 12345678901234567891}]', null),
    (2, 'offer', 'system', null, null, true, 'SEND_PROMO', '{"template_id": "general"}', null, null),
    (3, 'offer', 'vertical', 1, null, true, 'SEND_PROMO', '{"template_id": "repair"}', null, null),
    (5, 'survey', 'system', null, null, true, 'CTA_WAIT', null, null, null),
    (6, 'intake', 'tenant', null, 'shop', false, 'ESCALATE', null, null, null),
    (7, 'delivery', 'vertical', 2, null, true, 'CTA_WAIT', null, null, null);
  insert into elo_t_funnel_stage_overrides values ('shop', 5, true), ('007', 5, false);
  insert into elo_stage_fields values
    (1, 'symptom', true, 10, null), (1, 'device.brand', true, 9, 'Which brand?'), (1, 'device.model', false, 1, 'Which model?');
  insert into elo_prompts values
    ('greeting', 'global', null, null, 99, true, 'global'), ('greeting', 'vertical', 1, null, 1, true, 'repair'),
    ('greeting', 'tenant', null, 'shop', 10, true, 'tenth'), ('greeting', 'tenant', null, 'shop', 9, true, 'ninth'),
    ('greeting', 'tenant', null, 'shop', 11, false, 'withdrawn'),
    ('inform', 'domain', null, null, 1, true, 'domain'), ('inform', 'global', null, null, 2, true, 'global');`

export function connect(url) {
  const sql = postgres(url, { max: 1, onnotice: () => {} })
  onTestFinished(() => sql.end({ timeout: 0 }))
  return sql
}

export async function pipelineDatabase(changes = '', clusterUrl = inject('postgresUrl')) {
  const url = await createDatabase(clusterUrl)
  const sql = connect(url)
  const run = (statements) => sql.unsafe(statements).simple()
  await run(TABLES + ROWS + changes)
  return {
    url,
    sql,
    run,
    /** The URL of a new role that cannot write. `grants` gets its name. */
    async reader(grants) {
      const role = `reader_${randomUUID().slice(0, 8)}`
      await run(`create role ${role} login; alter role ${role} set default_transaction_read_only = on; ${grants(role)}`)
      return url.replace('planner@', `${role}@`)
    },
  }
}

export function startImport(args, env = {}) {
  const launched = launch(['import', ...args], { ...QUICK_START, env })
  onTestFinished(() => launched.stop())
  return launched
}

/** `before` sees each of the import's calls, and answers true to cut it off. */
export async function gatedService() {
  const service = await listeningService({ adminKey: KEY })
  const call = (method, path, body) => service.call(method, path, body, { authorization: `Bearer ${KEY}` })
  const gate = { calls: [], before: (_line) => false }
  const server = await startServer(async (request, response) => {
    const { method, url, headers } = request
    const body = Buffer.concat(await request.toArray())
    const line = `${method} ${url.replace('/v1/tenants/', '').replace(/\?.*/, '')}`
    gate.calls.push(line)
    if (await gate.before(line)) return response.destroy()
    service.clock.nowMs = Date.now()
    const answer = await service.call(method, url, body.length > 0 ? body : undefined, headers)
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(answer.text)
  })
  onTestFinished(() => {
    server.close()
    return service.close()
  })
  return Object.assign(gate, {
    url: server.url,
    call,
    dialog(id, tenant = 'shop') {
      service.clock.nowMs = Date.now()
      return dialogOn(call, { tenant, id })
    },
    settings: (tenant = 'shop') => gate.dialog('any', tenant).read('/settings'),
    async marks(id) {
      const { status, body } = await call('GET', gate.dialog(id).path)
      return status === 404 ? 'absent' : [body.mode_override, body.is_vip]
    },
    writes: () =>
      gate.calls
        .splice(0)
        .filter((line) => !line.startsWith('GET'))
        .sort(),
    start: (from, flags = [], env = {}) =>
      startImport(['--apply', '--url', server.url, ...flags], { IMPORT_FROM: from, ADMIN_KEY: KEY, ...env }),
    apply: (...args) => gate.start(...args).ended,
  })
}
