import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { approveTeam } from '../support/action-plans.js'
import { gist, silentWith } from '../support/plans.js'
import { ok, openTestService, QUICKEST, scratchFolder } from '../support/service.js'
import { documentOf, member } from './documents.js'

let service
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())

async function running(modules, settings, on = service) {
  const dialog = await on.dialog()
  await approveTeam(on.call, dialog, documentOf(...modules))
  await dialog.configure({ action_plan: 'team', ...settings })
  return dialog
}
const organic = (...agents) => ({ pattern: 'Organic', agents })
const report = async (dialog, type, { plan_id }, fields) => (await dialog.send(type, { plan_id, ...fields })).plan
const nameIn = ({ agent }) => agent?.agent_name ?? null
const REPLIES = 'reply inform []'
const DRAFTS = 'reply inform [notify:draft] operator_approval'
const ESCALATES = 'silent escalate [notify:escalation] operator_response'

describe('turns', () => {
  test('go through the modules, and the dialog goes on with no agent after the last', async () => {
    const dialog = await running([organic('A', 'B'), organic('C')])
    const first = await dialog.say()
    expect(first.agent).toEqual({
      agent_name: 'A',
      agent_type: 'worker',
      objective: 'Answer',
      module_index: 0,
      module_name: 'Part 0',
      human_interaction: 'none',
      generation_mode: null,
      agent_tools: [],
    })
    const second = await report(dialog, 'agent.handoff', first, { to: 'B' })
    const third = await report(dialog, 'agent.done', second)
    expect([second, third].map((plan) => [gist(plan), nameIn(plan)])).toEqual([
      [REPLIES, 'B'],
      [REPLIES, 'C'],
    ])
    expect((await dialog.view()).agent).toEqual(third.agent)
    expect(await dialog.send('agent.done', third)).toMatchObject({ plan: null, dialog: { agent: null } })
    const after = await dialog.say()
    expect([gist(after), after.agent, (await dialog.attempt('agent.done', after)).status]).toEqual([REPLIES, null, 409])
  })

  test("take any plan of the present turn, and none of an earlier one, even the same agent's", async () => {
    const dialog = await running([organic('A', 'B'), organic('C')])
    const [first, second] = [await dialog.say(), await dialog.say()]
    const back = await report(dialog, 'agent.handoff', await report(dialog, 'agent.handoff', first, { to: 'B' }), {
      to: 'A',
    })
    for (const { plan_id } of [first, second, { plan_id: 'unknown' }]) {
      for (const type of ['agent.handoff', 'agent.done']) {
        const { status, body } = await dialog.attempt(type, { plan_id, to: 'B' })
        expect([status, body.code, nameIn(body.dialog)]).toEqual([409, 'stale_plan', 'A'])
      }
    }
    expect(nameIn(await report(dialog, 'agent.done', back))).toBe('C')
  })

  test('follow the pattern, up to an operator', async () => {
    const dialog = await running([{ pattern: 'Escalation', agents: ['A', 'B'] }])
    const first = await dialog.say()
    const { status, body } = await dialog.attempt('agent.handoff', { plan_id: first.plan_id, to: 'operator' })
    expect([status, body.code, body.allowed]).toEqual([409, 'not_allowed', ['B']])
    const last = await report(dialog, 'agent.handoff', first, { to: 'B' })
    expect(gist(await report(dialog, 'agent.handoff', last, { to: 'operator' }))).toBe(ESCALATES)
    await dialog.send('operator.release')
    expect(nameIn(await dialog.say())).toBe('B')
  })

  test('do not exist without an action plan', async () => {
    const dialog = await service.dialog()
    const plan = await dialog.say()
    expect([plan.agent, (await dialog.attempt('agent.done', plan)).body.code]).toEqual([null, 'not_allowed'])
  })
})

describe('interaction modes', () => {
  test.each([
    ['none', 'auto', REPLIES],
    ['context', 'auto', REPLIES],
    ['context', 'semi_auto', DRAFTS],
    ['approval', 'auto', DRAFTS],
    ['feedback', 'auto', DRAFTS],
    ['single', 'auto', REPLIES],
    ['approval', 'manual', 'silent inform [notify:action_required]'],
  ])('a handoff to a %s agent in %s: %s', async (human_interaction, operator_mode, expected) => {
    const dialog = await running([organic('A', member('B', { human_interaction }))], { operator_mode })
    expect(gist(await report(dialog, 'agent.handoff', await dialog.say(), { to: 'B' }))).toBe(expected)
  })

  test("an agent's raising of the mode does not stop the reply before it", async () => {
    const dialog = await running([organic('A', member('B', { human_interaction: 'approval' }))])
    const first = await dialog.say()
    await report(dialog, 'agent.handoff', first, { to: 'B' })
    expect([(await dialog.view()).operator_mode, await dialog.maySend(first)]).toEqual(['semi_auto', true])
  })

  test.each([
    ['feedback', 3],
    ['approval', 1],
  ])('a %s agent may redraft %i times', async (human_interaction, redrafts) => {
    const agent = member('A', { human_interaction, max_consecutive_auto_reply: 3 })
    const dialog = await running([organic(agent)], { approval: { max_redrafts: 1 } })
    const plans = [await dialog.say()]
    while (gist(plans.at(-1)) === DRAFTS)
      plans.push(await report(dialog, 'operator.reject', plans.at(-1), { then: 'redraft' }))
    expect(plans.map(gist)).toEqual([...Array(redrafts + 1).fill(DRAFTS), ESCALATES])
  })

  test('a single agent passes the turn on once its reply has gone out', async () => {
    const single = (name) => member(name, { human_interaction: 'single' })
    const dialog = await running([organic(single('A'), single('B')), organic(single('C'))])
    await dialog.say(silentWith())
    const draft = await dialog.say({ operator_mode: 'semi_auto' })
    expect(nameIn(await dialog.view())).toBe('A')
    const approved = await report(dialog, 'operator.approve', draft)
    expect([nameIn(approved), (await dialog.attempt('agent.done', approved)).body.code]).toEqual(['A', 'stale_plan'])
    expect([await dialog.say(), await dialog.say(), await dialog.say()].map(nameIn)).toEqual(['B', 'C', null])
  })
})

