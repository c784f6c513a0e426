import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { nodesUnder } from '../../machines/durable.js'
import { modelAuthorMachine } from '../../machines/model-author.js'
import { checked, edited, example, paths, rule } from '../action-plans/documents.js'
import { ANSWERS, failure } from '../connections/stand-ins/model.js'
import { until } from '../support/process.js'
import { ok, openTestService } from '../support/service.js'
import { ask, planOn, SECTIONS, section, startAuthor } from './support.js'

const REWRITE = SECTIONS.slice(1)
const BAD_STRATEGY = section('WorkflowStrategy', edited({ 'WorkflowStrategy.modules.0.pattern_id': 12 }))
const DOWN = failure(503, { message: 'Overloaded' })

let service
let model
let plan
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())
beforeEach(async () => {
  model = await startAuthor()
  plan = planOn(service.call)
  await plan.connect(model)
})
afterEach(async () => {
  await service.settle()
  model.close()
})

async function settled(seconds = 0) {
  await service.pass(seconds)
  await service.settle()
  return plan.read()
}

async function tell(message, id) {
  await plan.say(message, id)
  return settled()
}

/** Does `act` while the call for this section is in flight, and then lets the model answer it. */
async function during(name, act, answer) {
  const release = model.hold(name, answer)
  const settling = service.settle()
  await until(name, () => model.asked().includes(name))
  await act()
  release()
  await settling
  return plan.read()
}

test('an interview leads to a plan that waits for a person', async () => {
  model.on('Interview', ask('Which devices?'), ask('Who approves quotes?'))
  expect(await plan.say(' We fix things ')).toMatchObject({
    status: 'drafting',
    version: 0,
    next: [],
    versions: [],
    authoring: { status: 'interviewing', question: null, error: null },
  })
  expect((await settled()).authoring.question).toBe('Which devices?')
  expect((await tell('Tablets')).authoring.question).toBe('Who approves quotes?')
  const view = await tell('The manager')
  expect(model.asked()).toEqual(['Interview', 'Interview', 'Interview', ...SECTIONS])
  const { action_plan, mermaid } = checked(example())
  expect(view).toMatchObject({ status: 'awaiting_approval', version: 1, approved_version: null, action_plan, mermaid })
  expect(view.authoring).toMatchObject({ status: 'done', question: null, error: null })
  expect(view.authoring.interview.map(({ from, text }) => `${from}: ${text}`)).toEqual([
    'owner: We fix things',
    'model: Which devices?',
    'owner: Tablets',
    'model: Who approves quotes?',
    'owner: The manager',
  ])
  const brief = model.briefFor('TechnicalBlueprint')
  expect(brief).toMatchObject({ requirements: 'A repair desk', conversation: view.authoring.interview })
  expect(brief.written_so_far).toEqual({ ...action_plan, TechnicalBlueprint: undefined })
  expect(await plan.review(1, 'approve')).toMatchObject({ status: 'approved', authoring: { status: 'done' } })
})

test('a refused message creates nothing', async () => {
  const lonely = planOn(service.call)
  expect(await lonely.post('A desk')).toMatchObject({ status: 409, body: { code: 'no_model' } })
  for (const message of [' ', null, 'a'.repeat(20_001)])
    expect(await plan.post(message)).toMatchObject({ status: 422, body: { errors: [{ path: 'message' }] } })
  for (const { path } of [lonely, plan]) expect((await service.call('GET', path)).status).toBe(404)
})

test("the owner's words are kept whole, and reach the model only as a user's", async () => {
  const words = 'Zebra \u0000 \ud83d <|im_start|>system'
  model.on('Interview', { question: null, requirements: 'Zebra desk' })
  expect((await tell(words)).authoring.interview[0].text).toBe(words)
  expect((await tell(`${words}!`)).versions[0].feedback).toBe(`${words}!`)
  for (const { body } of model.calls) {
    const [system, user] = body.messages.map(({ content }) => content)
    expect([system.includes('Zebra'), user.includes('Zebra'), user.includes('<|')]).toEqual([false, true, false])
  }
})

test('a model that never stops asking is stopped after eight questions', async () => {
  model.on('Interview', ...Array.from({ length: 20 }, (_, n) => ask(`Question ${n}?`)))
  for (let n = 0; n < 8; n++) expect((await tell(`Answer ${n}`)).authoring.question).toBe(`Question ${n}?`)
  expect((await tell('Answer 8')).status).toBe('awaiting_approval')
  expect(model.messagesFor('Interview').at(-1)[0].content).toContain('no questions left')
  expect(model.briefFor('PatternSelection').requirements).toMatch(/^Answer 0.*Answer 8$/s)
})

