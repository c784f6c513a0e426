import { expect, it } from 'vitest'
import { DIALOG_REGIONS } from '../../src/charts/export.js'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'

const opener = (page, region) => page.getByRole('button', { name: new RegExp(`^${region}\\b`) })
const back = (page) => button(page, 'Back to the overview')
const lit = (page) => page.locator('.active.innermost').evaluateAll((nodes) => nodes.map((node) => node.dataset.state))
const hasFocus = (locator) => locator.evaluate((node) => node === document.activeElement)
const fillOf = (locator) => locator.first().evaluate((node) => getComputedStyle(node).fill)

function contrast(...colours) {
  const [darker, lighter] = colours
    .map((colour) => colour.match(/\d+/g).map((channel) => (channel / 255) ** 2.2))
    .map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
    .sort((a, b) => a - b)
  return lighter / darker
}

describeInBrowser('the statechart', {}, (rig) => {
  async function openWithDraft(contextOptions) {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto' })
    await dialog.say()
    const page = await rig.openDialog(dialog, contextOptions)
    await button(page, 'Statechart').click()
    return { dialog, page }
  }

  it.each(['light', 'dark'])(
    'opens a region by click and lights its state as it changes, in %s',
    async (colorScheme) => {
      const { dialog, page } = await openWithDraft({ colorScheme })
      await page.locator('[data-state="open.operator.idle"]').click()
      await eventually(() => lit(page)).toEqual(['open.operator.operator_approval'])
      const fill = (selector) => fillOf(page.locator(`.statechart ${selector}`))
      expect(await fill('.innermost > rect')).not.toBe(await fill('[data-state="open.operator.idle"] > rect'))
      expect(await fill('.label > text.timer')).toBe(await fill('.edge.timer > polygon'))
      for (const [text, ground] of [
        ['.innermost > text', '.innermost > rect'],
        ['.label > text.timer', '.label > rect'],
        ['text.plain', '.inset > rect'],
      ])
        expect(contrast(await fill(text), await fill(ground)), text).toBeGreaterThan(4.5)

      await dialog.send('escalation.requested', { reason: 'A complaint' })
      await eventually(() => lit(page)).toEqual(['open.operator.escalation.unclaimed'])
    },
  )

  it('opens every region by keyboard, and gives the focus back', async () => {
    const page = await rig.open(['shop', 'charts'])
    await opener(page, 'mode').waitFor()
    await button(page, 'Copy for Stately').focus()
    const opened = []
    for (const [index] of DIALOG_REGIONS.entries()) {
      await page.keyboard.press('Tab')
      const region = await page.evaluate(() => document.activeElement.dataset.region)
      await page.keyboard.press(index % 2 ? 'Space' : 'Enter')
      await page.getByRole('img', { name: `The dialog statechart: ${region}` }).waitFor()
      expect(await hasFocus(back(page))).toBe(true)
      await page.keyboard.press('Enter')
      await eventually(() => hasFocus(opener(page, region))).toBe(true)
      opened.push(region)
    }
    expect(opened.sort()).toEqual([...DIALOG_REGIONS].sort())
  })

  it('says so when a region cannot be read, and still leads back', async () => {
    const { page } = await openWithDraft()
    await page.route('**/charts/dialog/*', (route) => route.abort())
    await opener(page, 'payment').click()
    await shows(page.getByRole('alert'), 'service')
    await back(page).click()
    await eventually(() => lit(page)).toContain('open.mode.semi_auto')
  })
})
