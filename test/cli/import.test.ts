import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, inject, onTestFinished, test } from 'vitest'
import { readConfigFile } from '../../src/cli/settings-file.js'
import { stringifyJson } from '../../src/contract/json.js'
import { freePort } from '../support/postgres.js'
import { scratchFolder } from '../support/service.js'
import { hasPostgres, pipelineDatabase, startImport } from './import-support.js'

async function print(url, ...flags) {
  const { code, stdout, stderr } = await startImport(['--from', url, ...flags]).ended
  expect(code, stderr).toBe(0)
  const folder = scratchFolder()
  onTestFinished(folder.remove)
  const file = join(folder.path, 'config.json')
  writeFileSync(file, stdout)
  return {
    stdout,
    stderr,
    written: JSON.parse(stdout).tenants,
    loaded: Object.fromEntries(readConfigFile(file).tenants),
  }
}

describe.runIf(hasPostgres)('printing', () => {
  test('full tables, read by a read-only role, give each tenant its narrowest rows', async () => {
    const database = await pipelineDatabase()
    const url = await database.reader((role) => `grant select on all tables in schema public to ${role}`)
    const { written, loaded, stderr } = await print(url, '--vertical', '1')
    const intake = {
      behavior_type: 'COLLECT_REQUIRED',
      fields: ['device.brand', 'symptom'],
      on_enter_actions: [{ type: 'notify', chat: expect.any(Number) }],
    }
    const prompts = { 'device.brand': 'Which brand?', 'device.model': 'Which model?', inform: 'domain' }
    expect(written).toEqual({
      shop: {
        operator_mode: 'semi_auto',
        channel_accounts: { web: { operator_mode: 'auto' } },
        stages: { intake, Offer: { behavior_type: 'SEND_PROMO', template_id: 'own', on_exit_actions: ['log'] } },
        prompts: { ...prompts, greeting: 'tenth' },
      },
      '007': {
        operator_mode: 'manual',
        channel_accounts: {},
        stages: {
          intake,
          offer: { behavior_type: 'SEND_PROMO', template_id: 'repair' },
          survey: { behavior_type: 'CTA_WAIT' },
        },
        prompts: { ...prompts, greeting: 'repair' },
      },
    })
    expect(stringifyJson(loaded['007'].stages.intake)).toContain('"chat":12345678901234567891')
    expect(stderr).toBe('elo_t_dialogs: skipped 2 dialogs with a mode or VIP mark: only --apply sets those\n')
  })

  test('--tenant takes one tenant, whose id may be a UUID in any letter case', async () => {
    const id = 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'
    const { url } = await pipelineDatabase(`
      delete from elo_t_tenants; alter table elo_t_tenants alter id type uuid using id::uuid;
      insert into elo_t_tenants values ('${id}', '{"ai_mode": "Semi-Auto"}'), (gen_random_uuid(), '[]')`)
    const { loaded, stderr } = await print(url, '--tenant', ` ${id}`)
    expect(Object.keys(loaded)).toEqual([id.toLowerCase()])
    expect(loaded[id.toLowerCase()]).toMatchObject({ operator_mode: 'semi_auto', prompts: { greeting: 'global' } })
    expect(stderr).toBe(`elo_funnel_stages: skipped 2 rows of verticals: give --vertical to take one's
elo_prompts: skipped 1 row of verticals: give --vertical to take one's\n`)
    expect(await startImport(['--from', url, '--tenant', 'nobody']).ended).toMatchObject({
      code: 2,
      stderr: 'dialog-planner: elo_t_tenants has no tenant nobody\n',
    })
  })

  test('any id and any text come back from the file as they were', async () => {
    const { url, sql } = await pipelineDatabase()
    const text = ' a: b # c\r\n\t- "d" \\ \u001b[2J\u007f\u0085\u009b\u2028\u202e\ufeff Привет 🙂\n---\n'
    const names = ['12345678901234567891', '1e3', 'null', '<<', 'constructor', 'a: "b"']
    for (const name of names) {
      await sql`insert into elo_t_tenants values (${name}, null)`
      await sql`insert into elo_prompts values (${name}, 'tenant', null, ${name}, 1, true, ${text})`
    }
    const { loaded, stdout } = await print(url)
    for (const name of names) expect(loaded[name].prompts[name], name).toBe(text)
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
  })

  test('JSON that was stored as a string reads like any other', async () => {
    const clean = await print((await pipelineDatabase()).url)
    const { url } = await pipelineDatabase(`
      update elo_t_tenants set settings = to_jsonb(settings::text);
      update elo_funnel_stages set behavior_config = to_jsonb(behavior_config::text),
        on_enter_actions = coalesce(to_jsonb(on_enter_actions::text), 'null'), on_exit_actions = on_exit_actions -> 0`)
    expect((await print(url)).stdout).toBe(clean.stdout)
  })

  test.each([
    ['[30, 120]', [1800, 7200]],
    ['["30", "120"]', [1800, 7200]],
    ['"[30, 120]"', [1800, 7200]],
    ['"30, 120"', [1800, 7200]],
    ['1.1', [66]],
    ['[60, 60]', 'must rise'],
    ['[1, 2, 3, 4, 5, 6]', 'at most 5 items'],
    ['["1h"]', 'must be a number'],
    ['[0]', 'must be at least'],
  ])('the reminder_intervals %s give %j', async (minutes, expected) => {
    const { url } = await pipelineDatabase(
      `update elo_funnel_stages set behavior_config = behavior_config || '{"reminder_intervals": ${minutes}}' where id = 4`,
    )
    const { written, stderr } = await print(url)
    const { template_id, follow_ups } = written.shop.stages.Offer
    expect([template_id, follow_ups?.after_seconds]).toEqual(['own', Array.isArray(expected) ? expected : undefined])
    if (!follow_ups) expect(stderr).toMatch(new RegExp(`skipped the reminders of id "4", code "Offer".*${expected}`))
  })

  test('missing columns and tables are named, and the rest is read', async () => {
    const { url } = await pipelineDatabase(`
      alter table elo_t_channel_accounts drop operator_mode;
      alter table elo_t_dialogs drop operator_mode_override, drop is_vip;
      alter table elo_funnel_stages drop stage_type, drop behavior_type;
      insert into elo_t_dialogs values ('first', 'newcomer');
      drop table elo_t_tenants, elo_stage_fields`)
    const { written, stderr } = await print(url, '--vertical', '1')
    expect(Object.keys(written)).toEqual(['007', 'newcomer', 'shop'])
    expect(written.newcomer.stages.offer).toEqual({ template_id: 'repair' })
    expect(written.shop.stages.Offer.template_id).toBe('own')
    expect(stderr).toBe(`elo_t_tenants: skipped the table: it does not exist in the role's search path
elo_t_channel_accounts: it has no column operator_mode
elo_funnel_stages: it has no column stage_type
elo_funnel_stages: it has no column behavior_type
elo_stage_fields: skipped the table: it does not exist in the role's search path
elo_t_dialogs: it has no column operator_mode_override
elo_t_dialogs: it has no column is_vip
The file gives 3 tenants no operator_mode, which --config takes as auto.\n`)
  })

  test('a row that cannot be read is named and skipped', async () => {
    const { url } = await pipelineDatabase(`
      insert into elo_t_tenants values (E'bad\\u009b2J', null), ('__proto__', null), ('odd', '{"ai_mode": "sometimes"}');
      insert into elo_t_channel_accounts values ('fax', 'shop', 'loud');
      update elo_funnel_stages set on_exit_actions = '[5]' where id = 4;
      insert into elo_prompts values ('orphan', 'tenant', null, null, 1, true, 'Whose?');
      insert into elo_t_dialogs select 'bad-' || n, 'shop', 'loud' from generate_series(1, 1002) n`)
    const { written, stderr } = await print(url, '--vertical', '1')
    expect(Object.keys(written)).toEqual(['007', 'odd', 'shop'])
    expect(written.odd.operator_mode).toBeUndefined()
    expect(Object.keys(written.shop.stages)).toEqual(['intake'])
    expect(Object.keys(written.shop.channel_accounts)).toEqual(['web'])
    expect(written.shop.prompts.orphan).toBeUndefined()
    for (const note of [
      'elo_t_tenants: skipped id "bad\\u009b2J": id: must be an id',
      'elo_t_tenants: skipped id "__proto__": id: cannot be used as a name',
      'elo_t_tenants: skipped id "odd": settings.ai_mode: must be one of auto, semi_auto, manual',
      'elo_t_channel_accounts: skipped id "fax", tenant_id "shop": operator_mode: must be one of',
      'elo_funnel_stages: skipped id "4", code "Offer", tenant_id "shop": on_exit_actions.0: must be an action',
      'elo_prompts: skipped code "orphan": it is a tenant\'s, but has no tenant_id',
      'elo_t_dialogs: skipped id "bad-1000", tenant_id "shop": operator_mode_override: must be one of',
      'elo_t_dialogs: 2 more notes',
    ])
      expect(stderr).toContain(note)
  })

  test('the transaction is read-only, even for a role that may write', async () => {
    const { url } = await pipelineDatabase(`
      drop table elo_t_tenants;
      create view elo_t_tenants as select current_setting('transaction_read_only') as id, '{}' as settings`)
    expect(Object.keys((await print(url)).written)).toEqual(['on'])
  })

  test('a refusal to connect quotes nothing from the URL', async () => {
    const url = `${inject('postgresUrl')}?password=qq1&zz2=yy3`
    const { code, stderr } = await startImport(['--from', url]).ended
    expect([code, stderr]).toEqual([
      2,
      'dialog-planner: cannot read the database of --from: the connection failed (42704)\n',
    ])
  })
})