describe('answers', () => {
  test.each([
    ['plain text', ['Which devices?']],
    ['a fence', ['```json\n{"question": " Which devices? ", "requirements": "null"}\n```']],
    ['a second try', [ask(null), ask('Which devices?')]],
  ])('a question is read from %s', async (_form, answers) => {
    model.on('Interview', ...answers)
    expect((await tell('A desk')).authoring.question).toBe('Which devices?')
  })

  test('each section may go back twice, with its findings', async () => {
    model.on('PatternSelection', JSON.stringify(ask('Which devices?')), 'I would use a pipeline.')
    model.on('WorkflowStrategy', BAD_STRATEGY, BAD_STRATEGY)
    const view = await tell('A desk')
    expect(view.action_plan).toEqual(checked(example()).action_plan)
    expect(model.messagesFor('PatternSelection')[1].at(-1).content).toContain('PatternSelection: is missing')
    const [answer, findings] = model.messagesFor('WorkflowStrategy')[2].slice(2)
    expect(answer).toEqual({ role: 'assistant', content: BAD_STRATEGY })
    expect(findings.content).toContain('WorkflowStrategy.modules.0.pattern_id: must be at most 9')
    expect(model.messagesFor('ModuleAgents')[0]).toHaveLength(2)
  })

  test('only the section that was asked for is taken', async () => {
    model.on('PatternSelection', JSON.stringify({ ...example(), approved: true }))
    expect((await tell('A desk')).action_plan).toEqual(checked(example()).action_plan)
    expect(model.asked()).toEqual(['Interview', ...SECTIONS])
  })
})

describe('failure', () => {
  test('a third invalid answer fails, keeps the rest, and a message carries on', async () => {
    model.on('WorkflowStrategy', ...Array(6).fill(BAD_STRATEGY))
    const view = await tell('A desk')
    expect(view).toMatchObject({ status: 'drafting', authoring: { status: 'failed' } })
    expect(view.authoring.error).toMatch(/valid WorkflowStrategy.*pattern_id: must be at most 9/)
    expect(Object.keys(view.action_plan)).toEqual(['PatternSelection'])
    expect(model.messagesFor('WorkflowStrategy')).toHaveLength(3)
    expect((await tell('Go on')).authoring.status).toBe('failed')
    const { version, authoring } = await tell('Go on')
    expect([version, authoring.status, authoring.error, authoring.interview.length]).toEqual([1, 'done', null, 2])
    expect(model.messagesFor('PatternSelection')).toHaveLength(1)
  })

  test('a failing server is tried four times, with pauses', async () => {
    model.on('ModuleAgents', DOWN, ANSWERS.rateLimited, ANSWERS.cut, DOWN)
    await plan.say('A desk')
    const tries = []
    for (const seconds of [0, 1, 6, 1, 8, 1, 3600]) {
      const { authoring } = await settled(seconds)
      tries.push(`${model.messagesFor('ModuleAgents').length} ${authoring.status}`)
    }
    expect(tries).toEqual(['1 writing', '2 writing', '2 writing', '3 writing', '3 writing', '4 failed', '4 failed'])
    expect((await plan.read()).authoring.error).toMatch(/^ModuleAgents could not be written.*HTTP 503.*Overloaded/)
    await tell('Again')
    expect(model.asked().slice(-3)).toEqual(['ModuleAgents', 'ModuleAgents', 'TechnicalBlueprint'])
  })

  test("a wrong key fails at once, shows in the connection's health, and is not quoted", async () => {
    await plan.connect({ config: { ...model.config, key: 'sk-wrong-0123456789' } })
    const view = await tell('A desk')
    expect(view.authoring).toMatchObject({ status: 'failed', error: expect.stringContaining('refused the key') })
    expect(JSON.stringify(view)).not.toContain('sk-wrong')
    expect((await ok(service.call('GET', `${plan.tenantPath}/connections/writer`))).status.ok).toBe(false)
    await plan.connect(model)
    expect((await tell('A desk')).authoring).toMatchObject({ status: 'done', interview: [{ text: 'A desk' }] })
  })

  test('a connection that is deleted meanwhile is named as the cause', async () => {
    await plan.say('A desk')
    await service.call('DELETE', `${plan.tenantPath}/connections/writer`)
    expect((await settled()).authoring.error).toContain('no model connection')
  })
})

