import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { approveTeam } from '../support/action-plans.js'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'
import { ok } from '../support/service.js'
import { diagram, drawing, loseAnswer, region, versions } from './plan-page.js'

const DESK = readFileSync('examples/action-plans/repair-desk.yaml', 'utf8')
const RENAMED = DESK.replaceAll('ScreenExpert', 'GlassExpert')

describeInBrowser('action plans from documents', {}, (rig) => {
  const put = (dialog, name, text) => ok(rig.call('PUT', `${dialog.tenantPath}/action-plans/${name}`, text))
  const openTeam = (dialog, options) => rig.open([dialog.tenant, 'action-plans', 'team'], options)

  /** A tenant whose plans `team` and `other` are approved. */
  async function withPlans(settings = {}) {
    const dialog = await rig.dialog()
    await approveTeam(rig.call, dialog, DESK)
    await put(dialog, 'other', DESK)
    const review = { type: 'review', version: 1, message: 'approve' }
    await ok(rig.call('POST', `${dialog.tenantPath}/action-plans/other/events`, review))
    await dialog.configure(settings)
    return dialog
  }

  it('takes a pasted document with no model, and approves only the version on screen', async () => {
    const dialog = await rig.dialog()
    const page = await rig.open([dialog.tenant, 'action-plans'])
    const connect = page.getByRole('link', { name: 'Connect a model' })
    expect(await connect.getAttribute('href')).toBe(`#/${dialog.tenant}/connections`)
    await page.getByLabel('Name').fill(' desk ')
    await page.getByLabel('Document').fill(DESK.replace('agent_type: intake', 'agent_type: clerk'))
    await button(page, 'Submit for approval').click()
    await shows(page.getByRole('alert'), 'ModuleAgents.0.agents.0.agent_type')
    await page.getByLabel('Document').fill(`${DESK}\nExtra: {}\n`)
    await button(page, 'Submit for approval').click()
    await shows(region(page, 'Warnings'), 'Extra')
    await shows(
      region(page, 'The team').locator('ul > li', { hasText: 'QuoteReviewer' }),
      'A person approves each reply',
    )

    await put(dialog, 'desk', RENAMED)
    await button(page, 'Approve version 1').click()
    await shows(page.getByRole('alert'), 'Nothing was done')
    await shows(region(page, 'The team'), 'GlassExpert')
    await button(page, 'Approve version 2').click()
    await shows(region(page, 'Switch'), 'Version 2 is approved, and no new dialog uses it')
  })

  it('keeps a chosen file through a lost answer and a reload, and makes one version of it', async () => {
    const dialog = await rig.dialog()
    const page = await rig.open([dialog.tenant, 'action-plans'])
    const choose = (buffer) =>
      page.locator('[type=file]').setInputFiles({ name: 'a.yaml', mimeType: 'text/yaml', buffer })
    await choose(Buffer.from([0xcf, 0xeb, 0xe0, 0xed]))
    await shows(page.getByRole('alert'), 'a.yaml is not text in UTF-8')
    await choose(Buffer.from(`\uFEFF${DESK}`, 'utf16le'))
    await loseAnswer(page, 'PUT', '**/action-plans/team')
    await button(page, 'Submit for approval').click()
    await shows(page.getByRole('alert'), 'did not answer')
    await page.reload()
    await button(page, 'Submit for approval').click()
    await button(page, 'Approve version 1').waitFor()
    expect((await dialog.read('/action-plans')).items).toMatchObject([{ name: 'team', version: 1 }])
  })

  it('draws the diagram each time that a plan is opened', async () => {
    const page = await rig.open([(await withPlans()).tenant, 'action-plans'])
    for (const name of ['team', 'team', 'other']) {
      await page.getByRole('link', { name, exact: true }).click()
      expect(await drawing(page)).toContain('ScreenExpert')
      await page.goBack()
    }
  })

  it('shows a pack’s running workflow as the team, and draws them all', async () => {
    const dialog = await rig.dialog()
    const { action_plan: pack } = await put(dialog, 'team', readFileSync('examples/action-plans/bike-hire-pack.yaml'))
    const page = await openTeam(dialog)
    await shows(region(page, 'The team'), `Only this one, “${pack.WorkflowStrategy.workflow_name}”, runs`)
    await shows(region(page, 'The team'), pack.ModuleAgents[0].agents[0].objective)
    expect(await drawing(page)).toContain(pack.other_workflows[0].ModuleAgents[0].agents[0].agent_name)
  })

  it.each([1280, 360])('keeps the diagram’s text readable at Fit, %i px wide', async (width) => {
    const page = await openTeam(await withPlans(), { viewport: { width, height: 800 } })
    const sizes = [...(await drawing(page)).matchAll(/fontSize,([\d.]+)px/g)].map(([, size]) => Number(size))
    const scale = () => diagram(page).evaluate((image) => image.clientWidth / image.naturalWidth)
    await eventually(scale).toBeLessThan(1)
    expect(sizes).not.toEqual([])
    expect(Math.min(...sizes) * (await scale())).toBeGreaterThanOrEqual(11)
    expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0)
  })

  it('says that the diagram goes on, only while it is cut', async () => {
    const page = await openTeam(await withPlans(), { viewport: { width: 390, height: 800 } })
    const hint = page.getByText('Scroll sideways to see the rest')
    await hint.waitFor()
    await page.setViewportSize({ width: 2400, height: 800 })
    await hint.waitFor({ state: 'detached' })
  })

  it('draws in the colours of the system’s theme, or of the chosen one', async () => {
    const page = await openTeam(await withPlans())
    // The mean of what is drawn, over the frame's own colour.
    const brightness = () =>
      diagram(page).evaluate(async (image) => {
        await image.decode()
        const canvas = new OffscreenCanvas(100, 100).getContext('2d')
        canvas.fillStyle = getComputedStyle(image.parentElement).backgroundColor
        canvas.fillRect(0, 0, 100, 100)
        canvas.drawImage(image, 0, 0, 100, 100)
        const greens = canvas.getImageData(0, 0, 100, 100).data.filter((_value, at) => at % 4 === 1)
        return greens.reduce((sum, green) => sum + green, 0) / greens.length
      })
    await eventually(brightness).toBeGreaterThan(235)
    const light = await drawing(page)
    await page.emulateMedia({ colorScheme: 'dark' })
    await eventually(brightness).toBeLessThan(42)
    expect(await drawing(page)).not.toBe(light)
    await page.getByLabel('Theme').selectOption('light')
    await eventually(() => drawing(page)).toBe(light)
  })

  it('keeps the version that was sent back and the one that runs readable', async () => {
    const dialog = await withPlans({ action_plan: 'team' })
    await put(dialog, 'team', RENAMED)
    const page = await openTeam(dialog)
    await shows(region(page, 'Review'), 'new dialogs take this version as soon as you approve it')
    await page.getByLabel('What should change?').fill('Add a <b>courier</b>')
    await page.reload()
    await loseAnswer(page, 'POST', '**/events')
    await button(page, 'Ask for changes').click()
    await eventually(() => versions(page).allInnerTexts()).toEqual([
      'Version 3 · Unfinished',
      'Version 2 · Sent back',
      'Version 1 · Running',
    ])
    await shows(page.locator('.plan-feedback'), 'Add a <b>courier</b>')
    expect(await drawing(page)).toContain('GlassExpert')
    expect(await page.locator('[data-tone=bad]').count()).toBe(0)
    await versions(page).last().click()
    await eventually(() => drawing(page)).toContain('ScreenExpert')
    await shows(region(page, 'Switch'), 'Version 1 runs in new dialogs on every channel')
  })

  it('switches on with one click, keeping what a colleague saves in between', async () => {
    const dialog = await withPlans()
    const page = await openTeam(dialog)
    const price = '{"type":"quote","id":12345678901234567890123}'
    let hasRaced = false
    await page.route('**/settings', async (route) => {
      if (route.request().method() === 'PUT' && !hasRaced) {
        hasRaced = true
        await dialog.configure(`{"tone":"formal","pricing_action":${price}}`)
      }
      await route.continue()
    })
    await button(page, 'Switch on').click()
    await shows(region(page, 'Switch'), 'Switched on')
    await shows(region(page, 'Switch'), 'No model or executor is connected')
    const saved = await rig.call('GET', `${dialog.tenantPath}/settings`)
    expect(saved.body).toMatchObject({ action_plan: 'team', tone: 'formal' })
    expect(saved.text).toContain(price)
    expect((await dialog.say()).agent.agent_name).toBe('Reception')
  })

  it('does not replace a plan that the owner has not seen switched on', async () => {
    const dialog = await withPlans()
    const page = await openTeam(dialog)
    await button(page, 'Switch on').waitFor()
    await page.route(
      '**/settings',
      (route) => dialog.configure({ action_plan: 'other' }).then(() => route.continue()),
      {
        times: 1,
      },
    )
    await button(page, 'Switch on').click()
    await shows(region(page, 'Switch'), 'replaces “other”')
    expect((await dialog.read('/settings')).action_plan).toBe('other')
    await button(page, 'Switch on').click()
    await eventually(() => dialog.read('/settings')).toMatchObject({ action_plan: 'team' })
  })

  it('says which accounts a plan is on for, and switches it off for all of them', async () => {
    const accounts = { 'a.b': { action_plan: 'team', operator_mode: 'manual' }, web: { action_plan: 'other' } }
    const dialog = await withPlans({ channel_accounts: accounts })
    const page = await rig.open([dialog.tenant, 'action-plans'])
    await shows(page.locator('.records li', { hasText: 'team' }), 'On for some accounts')
    await page.getByRole('link', { name: 'team', exact: true }).click()
    const card = region(page, 'Switch')
    await shows(card, 'only on these channel accounts: “a.b”')
    await shows(card, 'The mode is manual')
    await button(page, 'Switch on for everyone').click()
    await shows(card, 'except on accounts with a plan of their own: “web”')

    await loseAnswer(page, 'PUT', '**/settings')
    await button(page, 'Switch off').click()
    await shows(card, 'Switched off')
    await eventually(() => card.getAttribute('aria-busy')).toBe('false')
    expect(await card.getByRole('alert').count()).toBe(0)
    expect(await dialog.read('/settings')).toMatchObject({
      action_plan: null,
      channel_accounts: { ...accounts, 'a.b': { action_plan: null, operator_mode: 'manual' } },
    })
  })

  it('offers only approved plans in the settings', async () => {
    const dialog = await withPlans({ action_plan: 'other', channel_accounts: { web: {} } })
    await put(dialog, 'unapproved', DESK)
    const page = await rig.open([dialog.tenant, 'settings'])
    const [tenants, accounts] = [0, 1].map((at) => page.getByLabel('Action plan', { exact: true }).nth(at))
    await eventually(() => tenants.locator('option').allInnerTexts()).toEqual(['None', 'other', 'team'])
    expect(await tenants.inputValue()).toBe('other')
    await tenants.selectOption('None')
    await accounts.selectOption('team')
    await button(page, 'Save').click()
    await eventually(() => dialog.read('/settings')).toMatchObject({
      action_plan: null,
      channel_accounts: { web: { action_plan: 'team' } },
    })
  })
})
