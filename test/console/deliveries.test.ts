import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'
import { startExecutor } from '../support/service.js'
import { connect, connectExecutor, started } from './connected.js'

describeInBrowser('health and deliveries', {}, (rig) => {
  async function shopWithExecutor(respond) {
    const executor = Object.assign(await started(startExecutor), { respond })
    const dialog = await rig.dialog({ operator_mode: 'auto' })
    await connect(rig, dialog, 'n8n', { type: 'executor', url: executor.url })
    return { executor, dialog }
  }
  const line = (page) => page.locator('.health')
  const ticks = (page) => page.getByText('No failed deliveries').count()

  it('shows an outage on every page, in words, until Retry all gets through', async () => {
    const { executor, dialog } = await shopWithExecutor((_attempt, response) => response.destroy())
    await dialog.say({ client: { name: 'Anna' } })
    const page = await rig.open([dialog.tenant, 'inbox'])
    await shows(line(page), 'has been failing since')
    await line(page).getByRole('link', { name: 'See what is stuck' }).click()
    await shows(page.locator('.stuck'), 'The receiving server cannot be reached.')
    const row = await page.locator('.stuck').innerText()
    expect(row).toMatch(/Anna.*The bot’s reply/s)
    expect(row).not.toMatch(/ECONN|[\da-f]{8}-/)

    await button(page, 'Skip the menu').press('Enter')
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
    await shows(page.getByRole('alert'), 'Tried again: 1. Still not delivered: 1.')
    expect(await page.locator(':focus').innerText()).toBe('Retry all')
    expect(await ticks(page)).toBe(0)
    executor.respond = (_attempt, response) => response.end()
    await rig.call('POST', `${dialog.tenantPath}/deliveries/retry`)
    await shows(page.getByRole('status'), 'The queue is empty now.')
    await eventually(async () => [await line(page).count(), await ticks(page)]).toEqual([0, 1])
  })

  it('says beforehand that a dead reply needs a person, and shows a refused retry as refused', async () => {
    const { executor, dialog } = await shopWithExecutor((_attempt, response) => response.writeHead(422).end())
    const { plan_id: planId } = await dialog.say()
    await eventually(async () => (await dialog.read('/health')).deliveries).toMatchObject({ dead: 2, pending: 0 })
    const page = await rig.open([dialog.tenant, 'deliveries'])
    const row = page.locator(`[data-plan="${planId}"]`)
    await shows(row, 'A person must answer.')
    expect(await row.getByRole('link', { name: 'Answer the client' }).getAttribute('href')).toContain(dialog.id)
    await button(row, 'Retry').click()
    await shows(page.getByRole('alert'), 'The retry failed. The receiving server refused the request.')

    executor.respond = (_attempt, response) => response.end()
    await button(row, 'Retry').click()
    await shows(page.getByRole('alert'), 'The client got nothing.')
    await eventually(() => page.locator('.stuck').count()).toBe(1)
    await button(page, 'Remove…').click()
    await button(page, 'Yes, never deliver it').click()
    await eventually(async () => [await line(page).count(), await ticks(page)]).toEqual([0, 1])
  })

  it('says when nothing can send or write, until something can', async () => {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto' })
    await draftIn(dialog, 'A draft')
    const page = await rig.openDialog(dialog)
    await shows(line(page), 'sends nothing to clients')
    expect(await page.getByRole('button', { name: /^send|and send/i }).count()).toBe(0)
    await button(page, 'Approve').waitFor()
    await button(page, 'Reject…').click()
    expect([await button(page, 'Redraft').count(), await button(page, 'Answer myself').count()]).toEqual([0, 1])
    await line(page).getByRole('button').click()
    await shows(page.locator('.composer'), 'this service does not send it')
    expect(await line(page).count()).toBe(0)
    await connectExecutor(rig, dialog)
    await button(page, 'Redraft').waitFor()
    expect(await page.locator('.unsent-note').count()).toBe(0)
    await button(page, 'Cancel').click()
    await button(page, 'Approve and send').waitFor()
  })
})
