import { expect, it } from 'vitest'
import { button, describeInBrowser, eventually, noteBeside, shows } from '../support/browser.js'
import { loseAnswer } from './plan-page.js'

const topic = (page, name) => page.locator('.topics').getByRole('link', { name }).click()
const group = (scope, name) => scope.getByRole('group', { name, exact: true })
const status = (page) => page.locator('.savebar .row [role=status]')

async function save(page) {
  await button(page, 'Save').click()
  await eventually(() => status(page).innerText()).toBe('Saved')
}

describeInBrowser('the settings', {}, (rig) => {
  it('take choices for codes, say what does nothing, and keep what they do not show', async () => {
    const hook = { action_type: 'call_http', action_config: { headers: { a: 1 } }, priority: 2 }
    const shop = await rig.dialog({
      stages: { quote: { on_exit_actions: [hook] } },
      templates: { price: '45 EUR' },
      prompts: { 'Give information': 'Be brief' },
    })
    const page = await rig.open([shop.tenant, 'settings'])
    await shows(page.getByRole('region', { name: 'What the model is told' }), 'No model is connected')
    await button(page, 'Mend the name').click()
    await topic(page, 'Sales stages')
    await page.getByLabel('Stage code').fill(' Quote')
    expect(await noteBeside(page.getByLabel('Stage code'))).toBe('“quote” is there already')
    const entering = group(page, 'Actions on entering')
    await entering.getByLabel('Add an action').selectOption('Send a template')
    await button(entering, 'Add').click()
    await entering.getByLabel('Template', { exact: true }).selectOption('price')
    await page.getByLabel('Address').fill('https://crm.example')
    await topic(page, 'Safety checks')
    await page.getByLabel('Draft a holding reply').check()
    await shows(page.getByRole('region', { name: 'Safety checks' }), 'does nothing while')
    await button(page, 'Switch the checks on').first().click()
    await page.getByLabel('Lowest confidence').fill('6')
    await topic(page, 'Payments')
    await button(page, 'Save').click()
    await eventually(() => noteBeside(page.getByLabel('Lowest confidence'))).toBe('Must be at most 1')
    await page.getByLabel('Lowest confidence').fill('0,6')
    expect(await page.locator('[aria-invalid=true], .savebar .notice').count()).toBe(0)
    await save(page)
    const saved = await shop.read('/settings')
    expect(saved.prompts).toEqual({ inform: 'Be brief' })
    expect(saved.governance).toMatchObject({ enabled: true, trust: { min_score: 0.6 } })
    expect(saved.stages.quote).toMatchObject({
      on_enter_actions: [{ type: 'send_template', template_id: 'price' }],
      on_exit_actions: [{ ...hook, action_config: { headers: { a: 1 }, url: 'https://crm.example' } }],
    })
  })

  it('know their own save whose answer was lost', async () => {
    const shop = await rig.dialog()
    const page = await rig.open([shop.tenant, 'settings', 'checks'])
    await page.getByLabel('Bot replies in a row').fill(' 4')
    await loseAnswer(page, 'PUT', '**/settings')
    await button(page, 'Save').click()
    await shows(status(page), 'may not have been saved')
    await page.getByLabel('Bot replies in a row').fill('')
    await save(page)
    expect((await shop.read('/settings')).governance.invariants.max_consecutive_auto_reply).toBe(null)
  })

  it('take the document as text, on top of a colleague’s change', async () => {
    const shop = await rig.dialog()
    const page = await rig.open([shop.tenant, 'settings', 'developers'])
    const document = page.getByLabel('JSON')
    const text = await document.inputValue()
    await document.fill(text.slice(0, -1))
    expect(await noteBeside(document)).toContain('Must be valid JSON')
    await document.fill(text.replace('"auto"', '"manual"'))
    await shop.configure({ tone: 'casual' })
    await button(page, 'Save').click()
    await button(page, 'Load theirs, and keep my edits').click()
    await save(page)
    expect(await shop.read('/settings')).toMatchObject({ tone: 'casual', operator_mode: 'manual' })
  })

  it('of a connection are not saved over a colleague’s without a word', async () => {
    const shop = await rig.dialog()
    const put = (model) =>
      rig.call('PUT', `${shop.tenantPath}/connections/writer`, { type: 'model', url: `${rig.url}/v1`, model })
    await put('first')
    const page = await rig.open([shop.tenant, 'connections', 'writer'])
    const model = page.locator('[name=model]')
    await model.fill('mine')
    await put('theirs')
    await button(page, 'Save and test').click()
    await eventually(() => noteBeside(model)).toContain('saved as “theirs”')
    await button(page, 'Save and test').click()
    await eventually(async () => (await shop.read('/connections/writer')).model).toBe('mine')
  })
})
