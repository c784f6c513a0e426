import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { edited } from '../action-plans/documents.js'
import { DATABASES, dialogOn, openTestService } from '../support/service.js'
import { planOn } from './support.js'

const withAgent = (name) => edited({ 'ModuleAgents.0.agents.0.agent_name': name })
const drawn = ({ action_plan, warnings, mermaid }) => ({ action_plan, warnings, mermaid })

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  test('every version reads as it stood, and only the approved one runs', async () => {
    const plan = planOn(service.call)
    const views = [await plan.put(withAgent('One')), await plan.put(withAgent('Two'))]
    await plan.review(2, 'approve')
    views.push(await plan.review(2, 'Shorter'), await plan.put(withAgent('Four')), await plan.review(4, 'Longer'))
    const versions = [
      { version: 1, status: 'replaced', feedback: null },
      { version: 2, status: 'approved', feedback: 'Shorter' },
      { version: 3, status: 'replaced', feedback: null },
      { version: 4, status: 'sent_back', feedback: 'Longer' },
      { version: 5, status: 'drafting', feedback: null },
    ]
    expect((await plan.read()).versions).toEqual(versions)
    for (const [at, summary] of versions.entries())
      expect(await plan.read(`/versions/${at + 1}`)).toEqual({ ...summary, ...drawn(views[at]) })
    const dialog = dialogOn(service.call, { tenant: plan.tenant })
    await dialog.configure({ action_plan: 'desk' })
    expect((await dialog.say()).agent.agent_name).toBe('Two')
  })

  test('a version that is not there is a 404, and one that is no number a 422', async () => {
    const plan = planOn(service.call)
    const statusOf = async (version) => (await service.call('GET', `${plan.path}/versions/${version}`)).status
    expect(await statusOf(1)).toBe(404)
    await plan.put()
    const asked = ['1', '01', '0', '2', '99999999999', 'latest', '1.5']
    expect(await Promise.all(asked.map(statusOf))).toEqual([200, 200, 404, 404, 404, 422, 422])
  })

  test('a plan from before the history was kept still has its approved versions', async () => {
    const plan = planOn(service.call)
    await plan.put()
    const approved = await plan.put(withAgent('Two'))
    await plan.review(2, 'approve')
    await plan.put()
    await service.runtime.store.db.execute(
      sql`delete from planner.action_plan_history where tenant_id = ${plan.tenant}`,
    )
    const summary = { version: 2, status: 'approved', feedback: null }
    expect((await plan.read()).versions).toMatchObject([summary, { version: 3 }])
    expect(await plan.read('/versions/2')).toEqual({ ...summary, ...drawn(approved) })
    expect((await service.call('GET', `${plan.path}/versions/1`)).status).toBe(404)
  })

  test('the list is bounded, and always has the version that runs', async () => {
    const plan = planOn(service.call)
    await plan.put()
    await plan.review(1, 'approve')
    for (let n = 0; n < 102; n++) await plan.send({ type: 'interview.done', requirements: 'Repairs' })
    const listed = (await plan.read()).versions.map(({ version }) => version)
    expect([listed.length, ...listed.slice(0, 2), listed.at(-1)]).toEqual([101, 1, 4, 103])
    expect((await plan.read('/versions/2')).status).toBe('replaced')
  })
})
