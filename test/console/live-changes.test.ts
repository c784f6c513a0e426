// The screen must not change under a person's hands.
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'
import {
  approvedTexts,
  box,
  card,
  entriesOf,
  MANUAL,
  openOutOfTouch,
  ready,
  replies,
  SEMI_AUTO,
  typist,
} from './pane.js'

const COLLEAGUE = { operator_id: 'operator-2', force: true }
const pendingId = async (dialog) => (await dialog.view()).pending?.plan_id ?? 'none'
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement)

describeInBrowser('live changes', {}, (rig) => {
  async function twoDrafts() {
    const other = await rig.dialog(SEMI_AUTO, { id: 'other' })
    await draftIn(other, 'For the other client')
    const dialog = await rig.dialog(null, { tenant: other.tenant, id: 'this' })
    await draftIn(dialog, 'Draft.')
    return { dialog, other }
  }

  /** Starts a draft whose time runs out in a second. */
  async function fireTimer(dialog) {
    await dialog.configure({ ...SEMI_AUTO, approval: { timeout_seconds: 1 } })
    await dialog.attempt('operator.release', COLLEAGUE)
    await dialog.attempt('operator.reject', { plan_id: await pendingId(dialog), ...COLLEAGUE })
    await dialog.say()
    await dialog.configure(SEMI_AUTO)
  }

  it.each([
    ['an escalating message', (dialog) => dialog.say({ context: { requires_escalation: true } })],
    [
      'a colleague',
      async (dialog) => dialog.send('operator.approve', { plan_id: await pendingId(dialog), ...COLLEAGUE }),
    ],
    ['the timer', fireTimer],
  ])('leave the words in this dialog when %s ends the draft that is being edited', async (_cause, endDraft) => {
    const { dialog, other } = await twoDrafts()
    const page = await rig.openDialog(dialog)
    const type = await typist(page)
    await card(page).waitFor()
    await type('e we')
    await endDraft(dialog)
    await shows(page.getByRole('alert'), 'The draft is gone')
    await type(' keep jeeps около')
    await eventually(() => page.locator('.writer .act').isEnabled()).toBe(true)
    await page.keyboard.press('Control+Enter')
    await shows(page.getByRole('dialog'), 'goes as your own reply')
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')

    await eventually(() => replies(dialog)).toEqual(['Draft. we keep jeeps около'])
    expect((await other.view()).version).toBe(2)
    expect(await isFocused(box(page))).toBe(true)
  })

  it('send the typed reply, not the draft, on Ctrl+Enter from the Send button', async () => {
    const { dialog } = await twoDrafts()
    const page = await rig.openDialog(dialog)
    await box(page).fill('Mine')
    await ready(page, 'Record instead of the draft')
    await page.keyboard.press('Tab')
    expect(await isFocused(button(page, 'Record instead of the draft'))).toBe(true)
    await page.keyboard.press('Control+Enter')
    await page.keyboard.press('Control+Enter')
    await shows(page.locator('[data-status=unconfirmed]'), 'Mine')
    expect([await replies(dialog), await approvedTexts(dialog)]).toEqual([['Mine'], []])
  })

  it.each(['Close', 'Record reply'])('show a message that came just before "%s", and do nothing', async (name) => {
    const dialog = await rig.dialog(MANUAL)
    await dialog.say()
    await dialog.send('operator.dismiss')
    const page = await openOutOfTouch(rig, dialog)
    await box(page).fill('Goodbye')
    await dialog.say({ text: 'Wait, one more thing' })
    await button(page, name).click()
    await shows(page.getByRole('alert'), 'there is a new message')
    await shows(page.locator('.bubble'), 'Wait, one more thing')
    expect(await dialog.view()).toMatchObject({ version: 3, status: 'open' })
    expect(await box(page).inputValue()).toBe('Goodbye')
  })

  it('hold a press that lands in the instant that a message is drawn', async () => {
    const dialog = await rig.dialog(MANUAL)
    await dialog.say()
    const page = await rig.openDialog(dialog)
    await box(page).fill('Goodbye')
    await ready(page, 'Record reply')
    await page.evaluate(() => {
      const press = () => document.querySelector('.writer .act').click()
      new MutationObserver(press).observe(document.querySelector('.timeline ol'), { childList: true })
    })
    await dialog.say({ text: 'Wait' })
    await shows(page.getByRole('alert'), 'has just changed')
    expect(await replies(dialog)).toEqual([])
  })

  it('never turn feedback for the bot into a reply, or aim it at a later draft', async () => {
    const { dialog } = await twoDrafts()
    const page = await rig.openDialog(dialog)
    await button(page, 'Reject…').click()
    await page.keyboard.type('too rude')
    await dialog.send('operator.reject', { plan_id: await pendingId(dialog), ...COLLEAGUE })
    await shows(page.getByRole('alert'), 'The draft is gone')
    await draftIn(dialog, 'A later draft')
    await ready(page, 'Approve')
    await page.keyboard.type(', like a joke')
    await page.keyboard.press('Control+Enter')
    expect(await page.getByLabel('What is wrong with it?').inputValue()).toBe('too rude, like a joke')
    expect([await replies(dialog), (await entriesOf(dialog, 'operator.reject')).length]).toEqual([[], 1])
  })

  it('keep the box, and its focus, when the dialog is erased', async () => {
    const { dialog } = await twoDrafts()
    const page = await rig.openDialog(dialog)
    await card(page).waitFor()
    await page.keyboard.type('rok')
    await rig.call('DELETE', dialog.path)
    await shows(page.locator('main'), 'No such dialog')
    await page.keyboard.type(' jk')
    expect(await box(page).inputValue()).toBe('ok jk')
  })

  it('do not make shortcuts of words that are typed with no field in focus', async () => {
    const { dialog } = await twoDrafts()
    const page = await rig.openDialog(dialog)
    await card(page).waitFor()
    await page.evaluate(() => {
      for (const key of 'thanks, keep her')
        document.body.dispatchEvent(
          new KeyboardEvent('keydown', { key, code: `Key${key.toUpperCase()}`, bubbles: true }),
        )
    })
    expect([page.url().endsWith('/this'), await isFocused(box(page))]).toEqual([true, false])
  })

  const CHANGES = {
    message: (dialog) => dialog.say({ text: 'And this?' }),
    draft: (dialog) => dialog.say().then(({ plan_id }) => dialog.attempt('draft.ready', { plan_id, text: 'New' })),
    escalation: (dialog) => dialog.say({ context: { requires_escalation: true } }),
    approval: async (dialog) => dialog.attempt('operator.approve', { plan_id: await pendingId(dialog), ...COLLEAGUE }),
    reply: (dialog) => dialog.attempt('operator.reply', { text: 'By a colleague', ...COLLEAGUE }),
    takeover: (dialog) => dialog.attempt('operator.takeover', COLLEAGUE),
    release: (dialog) => dialog.attempt('operator.release', COLLEAGUE),
    close: (dialog) => dialog.attempt('operator.close', COLLEAGUE),
    payment: (dialog) => dialog.attempt('payment.requested', { payment_id: crypto.randomUUID() }),
    timer: fireTimer,
  }
  const step = fc.record({
    change: fc.constantFrom(...Object.keys(CHANGES)),
    isElsewhere: fc.constantFrom(false, false, false, true),
    word: fc.constantFrom('joke ', 'keeper ', 'rejerk ', 'около ', 'кукол ', 'урок '),
  })

  it.each([
    [1, 'Edit', 'Draft.'],
    [2, 'Reply', ''],
    [3, 'Note', ''],
  ])('lose and misdirect nothing that is typed: seed %i, after "%s"', async (seed, start, given) => {
    const { dialog, other } = await twoDrafts()
    const page = await rig.openDialog(dialog)
    const type = await typist(page)
    await button(page, start).click()
    await box(page).evaluate((field) => field.addEventListener('blur', () => field.classList.add('was-left')))
    const field = await box(page).elementHandle()

    let text = given
    for (const { change, isElsewhere, word } of fc.sample(step, { seed, numRuns: 12 })) {
      const target = isElsewhere ? other : dialog
      const marker = `mark ${text.length}.`
      let isDrawn = false
      const changing = (async () => {
        await CHANGES[change](target)
        await dialog.send('operator.note', { text: marker, ...COLLEAGUE })
        await shows(page.locator('[data-from=note]'), marker)
      })().finally(() => {
        isDrawn = true
      })
      // The typing goes on while the change is made, read and drawn.
      do {
        await type(word)
        text += word
      } while (!isDrawn && text.length < 15_000)
      await changing
      expect(await field.evaluate((it) => [it === document.activeElement, it.className, it.value])).toEqual([
        true,
        '',
        text,
      ])
    }

    await dialog.send('operator.takeover', { force: true })
    await shows(page.locator('.dialog-head'), 'Yours')
    await eventually(() => page.locator('.writer .act').isEnabled()).toBe(true)
    await page.keyboard.press('Control+Enter')
    if (await page.getByRole('dialog').count()) await button(page.getByRole('dialog'), 'Record reply').click()
    const mine = async (each) =>
      (await each.history())
        .filter(({ actor, input }) => actor === 'local' && input.text)
        .map(({ input }) => [input.type, input.text])
    await eventually(() => mine(dialog)).toEqual([[start === 'Note' ? 'operator.note' : 'operator.reply', text]])
    expect(await mine(other)).toEqual([])
  })
})
