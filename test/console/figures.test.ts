import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'

const flat = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))

describeInBrowser('an owner’s figures', {}, (rig) => {
  it('count replaced drafts and clients who still wait, and list each escalation', async () => {
    const shop = await rig.dialog({ operator_mode: 'semi_auto', governance: { enabled: true } })
    const ends = { 'operator.approve': 4, 'operator.reply': 6, 'operator.takeover': 2 }
    for (const type of Object.entries(ends).flatMap(([end, count]) => Array(count).fill(end))) {
      const dialog = await rig.dialog(null, { tenant: shop.tenant })
      await dialog.send(type, { plan_id: await draftIn(dialog, 'Hello'), text: 'Hello' })
    }
    await shop.say({ client_name: 'Ann', context: { emotion: { valence: -0.9 } } })
    const page = await rig.open([shop.tenant, 'stats'])
    await eventually(() => flat(page.locator('.tile'))).toEqual([
      'Messages answered by the bot alone 0% 0 of 13',
      'Drafts approved unchanged 33% 4 of 12',
      expect.stringMatching(/^Waiting for an operator now 1 The longest: [1-9]/),
      expect.stringMatching(/^Half wait at most [1-9].* Waits for an operator: 13 · May grow/),
      expect.stringMatching(/^9 in 10 wait at most [1-9]/),
    ])
    const counted = (await shop.read('/stats')).escalations.reduce((sum, { count }) => sum + count, 0)
    await page.getByRole('link', { name: 'See each of them' }).click()
    const rows = page.locator('.records li')
    await eventually(() => rows.count()).toBe(counted)
    await shows(rows.first(), 'The client is very unhappy: -0.9, with a limit of -0.7')
    await button(page, 'Stopped by a check').click()
    await eventually(() => rows.count()).toBe(1)
    await shows(rows, '-0.9, with a limit of -0.7')
    expect(await rows.getByRole('link', { name: 'Ann' }).getAttribute('href')).toContain(shop.id)
  })

  it('preview only what the edit changes, and show the field that differs', async () => {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto' })
    await dialog.say()
    await dialog.configure({ operator_mode: 'auto' })
    const page = await rig.open([dialog.tenant, 'settings'])
    const preview = page.getByRole('dialog')
    await page.getByLabel('Tone').selectOption('formal')
    await button(page, 'Preview on past dialogs').click()
    await eventually(() => flat(preview.locator('summary'))).toEqual([
      '1 Bot may reply as before, but differs in: tone',
    ])
    await preview.locator('summary').click()
    expect(await flat(preview.locator('.change dl'))).toEqual(['Tone Friendly', 'Tone Formal'])
  })
})
