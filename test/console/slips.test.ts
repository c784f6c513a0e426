// An ordinary slip of the hand must not send what was not meant, or hide what became of a send.
import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, inboxRow, shows } from '../support/browser.js'
import { connectExecutor } from './connected.js'
import { approvedTexts, box, card, editDraft, entriesOf, holdSends, MANUAL, ready, SEMI_AUTO, typist } from './pane.js'

const unsettled = (page) =>
  page.evaluate(() => JSON.parse(sessionStorage.getItem('dialog-planner.sends') ?? '[]').map(({ event }) => event.type))

describeInBrowser('an operator’s slip', {}, (rig) => {
  async function twoDrafts() {
    const dialog = await rig.dialog(SEMI_AUTO, { id: 'this' })
    await draftIn(dialog, 'Draft.')
    await draftIn(await rig.dialog(null, { tenant: dialog.tenant, id: 'other' }), 'For the other client')
    return { dialog, page: await rig.openDialog(dialog) }
  }

  it('does not send a kept edit on a second press of Redraft', async () => {
    const { dialog, page } = await twoDrafts()
    await connectExecutor(rig, dialog)
    await page.reload()
    await holdSends(page)
    await editDraft(page, 'Half an edit')
    await button(page, 'Note').click()
    await button(page, 'Reject…').click()
    await ready(page, 'Redraft')
    await button(page, 'Redraft').evaluate(async (redraft) => {
      redraft.click()
      await new Promise(requestAnimationFrame)
      redraft.click()
    })
    expect([await unsettled(page), await box(page).inputValue()]).toEqual([['operator.reject'], 'Half an edit'])
  })

  it('puts no words in the next client’s box when a word typed outside the box begins with a shortcut', async () => {
    const { page } = await twoDrafts()
    await shows(inboxRow(page, 'other'), 'Draft')
    const wasTaken = await page.evaluate(async () => {
      // Made together, so that they are one word however slowly the page then runs.
      const [move, reply] = ['KeyJ', 'KeyR'].map(
        (code, at) => new KeyboardEvent('keydown', { code, key: 'ок'[at], bubbles: true, cancelable: true }),
      )
      document.body.dispatchEvent(move)
      while (!location.hash.endsWith('other') || !document.querySelector('.writer'))
        await new Promise(requestAnimationFrame)
      document.body.dispatchEvent(reply)
      return [move.defaultPrevented, reply.defaultPrevented]
    })
    expect(wasTaken).toEqual([true, false])
  })

  it('does not approve the bot’s text while an edit of it is behind a note', async () => {
    const { dialog, page } = await twoDrafts()
    await editDraft(page, 'Edited')
    await ready(page, 'Approve')
    await button(page, 'Note').click()
    await button(card(page), 'Approve').dispatchEvent('click')
    await button(page, 'Use my text').click()
    await button(page, 'Approve').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['Edited'])
  })

  it('goes on typing in the box after pressing a button that then goes', async () => {
    const { dialog, page } = await twoDrafts()
    const type = await typist(page)
    await editDraft(page, 'Mine')
    await draftIn(dialog, 'A newer draft')
    await button(page, 'Review the new draft').click()
    await shows(card(page), 'A newer draft')
    await type('около')
    expect([page.url().split('/').at(-1), await box(page).inputValue()]).toEqual(['this', 'Mineоколо'])
  })

  it('does not approve the open draft on Ctrl+Enter at another dialog’s link', async () => {
    const { page } = await twoDrafts()
    await holdSends(page)
    await ready(page, 'Approve')
    await inboxRow(page, 'other').press('Control+Enter')
    expect(await unsettled(page)).toEqual([])
    await page.bringToFront()
    await ready(page, 'Approve')
    await inboxRow(page, 'this').press('Control+Enter')
    expect(await unsettled(page)).toEqual(['operator.approve'])
  })

  it('ends in the mode chosen last, after a change of mind on a slow link', async () => {
    const { dialog, page } = await twoDrafts()
    const release = await holdSends(page)
    for (const mode of ['manual', 'auto', 'manual']) await page.getByLabel('Mode', { exact: true }).selectOption(mode)
    release()
    await eventually(() => unsettled(page)).toEqual([])
    expect((await entriesOf(dialog, 'mode.set')).map(({ input }) => input.mode)).toEqual(['manual', 'auto', 'manual'])
  })

  it('is told of a refusal while the statechart is in front', async () => {
    const dialog = await rig.dialog(MANUAL)
    await dialog.say()
    const page = await rig.openDialog(dialog)
    const release = await holdSends(page)
    await box(page).fill('Too late')
    await button(page, 'Record reply').click()
    await button(page, 'Statechart').click()
    await dialog.say()
    release()
    await shows(page.getByRole('alert'), 'there is a new message')
    await button(page, 'Conversation').click()
    await eventually(() => page.locator('.send-outcomes .notice').count()).toBe(0)
    expect(await box(page).inputValue()).toBe('Too late')
  })
})
