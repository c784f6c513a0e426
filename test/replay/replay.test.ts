import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { documentOf } from '../action-plans/documents.js'
import { approveTeam } from '../support/action-plans.js'
import { gist } from '../support/plans.js'
import { DATABASES, inWaves, ok, openTestService, startExecutor } from '../support/service.js'

const SEMI = { operator_mode: 'semi_auto' }
const DRAFTS = 'reply inform [notify:draft] operator_approval'
const ESCALATES = 'silent escalate [notify:escalation] operator_response'
const DAY_SECONDS = 86_400

describe.each(DATABASES)('replay on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  const replay = ({ tenantPath }, settings, fields) =>
    ok(service.call('POST', `${tenantPath}/replay`, { settings, ...fields }))
  const changesIn = ({ changes }) =>
    changes.map(({ seq, type, before, after }) => [seq, type, gist(before), gist(after)])
  const sibling = ({ tenant }, id) => service.dialog(null, { tenant, id })

  test('against a baseline, only what the edit changes is a change', async () => {
    const dialog = await service.dialog(SEMI)
    await dialog.send('operator.approve', await dialog.say())
    await dialog.say()
    await service.pass(300)
    await dialog.configure({})
    const nothing = { inputs: 3, changed: 0, skipped: 0, groups: [] }
    expect((await replay(dialog, {})).changed).toBe(3)
    expect(await replay(dialog, {}, { baseline: ' Saved' })).toMatchObject(nothing)
    const formal = { tone: 'formal' }
    expect(await replay(dialog, formal, { baseline: JSON.stringify(formal) })).toMatchObject(nothing)
    const { groups } = await replay(dialog, formal, { baseline: 'saved' })
    const tones = { before: { response_goal: { tone: 'friendly' } }, after: { response_goal: formal } }
    expect(groups).toMatchObject([{ count: 2, examples: [tones] }])
    const back = await replay(dialog, SEMI, { baseline: 'saved' })
    expect([back.skipped, changesIn(back).at(-1)]).toEqual([1, [4, 'timer.approval', gist(null), ESCALATES]])
    expect(
      changesIn(await replay(dialog, {}, { baseline: SEMI }))
        .at(-1)
        .slice(1),
    ).toEqual(['timer.approval', ESCALATES, gist(null)])
    for (const [baseline, path] of [
      ['last', 'baseline'],
      [7, 'baseline'],
      [{ tone: 'rude' }, 'baseline.tone'],
    ]) {
      const { status, body } = await service.call('POST', `${dialog.tenantPath}/replay`, { settings: {}, baseline })
      expect([status, body.errors[0].path]).toEqual([422, path])
    }
  })

  test('groups count every change, listed or not', async () => {
    const dialog = await service.dialog(SEMI)
    const angry = { context: { emotion: { valence: -0.9 } } }
    await Promise.all(
      Array.from({ length: 250 }, (_, n) => dialog.say({ dialog_id: 1000 + n, ...(n >= 210 && angry) })),
    )
    const report = await replay(dialog, { governance: { enabled: true } }, { baseline: 'saved' })
    expect(report).toMatchObject({ dialogs: 250, changed: 250, truncated: true, has_more_dialogs: false })
    expect(report.groups.map(({ count, goals, examples }) => [count, goals, examples.length])).toEqual([
      [210, { inform: 210 }, 5],
      [40, { escalate: 40 }, 5],
    ])
  })

  test('values that JSON rewrites are no change', async () => {
    const dialog = await service.dialog()
    const entities = '[{"type": "a", "value": [-0, 1.0, 1e400, 12345678901234567890, {"__proto__": 1}]}]'
    const body = JSON.stringify(dialog.message({ extracted: { entities: 0 } })).replace(
      '"entities":0',
      `"entities":${entities}`,
    )
    await ok(service.call('POST', '/elo-block3-planner', body))
    expect(await replay(dialog, {})).toMatchObject({ inputs: 1, changed: 0, skipped: 0 })
  })

  test('from semi_auto to auto, drafts become replies and their approvals are skipped', async () => {
    const dialog = await service.dialog(SEMI)
    const draft = await dialog.say()
    await dialog.send('draft.ready', { plan_id: draft.plan_id, text: 'Drafted' })
    await dialog.send('operator.approve', draft)
    const report = await replay(dialog, {})
    expect(report).toMatchObject({
      dialogs: 1,
      inputs: 3,
      changed: 1,
      skipped: 2,
      changes: [{ dialog_id: dialog.id, before: draft }],
    })
    expect(changesIn(report)).toEqual([[1, 'message', DRAFTS, 'reply inform []']])
  })

  test('an event about an approved plan applies to the reply that now needs no approval', async () => {
    const dialog = await service.dialog()
    await approveTeam(service.call, dialog, documentOf({ pattern: 'Pipeline', agents: ['A', 'B'] }))
    await dialog.configure({ ...SEMI, action_plan: 'team' })
    const { plan } = await dialog.send('operator.approve', await dialog.say())
    await dialog.send('agent.handoff', { plan_id: plan.plan_id, to: 'B' })
    const report = await replay(dialog, { action_plan: 'team' })
    expect([report.skipped, report.changes.map(({ after }) => after.agent.agent_name)]).toEqual([1, ['A', 'B']])
  })

  test('from auto to semi_auto, replies become drafts that nobody approves', async () => {
    const dialog = await service.dialog()
    await dialog.say()
    await service.pass(301)
    expect(changesIn(await replay(dialog, SEMI))).toEqual([
      [1, 'message', 'reply inform []', DRAFTS],
      [1, 'timer.approval', 'no plan', ESCALATES],
    ])
  })

  test('a change of mode shows where a burst ends, and not at each of its messages', async () => {
    const burst = { window_seconds: 3 }
    const dialog = await service.dialog({ ...SEMI, burst })
    await dialog.say()
    await dialog.say()
    await service.pass(3)
    expect(changesIn(await replay(dialog, { burst }))).toEqual([[3, 'timer.burst', DRAFTS, 'reply inform []']])
  })

  test('a shorter timeout fires before the approval, which is then skipped', async () => {
    const dialog = await service.dialog(SEMI)
    const draft = await dialog.say()
    await service.pass(100)
    await dialog.send('operator.approve', draft)
    const within = (timeout_seconds) => replay(dialog, { ...SEMI, approval: { timeout_seconds } })
    expect(await within(101)).toMatchObject({ changed: 0, skipped: 0 })
    expect(await within(100)).toMatchObject({
      changed: 1,
      skipped: 1,
      changes: [{ type: 'timer.approval', before: null }],
    })
  })

  test('a timer that no longer fires is one change, whatever fires after it', async () => {
    const dialog = await service.dialog({ callback: { timeout_seconds: 10 }, payment: { timeout_seconds: 20 } })
    await dialog.send('callback.requested', { callback_id: 'c' })
    await dialog.send('payment.requested', { payment_id: 'p' })
    await service.pass(30)
    const report = await replay(dialog, { callback: { timeout_seconds: null }, payment: { timeout_seconds: 20 } })
    expect(changesIn(report).toSorted()).toEqual([
      [3, 'timer.callback', 'silent - [notify:action_required] payment_confirmation', 'no plan'],
      [4, 'timer.payment', 'silent - [notify:action_required]', 'silent - [notify:action_required] external_callback'],
    ])
  })

  test('a message that the new settings would refuse is skipped', async () => {
    const dialog = await service.dialog()
    await dialog.say({ context: { trust_score: 80 } })
    expect(await replay(dialog, { governance: { enabled: true } })).toMatchObject({ inputs: 1, changed: 0, skipped: 1 })
  })

  test('max_dialogs and the list of 200 changes each truncate the report', async () => {
    const dialog = await service.dialog()
    for (const other of [await sibling(dialog), await sibling(dialog)]) await other.say()
    expect(await replay(dialog, {}, { max_dialogs: 2 })).toMatchObject({ dialogs: 2, truncated: false })
    expect(await replay(dialog, {}, { max_dialogs: 1 })).toMatchObject({ dialogs: 1, inputs: 1, truncated: true })
    await inWaves(198, () => dialog.say())
    expect(await replay(dialog, { tone: 'formal' })).toMatchObject({ changed: 200, truncated: false })
    await dialog.say()
    const report = await replay(dialog, { tone: 'formal' })
    expect(report).toMatchObject({ dialogs: 3, inputs: 201, changed: 201, skipped: 0, truncated: true })
    expect(report.changes).toHaveLength(200)
  })

  test.each([
    { operator_mode: 'semi' },
    { aproval: {} },
    { approval: { timeout_seconds: 0 } },
    { action_plan: 'none' },
  ])('the settings %j get the same 422 as a PUT', async (settings) => {
    const { tenantPath } = await service.dialog()
    const { status, body } = await service.call('POST', `${tenantPath}/replay`, { settings })
    expect([status, body]).toEqual([422, (await service.call('PUT', `${tenantPath}/settings`, settings)).body])
  })

  test('it covers the dialogs of the last week, or those active since a time, and skips a pruned one', async () => {
    const old = await service.dialog()
    const [pruned, whole] = [await sibling(old), await sibling(old)]
    for (const dialog of [old, pruned]) await dialog.say()
    service.clock.nowMs += 8 * DAY_SECONDS * 1000
    for (const dialog of [pruned, whole]) await dialog.say()
    expect(await replay(old, {})).toMatchObject({ dialogs: 2, inputs: 3, skipped: 0 })
    expect(await replay(old, {}, { since: '2020-01-01' })).toMatchObject({ dialogs: 3, inputs: 4, skipped: 0 })
    service.clock.nowMs += 83 * DAY_SECONDS * 1000
    await service.runtime.prune()
    const report = await replay(old, { tone: 'formal' }, { since: '2020-01-01' })
    expect(report).toMatchObject({ inputs: 2, skipped: 1, changed: 1, changes: [{ dialog_id: whole.id }] })
  })
})

test('a replay writes and sends nothing', async ({ onTestFinished }) => {
  const executor = await startExecutor()
  const service = await openTestService(undefined, { executorUrl: executor.url })
  onTestFinished(async () => [await service.close(), executor.close()])
  const dialog = await service.dialog()
  await dialog.say({ context: { emotion: { valence: -1 } } })
  const everything = async () => {
    await service.deliver()
    const lists = ['/settings', '/dialogs', '/escalations', '/deliveries?status=pending', '/stats?since=2020-01-01']
    return [await Promise.all(lists.map(dialog.read)), await dialog.history(), executor.attempts.length]
  }
  const before = await everything()
  const report = await ok(
    service.call('POST', `${dialog.tenantPath}/replay`, { settings: { governance: { enabled: true } } }),
  )
  expect(gist(report.changes[0].after)).toBe(ESCALATES)
  expect([await everything(), executor.attempts.length]).toEqual([before, 1])
})
