import { afterAll, expect, it } from 'vitest'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'
import { startExecutor } from '../support/service.js'

const executor = await startExecutor()
afterAll(() => executor.close())

describeInBrowser('the deliveries page', { executorUrl: executor.url }, (rig) => {
  it('lists a dead plan with its error, and retries it', async () => {
    executor.respond = (_attempt, response) => response.writeHead(executor.attempts.length === 1 ? 422 : 200).end()
    const dialog = await rig.dialog()
    const { plan_id: planId } = await dialog.say()
    const page = await rig.open([dialog.tenant, 'deliveries'])
    await shows(page.locator('.records p'), '422')
    await button(page, 'Retry').click()
    await shows(page.locator('main'), 'No failed deliveries')
    await eventually(() => executor.attempts.filter(({ body }) => body.plan.plan_id === planId)).toHaveLength(2)
    expect((await dialog.read('/deliveries?status=dead')).items).toEqual([])
  })
})
