import { afterEach, beforeEach, describe, expect, inject, test } from 'vitest'
import { ANSWERS } from '../connections/stand-ins/model.js'
import { createDatabase } from '../support/postgres.js'
import { killAll, startInstance, until } from '../support/process.js'
import { QUICK_START } from '../support/quick-start.js'
import { openTestService, SECRET_KEY, scratchFolder } from '../support/service.js'
import { planOn, SECTIONS, startAuthor } from './support.js'

const STEPS = ['Interview', ...SECTIONS]
const WITH_ONE_REPEAT = STEPS.toSpliced(3, 0, 'ModuleAgents')

let model
beforeEach(async () => {
  model = await startAuthor()
})
afterEach(async () => {
  await killAll()
  model.close()
})

const reaching = (name) => until(name, () => model.asked().includes(name))
const written = (plan) => until('the plan', async () => (await plan.read()).status === 'awaiting_approval')

/** Leaves the instance waiting for the model's ModuleAgents. */
async function begin({ call }) {
  model.on('ModuleAgents', ANSWERS.slow)
  const plan = planOn(call, { tenant: 'shop' })
  await plan.connect(model)
  await plan.say('A desk')
  await reaching('ModuleAgents')
}

test.each(['SIGKILL', 'SIGTERM'])(
  'after %s, the embedded store carries on from the step in hand',
  async (signal) => {
    const folder = scratchFolder()
    const env = { DATA_DIR: folder.path, SECRET_KEY }
    const first = await startInstance(env, QUICK_START)
    await begin(first)
    await first.stop(signal)
    const second = await startInstance(env, QUICK_START)
    await written(planOn(second.call, { tenant: 'shop' }))
    expect(model.asked()).toEqual(WITH_ONE_REPEAT)
    await second.stop()
    folder.remove()
  },
  180_000,
)

describe.runIf(inject('postgresUrl'))('two instances', () => {
  const newEnv = async () => ({ DATABASE_URL: await createDatabase(inject('postgresUrl')), SECRET_KEY })

  test('share the work on many plans, and pay for each step once', async () => {
    const env = await newEnv()
    const instances = await Promise.all([startInstance(env, QUICK_START), startInstance(env, QUICK_START)])
    const names = Array.from({ length: 8 }, (_, n) => `plan-${n}`)
    const plans = names.flatMap((name) => instances.map(({ call }) => planOn(call, { tenant: 'shop', name })))
    await plans[0].connect(model)
    await Promise.all(plans.map((plan) => plan.say('A desk')))
    await Promise.all(plans.map(written))
    expect(model.asked().sort()).toEqual(names.flatMap(() => STEPS).sort())
  }, 180_000)

  test('one takes over when the other is killed', async () => {
    const env = await newEnv()
    const first = await startInstance(env, QUICK_START)
    await begin(first)
    const second = await startInstance(env, QUICK_START)
    await first.stop('SIGKILL')
    await written(planOn(second.call, { tenant: 'shop' }))
    expect(model.asked()).toEqual(WITH_ONE_REPEAT)
  }, 180_000)

  test.each([
    ['a lease that is renewed keeps a long call from the other', true, STEPS],
    ['an answer that comes after its lease was taken over is dropped', false, WITH_ONE_REPEAT],
  ])('%s', async (_name, renews, asked) => {
    const first = await openTestService('PostgreSQL')
    const second = await openTestService('PostgreSQL', { databaseUrl: first.options.databaseUrl }, first.clock)
    const plan = planOn(first.call)
    await plan.connect(model)
    await plan.say('A desk')
    const release = model.hold('ModuleAgents')
    const settling = first.settle()
    await reaching('ModuleAgents')
    for (let n = 0; n < 6; n++) {
      first.clock.nowMs += 10_000
      if (renews) await first.runtime.authoring.round()
      await second.settle()
    }
    release()
    await settling
    expect(await plan.read()).toMatchObject({ status: 'awaiting_approval', authoring: { status: 'done' } })
    expect(model.asked()).toEqual(asked)
    await Promise.all([first.close(), second.close()])
  })
})
