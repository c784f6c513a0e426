import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'
import { approvedTexts, box, card, editDraft, SEMI_AUTO } from './pane.js'

const LONG_BURST = { burst: { window_seconds: 600, max_wait_seconds: 600 } }
const timeline = (page) => page.getByRole('list', { name: 'Conversation' })

describeInBrowser('a dialog under a shop’s own rules', {}, (rig) => {
  it('says why a draft waits and what it answers, what comes next, and what was an edit or a notice', async () => {
    const dialog = await rig.dialog({
      approval: { required_for: { prices: true } },
      follow_ups: { after_seconds: [3 * 86_400] },
      escalation: { on_phrases: ['real person'] },
      notices: { handover: 'A colleague is on the way' },
    })
    const { plan_id: planId } = await dialog.say({ text: 'Any discount?' })
    await dialog.send('reply.ready', { plan_id: planId, text: 'OK, 3000 for you' })
    await dialog.say({ text: 'Where are you?', message_id: 'where' })
    const page = await rig.openDialog(dialog)
    await shows(card(page), 'A rule requires approval for prices')
    await eventually(() => card(page).locator('q').allInnerTexts()).toEqual(['Any discount?'])
    await button(page, 'Approve').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['OK, 3000 for you'])

    await dialog.say({ text: 'Fix it', funnel: { response: { type: 'ask_field', field: 'brand' } } })
    await eventually(() => page.locator('.upcoming').allInnerTexts().then(String)).toMatch(
      /^Follows up on \w{3},? \d+ \w+ at \d\d:\d\d$/,
    )
    await dialog.say({ text: 'Where is the shop?', message_id: 'where' })
    await shows(page.locator('.turn', { hasText: 'Where is the shop?' }), 'edited')
    await dialog.say({ text: 'A real person, please' })
    await shows(page.locator('.turn', { hasText: 'A colleague is on the way' }), 'Handover notice')
    expect(await page.locator('.upcoming').count()).toBe(0)
  })

  it('keeps an operator’s edit while a burst withdraws the draft and makes another', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'It is 90')
    const page = await rig.openDialog(dialog)
    await editDraft(page, 'It is 80')
    await dialog.configure({ ...SEMI_AUTO, ...LONG_BURST })
    await dialog.say({ text: 'And the battery?' })
    await shows(timeline(page), 'Waiting for more messages')
    await shows(page.locator('.composer'), 'The draft is withdrawn until they finish. Your text is kept.')
    await page.keyboard.type(' for both')

    await dialog.configure({ ...SEMI_AUTO, burst: { window_seconds: 0.05 } })
    await dialog.say({ text: 'Thanks' })
    await button(page, 'Use my text').click()
    expect(await box(page).inputValue()).toBe('It is 80 for both')
    await button(page, 'Approve').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['It is 80 for both'])
  })

  it('names in a preview the rule that would have held a reply', async () => {
    const dialog = await rig.dialog()
    await dialog.say()
    const page = await rig.open([dialog.tenant, 'settings', 'approval'])
    await page.getByRole('group', { name: 'These kinds of reply' }).getByLabel('Give information').check()
    await button(page, 'Preview on past dialogs').click()
    await shows(page.locator('.change-group summary'), 'A rule requires approval for the goal “Give information”')
  })
})