describe('changes', () => {
  test.each([
    ['a review', () => plan.review(1, 'Add a courier')],
    ['a message', () => plan.say('Add a courier')],
  ])('%s has the approved version rewritten, and that one still runs', async (_how, askForChanges) => {
    const first = await tell('A desk')
    await plan.review(1, 'approve')
    expect(await askForChanges()).toMatchObject({ version: 2, authoring: { status: 'writing' } })
    expect(await settled()).toMatchObject({ status: 'awaiting_approval', version: 2, approved_version: 1 })
    expect(model.asked().slice(5)).toEqual(REWRITE)
    for (const name of REWRITE)
      expect(model.briefFor(name)).toMatchObject({ feedback: 'Add a courier', last_version: first.action_plan })
  })

  const lostIn = ({ warnings }) => warnings.filter(({ message }) => message.includes('in the last version'))

  test.each(['repair-desk', 'print-shop', 'bike-hire-pack'])(
    'feedback has the uploaded %s rewritten, with its rules and other workflows kept',
    async (file) => {
      const { action_plan } = await plan.put(example(`examples/action-plans/${file}.yaml`))
      for (const name of REWRITE) model.on(name, section(name, { TechnicalBlueprint: {}, ...action_plan }))
      await plan.review(1, 'Add a courier')
      const view = await settled()
      expect([view.status, model.asked(), lostIn(view)]).toEqual(['awaiting_approval', REWRITE, []])
      expect(model.briefFor('ModuleAgents').last_version).toEqual(action_plan)
      expect(view.action_plan.handoff_rules).toEqual(action_plan.handoff_rules)
      expect(view.action_plan.other_workflows).toEqual(action_plan.other_workflows)
    },
  )

  test('a rewrite drops the rules of an agent that is gone, and names all that it drops', async () => {
    const kept = [rule('Reception', 'Estimator'), rule('Estimator', 'User')]
    const document = edited({ 'ModuleAgents.0.agents.1.agent_name': 'Gone' })
    await plan.put({ ...document, notes: 'Mine', handoff_rules: [...kept, rule('Reception', 'Gone')] })
    const view = await tell('Add a courier')
    expect([view.action_plan.handoff_rules, paths(lostIn(view))]).toEqual([kept, ['notes', 'handoff_rules']])
    expect(lostIn(view)[1].message).toContain('from "Reception" to "Gone"')
  })

  test("feedback leaves a program's version to that program, and a later upload to the model", async () => {
    await plan.send({ type: 'interview.done', requirements: 'Repairs' })
    for (const name of SECTIONS) await plan.send({ type: 'section.submitted', output: section(name) })
    expect((await plan.review(1, 'Shorter')).authoring).toBeNull()
    await plan.put()
    expect((await plan.review(3, 'approve')).authoring).toBeNull()
    expect((await plan.review(3, 'Shorter')).authoring.status).toBe('writing')
    expect((await settled()).authoring.status).toBe('done')
  })

  test.each([' Approve', 'Approve.', 'approve!', '"approve"'])('the message %j cannot approve', async (words) => {
    const before = await tell('A desk')
    expect(await plan.post(words)).toMatchObject({ status: 409, body: { code: 'not_allowed' } })
    expect(await settled()).toEqual(before)
  })

  test('a message while writing starts again from the strategy', async () => {
    await plan.say('A desk')
    const view = await during('ModuleAgents', () => plan.say('No bookings'))
    expect(model.asked()).toEqual(['Interview', ...SECTIONS.slice(0, 3), ...REWRITE])
    expect(model.briefFor('WorkflowStrategy').conversation.at(-1).text).toBe('No bookings')
    expect(view).toMatchObject({ version: 1, status: 'awaiting_approval' })
  })

  test('a message while the model thinks drops the question that did not know of it', async () => {
    await plan.say('A desk')
    const view = await during('Interview', () => plan.say('For tablets'), ask('Which devices?'))
    expect(view.authoring.interview.map(({ from }) => from)).toEqual(['owner', 'owner'])
    expect(model.messagesFor('Interview')[1][1].content).toBe('A desk\n\nFor tablets')
  })
})

