import { describe, expect, test } from 'vitest'
import { gatedService, hasPostgres, pipelineDatabase } from './import-support.js'

const setUp = (changes) => Promise.all([pipelineDatabase(changes), gatedService()])

describe.runIf(hasPostgres)('--apply', () => {
  test("it keeps the owner's settings, posts only what differs, and then has nothing to do", async () => {
    const [database, service] = await setUp(`insert into elo_t_dialogs values ('a/b?', 'shop', null, false)`)
    const owners = {
      tone: 'formal',
      channel_accounts: { other: { operator_mode: 'manual' } },
      stages: { offer: { wait_for: 'payment_confirmation' }, own: { template_id: 'mine' } },
      prompts: { own: 'Mine' },
    }
    await service
      .dialog('any')
      .configure(JSON.stringify(owners).replace('{', '{"pricing_action":{"type":"x","chat":98765432109876543211},'))
    await service.dialog('a/b?').send('mode.set', { mode: 'auto' })
    await service.dialog('vip').send('vip.set', { is_vip: true })
    await service.dialog('no-row').send('vip.set', { is_vip: true })

    const { code, stdout } = await service.apply(database.url)
    expect([code, stdout]).toEqual([0, 'Read 2 tenants, saved the settings of 2, and posted 2 events.\n'])
    expect(service.calls.filter((line) => /^GET .*dialogs/.test(line))).toEqual(['GET shop/dialogs'])
    expect(service.writes()).toEqual([
      'POST shop/dialogs/a%2Fb%3F/events',
      'POST shop/dialogs/held/events',
      'PUT 007/settings',
      'PUT shop/settings',
    ])
    const { body, text } = await service.call('GET', '/v1/tenants/shop/settings')
    expect(body).toMatchObject(owners)
    expect(body).toMatchObject({ operator_mode: 'semi_auto', stages: { offer: { template_id: 'own' } } })
    expect(text).toMatch(/98765432109876543211.*12345678901234567891/)
    expect(await Promise.all(['plain', 'held', 'a/b?', 'no-row'].map(service.marks))).toEqual([
      'absent',
      ['manual', false],
      [null, false],
      [null, true],
    ])

    await service.apply(database.url)
    expect(service.writes()).toEqual([])
  })

  test('it reads again when the owner saves in between, with no transaction open', async () => {
    const [{ url, sql }, service] = await setUp()
    let open: unknown
    service.before = async (line) => {
      if (line !== 'PUT shop/settings' || open) return
      open =
        await sql`select from pg_stat_activity where datname = current_database() and application_name like '%import' and xact_start is not null`
      await service.dialog('any').configure({ tone: 'urgent' })
    }
    expect((await service.apply(url)).code).toBe(0)
    expect(open).toHaveLength(0)
    expect(await service.settings()).toMatchObject({ tone: 'urgent', operator_mode: 'semi_auto' })
  })

  test('what is missing, or hidden from the role, resets nothing', async () => {
    const [database, service] = await setUp()
    await service.apply(database.url)
    service.writes()
    const url = await database.reader(
      (role) => `
        grant select (id) on elo_t_tenants to ${role};
        grant select (id, tenant_id) on elo_t_channel_accounts, elo_t_dialogs to ${role};
        grant select (code, level, vertical_id, tenant_id, version, system_prompt) on elo_prompts to ${role};
        grant select on elo_funnel_stages, elo_stage_fields, elo_t_funnel_stage_overrides to ${role};
        alter table elo_stage_fields enable row level security`,
    )
    const { code, stderr } = await service.apply(url)
    expect([code, service.writes()]).toEqual([0, []])
    expect(stderr).toContain('elo_t_tenants: the role may not read the column settings')
    expect(stderr).toContain('elo_prompts: skipped the table: the role may not read the column is_active')
    expect(stderr).toContain('elo_stage_fields: skipped the table: row security shows the role no rows')

    await database.run(`
      alter table elo_t_tenants drop settings; alter table elo_t_channel_accounts drop operator_mode;
      alter table elo_t_dialogs drop is_vip; alter table elo_stage_fields drop is_required;
      alter table elo_funnel_stages drop behavior_type, drop behavior_config, drop on_enter_actions;
      update elo_funnel_stages set on_exit_actions = '5' where id = 4; drop table elo_prompts`)
    expect([(await service.apply(database.url)).code, service.writes()]).toEqual([0, []])
  })

  test('a row that is switched off takes back what it gave, and no more', async () => {
    const [database, service] = await setUp(`update elo_funnel_stages set on_enter_actions = '["log"]'`)
    await service.apply(database.url)
    const edited = await service.settings()
    Object.assign(edited.stages.intake, { wait_for: 'external_callback', template_id: 'mine' })
    edited.prompts['device.model'] = 'Mine'
    await service.dialog('any').configure(edited)
    await database.run(`
      update elo_funnel_stages set is_active = false where id = 1;
      insert into elo_t_funnel_stage_overrides values ('shop', 4, true);
      update elo_prompts set is_active = false where code = 'inform' or version = 10;
      update elo_t_channel_accounts set operator_mode = null`)
    await service.apply(database.url)
    const { stages, prompts, channel_accounts: accounts } = await service.settings()
    expect(Object.keys(stages)).toEqual(['intake'])
    expect(stages.intake).toMatchObject({
      behavior_type: null,
      fields: [],
      on_enter_actions: [],
      wait_for: 'external_callback',
      template_id: 'mine',
    })
    expect(prompts).toEqual({ 'device.model': 'Mine', greeting: 'ninth' })
    expect(accounts.web.operator_mode).toBeNull()
  })

  test("reminders become follow-ups, beside the owner's time to close", async () => {
    const remind = (minutes, id = 4) =>
      `update elo_funnel_stages set behavior_config = '{"reminder_intervals": ${minutes}}' where id = ${id};`
    const [database, service] = await setUp(remind('[30, 1440]') + remind('[5]', 1))
    await service.dialog('any').configure({ stages: { offer: { follow_ups: { close_after_seconds: 99 } } } })
    async function followUpsAfter(change) {
      await database.run(change)
      await service.apply(database.url)
      const { offer, intake } = (await service.settings()).stages
      return [offer.follow_ups, intake?.follow_ups]
    }
    const offer = (after_seconds) => ({ after_seconds, close_after_seconds: 99 })
    const intake = { after_seconds: [300], close_after_seconds: null }
    expect(await followUpsAfter('select')).toEqual([offer([1800, 86_400]), intake])
    service.writes()
    expect(await followUpsAfter(remind('null'))).toEqual([offer([1800, 86_400]), intake])
    expect(service.writes()).toEqual([])
    expect(await followUpsAfter(remind('[]'))).toEqual([offer([]), intake])
    expect(await followUpsAfter(remind('[1]'))).toEqual([offer([60]), intake])
    expect(await followUpsAfter('update elo_funnel_stages set is_active = false')).toEqual([offer([]), undefined])
  })

  test.each([
    [5_000_000, 'With its defaults filled in, the settings document is larger than 4 MiB'],
    [9_000_000, 'they are larger than the 8 MiB'],
  ])('settings of over 1 MiB are saved, and a tenant with %i bytes stops no other', async (bytes, refusal) => {
    const [{ url }, service] = await setUp(
      `insert into elo_prompts values ('long', 'tenant', null, '007', 1, true, repeat('x', ${bytes}))`,
    )
    const stages = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`stage-${index}`, {}]))
    await service.dialog('any').configure({ stages, prompts: { long: 'x'.repeat(1_500_000) } })
    const { code, stderr } = await service.apply(url)
    expect(code).toBe(1)
    expect(stderr).toContain(`settings not saved: tenant 007: ${refusal}`)
    expect((await service.settings()).operator_mode).toBe('semi_auto')
  })

  test('it follows a list past its first page', async () => {
    const [{ url }, service] = await setUp(
      `insert into elo_t_dialogs select n, 'shop', null, true from generate_series(1, 520) n`,
    )
    expect((await service.apply(url)).stdout).toContain('posted 522 events')
    expect((await service.apply(url)).stdout).toContain('posted 0 events')
  })

  test('a wrong key or URL, or no service, is one line', async () => {
    const [{ url }, service] = await setUp()
    const fails = async (flags, code, line) =>
      expect(await service.apply(url, ['--vertical', '1', ...flags])).toMatchObject({
        code,
        stdout: '',
        stderr: expect.stringMatching(line),
      })
    await fails(['--key', 'wrong', '--watch', '1'], 2, /^dialog-planner: the service needs a valid admin key.*\n$/)
    await fails(['--url', `${service.url}/v1`], 2, /^dialog-planner: --url is not the root of the service\n$/)
    service.before = () => true
    await fails(['--watch', '1'], 1, /^dialog-planner: no answer from http:.*\n$/)
  })
})
