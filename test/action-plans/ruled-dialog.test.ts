import { readFileSync } from 'node:fs'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { actionPlans, actionPlanVersions } from '../../src/store/schema.js'
import { startModel } from '../connections/stand-ins/model.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { approveTeam } from '../support/action-plans.js'
import { ok, openTestService } from '../support/service.js'
import { checked, documentOf, member, PRINT_SHOP, rule } from './documents.js'

const service = await openTestService()
afterAll(() => service.close())

async function running(document, ids) {
  const dialog = await service.dialog(null, ids)
  await approveTeam(service.call, dialog, document)
  await dialog.configure({ action_plan: 'team' })
  return dialog
}
const handOff = (dialog, { plan_id }, to) => dialog.attempt('agent.handoff', { plan_id, to })
const allowedAt = async (dialog, plan) => (await handOff(dialog, plan, 'User')).body.allowed

test('an executor is given the conditions, and follows the rules across modules', async () => {
  const dialog = await running(readFileSync(PRINT_SHOP))
  let plan = await dialog.say()
  expect(plan.agent.handoff_rules).toEqual([
    { action: 'handoff', to: 'Copywriter', condition: 'The client needs a text written' },
    { action: 'handoff', to: 'Proofreader', condition: 'The client has a text already' },
  ])
  const modules = []
  for (const to of ['Proofreader', 'Copywriter', 'Proofreader', 'Dispatcher']) {
    plan = (await ok(handOff(dialog, plan, to))).plan
    modules.push(plan.agent.module_index)
  }
  expect([modules, await allowedAt(dialog, plan)]).toEqual([[2, 1, 2, 3], []])
  expect((await dialog.say()).agent).toMatchObject({ agent_name: 'Dispatcher', handoff_rules: [{ action: 'wait' }] })
})

test('the built-in model is told the conditions', async () => {
  const [writer, bot] = [await startModel(), await startTelegram()]
  onTestFinished(() => {
    writer.close()
    bot.close()
  })
  const dialog = await running(readFileSync(PRINT_SHOP), { id: 'tg:7001' })
  await ok(service.call('PUT', `${dialog.tenantPath}/connections/writer`, writer.config))
  await ok(service.call('PUT', `${dialog.tenantPath}/connections/tg`, bot.config))
  writer.next({ handoff_to: 'Proofreader' }, { handoff_to: 'Dispatcher' }, { reply: 'Ready on Friday.' })
  bot.write(7001, 'Print this as it is')
  await service.poll()
  await service.settle()
  expect(bot.textsTo(7001)).toEqual(['Ready on Friday.'])
  expect(writer.calls.slice(-3).map(({ body }) => body.messages[0].content)).toEqual([
    expect.stringContaining('"The client has a text already" applies: set "handoff_to" to "Proofreader"'),
    expect.stringContaining('"The client accepts the proof" applies: set "handoff_to" to "Dispatcher"'),
    expect.stringContaining('Once your work is done: reply and wait for the client'),
  ])
})

const ruled = (first, ...rules) => ({
  ...documentOf(...[first, 'Y', 'Z'].map((agent) => ({ pattern: 'Pipeline', agents: [agent] }))),
  handoff_rules: rules,
})
const SINGLE = member('X', { human_interaction: 'single' })

test('a single agent whose rules have conditions keeps the turn until it hands off', async () => {
  const dialog = await running(ruled(SINGLE, rule('X', 'Z', 'price asked'), rule('Z', 'Y'), rule('Y', 'User')))
  await dialog.say('Hello')
  const plan = await dialog.say('How much?')
  expect(plan).toMatchObject({ should_respond: true, agent: { agent_name: 'X' } })
  expect((await ok(handOff(dialog, plan, 'Z'))).plan.agent.agent_name).toBe('Z')
})

test('the check warns of rules that a single agent never gets to follow', () => {
  const { warnings } = checked(ruled(SINGLE, rule('X', 'Z', 'price asked'), rule('X', 'Y')))
  expect(warnings).toEqual([{ path: 'handoff_rules', message: expect.stringContaining('"X" is single') }])
})

test('agents that are done in a circle end with a person', async () => {
  const dialog = await running(ruled('X', rule('X', 'Z'), rule('Z', 'Y'), rule('Y', 'X')))
  let plan = await dialog.say()
  for (let n = 0; n <= 50; n++) plan = (await dialog.send('agent.done', { plan_id: plan.plan_id })).plan
  expect(plan.reason_code).toBe('agent_handoff_limit')
})

// Recorded from 0.1. It has one-agent Organic modules A and B, and the rules A to D and B to terminate.
const old = JSON.parse(readFileSync('test/action-plans/stored-by-0.1.json', 'utf8'))

async function storeAs01({ tenant }, state) {
  const { db } = service.runtime.store
  const key = { tenantId: tenant, name: 'team' }
  await db.insert(actionPlans).values({ ...key, revision: 1, state: JSON.stringify(state) })
  if (state.value === 'approved')
    await db.insert(actionPlanVersions).values({ ...key, version: 1, document: JSON.stringify(state.context.document) })
}

test('a version that 0.1 approved keeps its handoffs, diagram and chart, until it is uploaded again', async () => {
  const dialog = await service.dialog()
  const { document } = old.state.context
  await storeAs01(dialog, old.state)
  await dialog.configure({ action_plan: 'team' })
  expect((await dialog.read('/action-plans/team')).mermaid).toBe(old.mermaid)
  expect(await dialog.read('/action-plans/team/chart')).toEqual(old.chart)

  const { other_workflows: _unknownTo01, ...uploaded } = document
  const first = await dialog.say()
  await approveTeam(service.call, dialog, uploaded)
  expect([first.agent.handoff_rules, await allowedAt(dialog, first)]).toEqual([undefined, []])
  const second = (await dialog.send('agent.done', { plan_id: first.plan_id })).plan
  expect((await dialog.send('agent.done', { plan_id: second.plan_id })).plan.agent.agent_name).toBe('C')

  const later = await service.dialog(null, { tenant: dialog.tenant })
  expect(await allowedAt(later, await later.say())).toEqual(['D'])
})

test('a version that 0.1 left awaiting approval runs what its diagram shows', async () => {
  const dialog = await service.dialog()
  const state = { ...old.state, value: 'awaiting_approval', context: { ...old.state.context, approvedVersion: null } }
  await storeAs01(dialog, state)
  const { mermaid } = await dialog.read('/action-plans/team')
  const review = { type: 'review', version: 1, message: 'approve' }
  expect((await ok(service.call('POST', `${dialog.tenantPath}/action-plans/team/events`, review))).mermaid).toBe(
    mermaid,
  )
  await dialog.configure({ action_plan: 'team' })
  const drawn = [...mermaid.matchAll(/A1->>A(\d): hands off/g)].map(([, id]) => 'ABCD'[id - 1])
  expect(await allowedAt(dialog, await dialog.say())).toEqual(drawn)
})
