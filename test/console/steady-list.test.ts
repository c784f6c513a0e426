import { expect, it } from 'vitest'
import { button, describeInBrowser, eventually, inboxRow, listed, shows } from '../support/browser.js'
import { dialogOn } from '../support/service.js'

const opened = (page) => page.url().split('/inbox/')[1]
const answer = (dialog) => dialog.send('operator.reply', { text: 'Done', operator_id: 'a-colleague' })

describeInBrowser('the inbox under an operator’s hands', {}, (rig) => {
  async function openQueue(contextOptions) {
    const { tenant } = await rig.dialog({ operator_mode: 'manual' })
    const [a, b, c, d] = [...'abcd'].map((id) => dialogOn(rig.call, { tenant, id }))
    for (const dialog of [a, b, c, d]) await dialog.say()
    const page = await rig.newPage(contextOptions)
    await page.clock.install()
    await page.goto(`/#/${tenant}/inbox`)
    await eventually(() => listed(page)).toEqual([...'abcd'])
    return { page, a, b, c, d }
  }

  async function middleOf(locator) {
    const { x, y, width, height } = await locator.boundingBox()
    return [x + width / 2, y + height / 2]
  }

  /** Stops the page's clock, and moves it in small steps until `change` has shown. */
  async function freezeJustAfter(page, change, hasShown) {
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000)
    await change()
    await expect.poll(() => page.clock.runFor(20).then(hasShown), { timeout: 30_000, interval: 10 }).toBe(true)
  }

  it('keeps every row in its place under the pointer, and catches up when it leaves', async () => {
    const { page, a, b } = await openQueue()
    const spot = await middleOf(inboxRow(page, 'c'))
    await page.mouse.move(...spot)
    await answer(a)
    await answer(b)
    await a.say({ text: 'Again' })
    await shows(inboxRow(page, 'a'), 'Again')
    await shows(inboxRow(page, 'b'), 'No longer in this list')
    await page.mouse.click(...spot)
    await eventually(() => opened(page)).toBe('c')
    await page.mouse.move(0, 0)
    await eventually(() => listed(page)).toEqual([...'cda'])
  })

  it('ignores a tap or a key that was meant for a row which has just gone', async () => {
    const { page, a } = await openQueue({ hasTouch: true })
    const spot = await middleOf(inboxRow(page, 'a'))
    await freezeJustAfter(
      page,
      () => answer(a),
      async () => (await listed(page)).length === 3,
    )
    await page.touchscreen.tap(...spot)
    await page.keyboard.press('j')
    await page.clock.resume()
    await page.locator('[data-id=b][aria-disabled=false]').waitFor()
    expect(opened(page)).toBeUndefined()
    await page.touchscreen.tap(...spot)
    await eventually(() => opened(page)).toBe('b')
  })

  it('keeps the open dialog, its text and the focus when it leaves the list, and steps on from its place', async () => {
    const { page, b } = await openQueue()
    await page.keyboard.press('j')
    await page.keyboard.press('j')
    await page.getByLabel('Your reply').fill('Half a')
    await b.send('operator.dismiss')
    await shows(inboxRow(page, 'b'), 'No longer in this list')
    await page.keyboard.type(' joke')
    expect([opened(page), await page.getByLabel('Your reply').inputValue()]).toEqual(['b', 'Half a joke'])
    await page.keyboard.press('Escape')
    await page.keyboard.press('j')
    await eventually(() => opened(page)).toBe('c')
    await eventually(() => listed(page)).toEqual([...'acd'])
  })

  it('keeps the focus on a row that moves or leaves', async () => {
    const { page, a, d } = await openQueue()
    await button(page, 'All').press('Enter')
    await eventually(() => listed(page)).toEqual([...'dcba'])
    await inboxRow(page, 'a').focus()
    await a.say()
    await eventually(() => listed(page)).toEqual([...'adcb'])
    expect(await page.evaluate(() => document.activeElement.dataset.id)).toBe('a')
    await rig.call('DELETE', a.path)
    await d.say()
    await shows(inboxRow(page, 'a'), 'No longer in this list')
    await page.keyboard.press('Enter')
    await eventually(() => opened(page)).toBe('a')
  })
})