describe('limits', () => {
  const LIMITED = [organic(member('A', { max_consecutive_auto_reply: 2 }), 'B')]

  test.each(
    [
      ['nothing', async () => {}, [REPLIES, ESCALATES]],
      [
        'an approval',
        async (dialog) => report(dialog, 'operator.approve', await dialog.say({ operator_mode: 'semi_auto' })),
      ],
      [
        'a reply',
        async (dialog) => {
          await dialog.say({ operator_mode: 'manual' })
          await dialog.send('operator.reply', { text: 'Hello' })
        },
      ],
      ['a release', async (dialog) => [await dialog.send('operator.takeover'), await dialog.send('operator.release')]],
      [
        'a new turn',
        async (dialog, plan) =>
          report(dialog, 'agent.handoff', await report(dialog, 'agent.handoff', plan, { to: 'B' }), { to: 'A' }),
        [REPLIES, ESCALATES],
      ],
    ].map(([name, act, expected = [REPLIES, REPLIES, ESCALATES]]) => [name, act, expected]),
  )('two replies in a turn, with %s after the first', async (_name, act, expected) => {
    const dialog = await running(LIMITED)
    await act(dialog, await dialog.say())
    for (const [at, plan] of expected.entries()) expect(gist(await dialog.say({ trace_id: `loop-${at}` }))).toBe(plan)
    expect((await dialog.read('/escalations')).items).toMatchObject([
      {
        loop_id: `loop-${expected.length - 1}`,
        escalation_reason: expect.stringContaining('max_consecutive_auto_reply'),
      },
    ])
  })

  test('the 51st handoff with no message escalates', async () => {
    const dialog = await running([organic('A', 'B')])
    let plan = await dialog.say()
    const handOff = async (times) => {
      for (let count = 0; count < times; count++)
        plan = await report(dialog, 'agent.handoff', plan, { to: nameIn(plan) === 'A' ? 'B' : 'A' })
      return gist(plan)
    }
    await handOff(2)
    await dialog.say()
    expect([await handOff(50), await handOff(1)]).toEqual([REPLIES, ESCALATES])
    // The executor may well report on the plan that escalated. That is no second escalation.
    expect(await handOff(1)).toBe('silent escalate [notify:action_required] operator_response')
    expect((await dialog.read('/escalations')).items).toMatchObject([{ operator_alert_flag: true }])
    await dialog.send('operator.release')
    expect(await handOff(1)).toBe(REPLIES)
  })
})

describe('versions', () => {
  test('only a plan with an approved version can be set', async () => {
    const dialog = await service.dialog()
    await ok(service.call('PUT', `${dialog.tenantPath}/action-plans/team`, documentOf(organic('A'))))
    for (const settings of [{ action_plan: 'team' }, { channel_accounts: { shop: { action_plan: 'team' } } }])
      expect((await service.call('PUT', `${dialog.tenantPath}/settings`, settings)).status).toBe(422)
  })

  test('a payment that comes before any message is thanked by the first agent, under its approval', async () => {
    const dialog = await running([organic(member('A', { human_interaction: 'approval' }))])
    await dialog.send('payment.requested', { payment_id: 'p' })
    const { plan } = await dialog.send('payment.confirmed', { payment_id: 'p' })
    expect([gist(plan), nameIn(plan)]).toEqual(['reply confirm [notify:draft] operator_approval', 'A'])
    await approveTeam(service.call, dialog, documentOf(organic('New')))
    expect(nameIn(await dialog.say())).toBe('A')
    const replayed = service.call('POST', `${dialog.tenantPath}/replay`, { settings: { action_plan: 'team' } })
    expect(await ok(replayed)).toMatchObject({ inputs: 3, changed: 0 })
  })

  test('a channel account may have its own', async () => {
    const dialog = await running([organic('A')], {
      action_plan: null,
      channel_accounts: { shop: { action_plan: 'team' } },
    })
    expect([await dialog.say(), await dialog.say({ channel_account_id: 'shop' })].map(nameIn)).toEqual([null, 'A'])
    await dialog.send('operator.close')
    expect(nameIn(await dialog.say()), 'the account is remembered').toBe('A')
  })

  test('a dialog stays on its version across an approval and a restart, until it closes', async ({
    onTestFinished,
  }) => {
    const folder = scratchFolder()
    onTestFinished(folder.remove)
    const first = await openTestService(QUICKEST, { dataDir: folder.path })
    const { tenant, id, ...started } = await running([organic('Old', 'Older')], {}, first)
    const plan = await started.say()
    await approveTeam(first.call, started, documentOf(organic('New')))
    await first.close()

    const second = await openTestService(QUICKEST, { dataDir: folder.path, databaseUrl: first.options.databaseUrl })
    onTestFinished(second.close)
    const dialog = await second.dialog(null, { tenant, id })
    expect(nameIn(await (await second.dialog(null, { tenant })).say())).toBe('New')
    expect(nameIn(await report(dialog, 'agent.handoff', plan, { to: 'Older' }))).toBe('Older')
    await dialog.configure({})
    expect(nameIn(await dialog.say())).toBe('Older')
    await dialog.configure({ action_plan: 'team' })
    await dialog.send('operator.close')
    expect(nameIn(await dialog.say())).toBe('New')
  })
})
