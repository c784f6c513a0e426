import { it } from 'vitest'
import { button, describeInBrowser, eventually } from '../support/browser.js'

describeInBrowser('the templates in the settings', {}, (rig) => {
  it('are added and removed in a plain form', async () => {
    const dialog = await rig.dialog({ templates: { old: 'An old text' } })
    const page = await rig.open([dialog.tenant, 'settings', 'people'])
    const card = page.getByRole('region', { name: 'Templates' })
    await card.getByLabel('Template name').fill('hours.weekend')
    await button(card, 'Add').click()
    await card.getByRole('group', { name: 'hours.weekend' }).getByLabel('Text').fill('Saturday: 10–16\nSunday: closed')
    await button(card, 'Remove old').click()
    await button(page, 'Save').click()
    const saved = async () => (await dialog.read('/settings')).templates
    await eventually(saved).toEqual({ 'hours.weekend': 'Saturday: 10–16\nSunday: closed' })
  })
})
