import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterAll, expect, it, vi } from 'vitest'
import { describeInBrowser, eventually, inboxRow, shows } from '../support/browser.js'
import { dialogOn } from '../support/service.js'

/** Notes what the real Notification and oscillator are asked for. A driven page always has the focus, so that is set by hand. */
function watchAlerts() {
  Object.assign(window, { notices: [], notes: 0, isAway: true })
  document.hasFocus = () => !window.isAway
  window.Notification = class extends Notification {
    constructor(...given) {
      super(...given)
      window.notices.push(this)
    }
  }
  const { start } = OscillatorNode.prototype
  OscillatorNode.prototype.start = function (when) {
    window.notes++
    start.call(this, when)
  }
}

const notices = (page) => page.evaluate(() => window.notices.map(({ title, body }) => `${title}: ${body}`))

describeInBrowser('an operator in another tab', { needsNotifications: true }, (rig) => {
  async function openShop(permissions) {
    const { tenant } = await rig.dialog({ operator_mode: 'manual' })
    const page = await rig.newPage({ permissions })
    await page.addInitScript(watchAlerts)
    await page.goto(`/#/${tenant}/inbox`)
    await shows(page.locator('.connection'), 'Live')
    return { page, dialog: (id) => dialogOn(rig.call, { tenant, id }) }
  }

  it('is called once for each thing that needs them, when they have asked to be', async () => {
    const { page, dialog } = await openShop(['notifications'])
    await dialog('before').say()
    await inboxRow(page, 'before').waitFor()
    expect([await notices(page), await page.evaluate(() => window.notes)]).toEqual([[], 0])

    await page.getByLabel('Notify me').check()
    await page.getByLabel('Play a sound').check()
    await page.evaluate(() => Object.assign(window, { notes: 0, isAway: false }) && null)
    await dialog('while-here').say()
    await inboxRow(page, 'while-here').waitFor()
    await page.evaluate(() => Object.assign(window, { isAway: true }) && null)

    await dialog('before').send('vip.set', { is_vip: true })
    await dialog('theirs').send('operator.takeover', { operator_id: 'a-colleague' })
    await dialog('theirs').say()
    await dialog('new').say({ client: { name: 'Test Client' }, text: 'Is it ready?' })
    await eventually(() => notices(page)).toEqual(['Test Client · Needs an answer: Is it ready?'])
    expect(await page.evaluate(() => window.notes)).toBe(2)
    await dialog('new').say({ text: 'Hello?' })
    await eventually(() => notices(page)).toHaveLength(2)

    await page.evaluate(() => window.notices[1].dispatchEvent(new Event('click')))
    await eventually(() => page.url()).toMatch(/\/inbox\/new$/)
  })

  it('is told when the browser blocks notifications', async () => {
    const { page } = await openShop([])
    await page.getByLabel('Notify me').check()
    await shows(page.getByRole('alert'), 'The browser blocks notifications')
  })
})

const brokenExecutor = createServer((_, response) => response.writeHead(500).end()).listen(0, '127.0.0.1')
await once(brokenExecutor, 'listening')
afterAll(() => void brokenExecutor.close())

describeInBrowser(
  'a failing delivery',
  { needsNotifications: true, executorUrl: `http://127.0.0.1:${brokenExecutor.address().port}` },
  (rig) => {
    it('reaches the list and the operator after its minute, with no event', async () => {
      const dialog = await rig.dialog(null, { id: 'stuck' })
      await dialog.say()
      await eventually(async () => (await dialog.read('/deliveries')).items[0]?.last_error).toContain('500')
      const page = await rig.newPage({ permissions: ['notifications'] })
      await page.addInitScript(watchAlerts)
      await page.route('**/stream', () => {})
      await page.clock.install()
      await Promise.all([page.waitForResponse('**/tenants/*/inbox'), page.goto(`/#/${dialog.tenant}/inbox`)])
      await page.getByLabel('Notify me').check()
      await shows(page.locator('.queue'), 'Nobody is waiting')

      vi.spyOn(rig.service.clock, 'nowMs', 'get').mockImplementation(() => Date.now() + 61_000)
      await page.clock.fastForward(30_000)
      await shows(inboxRow(page, 'stuck'), 'Delivery is failing')
      await eventually(() => notices(page)).toEqual(['Delivery is failing: Dialogs that need a person: 1'])
    })
  },
)
