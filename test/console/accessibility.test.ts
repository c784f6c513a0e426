// The pages and their parts are read from the menus, which are drawn from the registries, so a new one is checked too.
import { afterAll, beforeAll, expect, it } from 'vitest'
import { startModel } from '../connections/stand-ins/model.js'
import { accessibilityFaults, button, describeInBrowser, draftIn, eventually } from '../support/browser.js'
import { until } from '../support/process.js'
import { TEAM_DOCUMENT } from '../support/random-dialogs.js'
import { ok, startExecutor } from '../support/service.js'
import { ADMIN_KEY } from './connected.js'

const SCREENS = {
  'light, on a desktop': { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
  'dark and in Russian, on a phone': { colorScheme: 'dark', locale: 'ru', viewport: { width: 390, height: 844 } },
}
const SETTINGS = {
  operator_mode: 'semi_auto',
  governance: { enabled: true },
  templates: { prices: 'From 20' },
  prompts: { inform: 'Be brief' },
  stages: { quote: { on_enter_actions: [{ type: 'send_template', template_id: 'prices' }] } },
  hours: { time_zone: 'UTC', weekly: { mon: ['09:00-18:00'] }, closed_dates: ['2030-01-01'] },
  follow_ups: { after_seconds: [3600] },
}
/** What shows that a page's late parts are drawn. */
const DRAWN = {
  charts: '.statechart svg',
  playground: '.statechart svg',
  deliveries: '.stuck',
  inbox: '.inbox-row',
  settings: '.topics',
  setup: '.setup-steps',
}

const addressesIn = (page, selector) => page.locator(selector).evaluateAll((links) => links.map(({ hash }) => hash))

describeInBrowser('every screen', { adminKey: ADMIN_KEY }, (rig) => {
  const standIns = []
  let shop
  afterAll(() => Promise.all(standIns.map((each) => each.close())))

  beforeAll(async () => {
    const [model, executor] = [await startModel(), await startExecutor()]
    standIns.push(model, executor)
    shop = await rig.dialog(SETTINGS, { tenant: 'shop', id: 'anna' })
    const put = (path, body) => ok(rig.call('PUT', `${shop.tenantPath}/${path}`, body))
    await put('connections/model', model.config)
    await put('connections/n8n', { type: 'executor', url: executor.url })
    expect((await rig.call('PUT', `${shop.tenantPath}/action-plans/team`, TEAM_DOCUMENT)).status).toBeLessThan(300)
    await rig.call('POST', '/v1/keys', { name: 'Olga', role: 'operator', tenant_id: 'shop' })
    await shop.send('operator.approve', { plan_id: await draftIn(shop, 'Good morning', { client: { name: 'Anna' } }) })
    await draftIn(shop, 'A screen is 45 EUR')
    executor.respond = ({ body }, response) => response.writeHead(body.dialog_id === 'lost' ? 422 : 200).end()
    const lost = await rig.dialog(null, { tenant: 'shop', id: 'lost' })
    await lost.say()
    await lost.send('escalation.requested', { reason: 'A complaint' })
    await until('a dead plan', async () => (await shop.read('/health')).deliveries.dead > 0)
  })

  it.each(Object.keys(SCREENS))('passes axe-core and fits its width: %s', { timeout: 300_000 }, async (screen) => {
    const page = await rig.open(['shop', 'inbox'], { ...SCREENS[screen], reducedMotion: 'reduce' })
    const faults = {}
    async function check(name, drawn = 'main') {
      await page.locator(drawn).first().waitFor()
      await eventually(() => page.locator('.skeleton').count()).toBe(0)
      const found = await accessibilityFaults(page)
      if (found.length > 0) faults[name] = found
    }
    async function visit(address, drawn) {
      await page.goto(`/${address}`)
      await page.evaluate(() => new Promise((drawnOnce) => requestAnimationFrame(() => setTimeout(drawnOnce))))
      await check(address, drawn)
    }

    await check('sign-in', '[type=password]')
    await page.locator('[type=password]').fill(ADMIN_KEY)
    await page.keyboard.press('Enter')
    await page.locator('.health').waitFor()
    const pages = await addressesIn(page, '.sidebar nav a[href^="#"]')
    expect(pages).toEqual(expect.arrayContaining(['#/shop/inbox', '#/shop/setup']))
    for (const address of pages) {
      await visit(address, DRAWN[address.split('/')[2]])
      const parts = await addressesIn(
        page,
        ':is(.topics, .setup-steps) a:not([aria-current=page], [aria-current=step])',
      )
      for (const part of parts) await visit(part)
    }
    await visit('#/shop/connections/new.stripe', 'form')
    await visit('#/shop/action-plans/team', '.diagram > *')
    await visit('#/shop/inbox/anna', '.draft')
    await page.goto('/#/shop/playground')
    await page.locator('.client-box textarea').fill('Do you fix phones?')
    await page.keyboard.press('Enter')
    await check('a tried chat', '.draft .wording')
    await page.goto('/#/shop/connections')
    await button(page, SCREENS[screen].locale ? 'Удалить' : 'Delete')
      .first()
      .click()
    await check('a question', 'dialog[open]')
    expect(faults).toEqual({})
  })
})