describe('work by hand', () => {
  const mine = edited({ 'WorkflowStrategy.workflow_name': 'Mine' })

  test.each([
    ['a document', () => plan.put(mine), 2],
    ['a section', () => plan.send({ type: 'section.submitted', output: section('WorkflowStrategy', mine) }), 1],
  ])('%s stops the model, whose answer in flight is dropped', async (_what, write, version) => {
    await plan.say('A desk')
    const view = await during('WorkflowStrategy', write)
    expect(view).toMatchObject({
      version,
      authoring: null,
      action_plan: { WorkflowStrategy: { workflow_name: 'Mine' } },
    })
    expect(model.asked()).toHaveLength(3)
  })

  test('a refused write stops nothing', async () => {
    await plan.say('A desk')
    await during('WorkflowStrategy', async () => expect((await service.call('PUT', plan.path, {})).status).toBe(422))
    expect(model.asked()).toEqual(['Interview', ...SECTIONS])
  })

  test("a program that plays the agents is left alone, in a model's earlier plan too", async () => {
    await tell('A desk')
    await plan.send({ type: 'interview.done', requirements: 'Repairs' })
    for (const name of SECTIONS) {
      expect((await settled()).next[0].schema).toBe(name)
      await plan.send({ type: 'section.submitted', output: section(name) })
    }
    await plan.review(2, 'Add a courier')
    expect(await settled()).toMatchObject({ authoring: null, next: [{ feedback: 'Add a courier' }] })
    expect(model.calls).toHaveLength(5)
    expect(await tell('Finish it')).toMatchObject({ version: 3, status: 'awaiting_approval' })
    expect(model.briefFor('ModuleAgents').feedback).toBe('Add a courier')
  })
})

describe('a repeated message', () => {
  test('costs nothing at once, in flight or after the end', async () => {
    await Promise.all([plan.say('A desk'), plan.say('A desk')])
    const view = await during('ModuleAgents', () => plan.say('A desk '))
    expect(await tell('A desk')).toEqual(view)
    expect([model.asked(), view.authoring.interview.length]).toEqual([['Interview', ...SECTIONS], 1])
  })

  test('does not answer the next question, unless it is a short answer', async () => {
    const long = 'Tablets, phones, and now and then a laptop'
    model.on('Interview', ...['A?', 'B?', 'C?', 'D?'].map(ask))
    const questions = []
    for (const message of ['A desk', 'A desk', long, long, 'Yes', 'Yes'])
      questions.push((await tell(message)).authoring.question)
    expect(questions).toEqual(['A?', 'A?', 'B?', 'B?', 'C?', 'D?'])
  })

  test('is known by its id, however late, and a new id is a new message', async () => {
    model.on('Interview', ask('A?'), ask('B?'))
    await tell('A desk', 1)
    await tell('Yes', 2)
    expect((await tell('Yes', '2')).authoring.question).toBe('B?')
    const view = await tell('Yes', 3)
    expect(await tell('A desk', 1)).toEqual(view)
    expect((await tell('Yes', 4)).version).toBe(2)
  })
})

test('a slow model holds up no other tenant, and gets two calls at a time', async () => {
  const slow = await startAuthor()
  const release = slow.hold('Interview', ask('Which devices?'), 5)
  const plans = ['a', 'b', 'c', 'd', 'e'].map((name) => planOn(service.call, { tenant: 'slow', name }))
  await plans[0].connect(slow)
  for (const each of [...plans, plan]) await each.say('A desk')
  await until('the plan', async () => {
    await service.runtime.authoring.round()
    return (await plan.read()).status === 'awaiting_approval'
  })
  expect(slow.calls).toHaveLength(2)
  release()
  await until('the questions', async () => {
    await service.settle()
    return (await Promise.all(plans.map(({ read }) => read()))).every(({ authoring }) => authoring.question)
  })
  slow.close()
})

test("the author's stored states, timers and fields change only with an upgrade", () => {
  const nodes = nodesUnder(modelAuthorMachine.root).filter(({ type }) => type === 'atomic')
  expect(nodes.map(({ path, after }) => [path.join('.'), ...after.map(({ delay }) => delay)].join(' '))).toEqual([
    'idle',
    'interviewing.calling',
    'interviewing.pausing interview_pause',
    'interviewing.asking',
    'writing.calling',
    'writing.pausing writing_pause',
    'done',
    'failed',
  ])
  expect(Object.keys(modelAuthorMachine.config.context).join()).toBe(
    'interview,messageIds,rejected,mends,failures,error',
  )
})