test.each([
  ['--from=postgres://me:qq1zz2@HOST/db', 'nothing listens at its host and port'],
  ['--from=postgres://me:qq1@zz2@HOST/db', 'nothing listens'],
  ['--from=postgres://me:qq1#zz2@HOST/db', 'nothing listens'],
  ['--from=postgres://me:qq1%2Fzz2@HOST/db', 'nothing listens'],
  ['--from=postgres://me:qq1/zz2@HOST/db', '%2F'],
  ['--from=postgres://me:qq1?zz2@HOST/db', '%3F'],
  ['--from=me:qq1zz2@HOST/db', 'must start with postgres://'],
  ['--form=postgres://me:qq1zz2@HOST/db', 'unknown option'],
  ['--watch=5', '--watch needs --apply'],
  ['--watch=0', '--watch: must be more than 0'],
  ['--tenant=', '--tenant: must be an id'],
])('%s is one line with no password, and exit code 2', async (flag, cause) => {
  const host = `127.0.0.1:${await freePort()}`
  const env = { IMPORT_FROM: `postgres://me:qq1zz2@${host}/db` }
  const { code, stdout, stderr } = await startImport([flag.replace('HOST', host)], env).ended
  expect([code, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(/^.*\n$/)
  expect(stderr).toContain(cause)
  expect(stderr).not.toMatch(/qq1|zz2/)
})
