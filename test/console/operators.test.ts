import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'
import { connectExecutor } from './connected.js'
import {
  approvedTexts,
  box,
  card,
  editDraft,
  entriesOf,
  MANUAL,
  openOutOfTouch,
  ready,
  replies,
  SEMI_AUTO,
} from './pane.js'

describeInBrowser('an operator in a dialog', {}, (rig) => {
  it('sees all that an approval sends, and approves an edit by keyboard', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await dialog.say({ text: 'Is it ready?' })
    await draftIn(dialog, 'It costs 90.', { funnel: { actions: [{ type: 'send_template', template_id: 'prices' }] } })
    const page = await rig.openDialog(dialog)
    await shows(card(page), 'Send a template “prices”')
    await shows(card(page), 'Is it ready?')
    await eventually(() => page.title()).toMatch(/^\(1\) /)
    await ready(page, 'Approve')

    await page.keyboard.press('e')
    await page.keyboard.press('ControlOrMeta+a')
    await page.keyboard.type('It costs 80.')
    await page.keyboard.press('Control+Enter')

    await shows(page.locator('[data-from=bot]'), 'It costs 80.')
    expect(await approvedTexts(dialog)).toEqual(['It costs 80.'])
    await eventually(() => page.title()).toBe('Inbox · dialog-planner')
    expect(await page.getByRole('alert').count()).toBe(0)
    expect(await page.getByLabel('Your reply').inputValue()).toBe('')
  })

  it('cannot approve a replaced draft unawares, and keeps what was typed through a reload', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'First draft')
    const page = await rig.openDialog(dialog)
    await editDraft(page, 'My own words')
    const newPlanId = await draftIn(dialog, 'Second draft', { text: 'One more thing' })

    await shows(page.getByRole('alert'), 'This draft is out of date')
    await page.reload()
    await shows(page.getByRole('alert'), 'Your text is kept')
    expect(await box(page).inputValue()).toBe('My own words')
    expect(await button(page, 'Approve').isDisabled()).toBe(true)

    await button(page, 'Review the new draft').click()
    await shows(page.locator('.draft'), 'Second draft')
    await button(page, 'Approve').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['My own words'])
    expect((await entriesOf(dialog, 'operator.approve'))[0].input.plan_id).toBe(newPlanId)
  })

  it('does not release a text that was written behind their back', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await connectExecutor(rig, dialog)
    const { plan_id } = await dialog.say()
    const page = await openOutOfTouch(rig, dialog)
    await dialog.send('draft.ready', { plan_id, text: 'Unread words' })
    await button(page, 'Let the bot word it, unread').click()

    await shows(page.getByRole('alert'), 'Read it first')
    await shows(card(page), 'Unread words')
    expect(await approvedTexts(dialog)).toEqual([])
  })

  it('tells the slower of two operators who won, and keeps their text', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'A draft')
    const names = ['operator-1', 'operator-2']
    const pages = []
    for (const name of names) {
      pages.push(await openOutOfTouch(rig, dialog, name))
      await editDraft(pages.at(-1), `By ${name}`)
    }
    await Promise.all(pages.map((page) => button(page, 'Approve').click()))

    await eventually(() => approvedTexts(dialog)).toHaveLength(1)
    const [{ actor: winner }] = await entriesOf(dialog, 'operator.approve')
    const loser = names.findIndex((name) => name !== winner)
    await shows(pages[loser].getByRole('alert'), `Draft approved · ${winner}`)
    expect(await pages[loser].getByLabel('Your reply').inputValue()).toBe(`By ${names[loser]}`)
    expect(await approvedTexts(dialog)).toEqual([`By ${winner}`])
  })

  it('asks for a redraft with feedback, and gets it without a warning', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await connectExecutor(rig, dialog)
    await draftIn(dialog, 'Too long')
    const page = await rig.openDialog(dialog)
    await button(page, 'Reject…').click()
    await page.getByLabel('What is wrong with it?').fill('Shorter')
    await button(page, 'Redraft').click()
    await eventually(() => entriesOf(dialog, 'operator.reject')).toHaveLength(1)
    const [{ plan }] = await entriesOf(dialog, 'operator.reject')
    expect(plan.feedback).toBe('Shorter')

    await dialog.send('draft.ready', { plan_id: plan.plan_id, text: 'Short' })
    await shows(card(page), 'Short')
    expect(await page.getByRole('alert').count()).toBe(0)
  })

  it('takes a dialog from a colleague, replies, releases it, sets its mode and VIP, and closes it', async () => {
    const dialog = await rig.dialog()
    await dialog.say()
    const page = await rig.openDialog(dialog)
    await page.getByLabel('Your operator id').fill('operator-1')
    await button(page, 'Take over').click()
    await eventually(dialog.view).toMatchObject({ assignee: 'operator-1' })
    await dialog.send('operator.takeover', { operator_id: 'operator-2', force: true })
    await button(page, 'Take over anyway').click()
    await button(page, 'Release to bot').waitFor()
    await page.getByLabel('Your reply').fill('I am here')
    await button(page, 'Record reply').click()
    await shows(page.locator('[data-from=operator][data-status=unconfirmed]'), 'I am here')
    await button(page, 'Release to bot').click()
    await eventually(dialog.view).toMatchObject({ assignee: null, wait_for_event: null })

    await page.getByLabel('Mode', { exact: true }).selectOption('manual')
    await shows(page.locator('.event'), 'Mode changed')
    await button(page, 'VIP').click()
    await shows(page.locator('.event'), 'VIP status changed')
    await button(page, 'Close').click()
    await eventually(dialog.view).toMatchObject({ mode_override: 'manual', is_vip: true, status: 'closed' })
  })

  it('keeps an edit through a redraft, and asks before discarding it', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await connectExecutor(rig, dialog)
    await draftIn(dialog, 'A draft')
    const page = await rig.openDialog(dialog)
    await editDraft(page, 'My edit')
    await button(page, 'Discard the edit').click()
    await button(page.getByRole('dialog'), 'Cancel').click()
    await button(page, 'Note').click()
    await button(page, 'Reject…').click()
    await button(page, 'Redraft').click()
    await shows(card(page), 'No text yet')
    expect(await page.getByLabel('Your reply').inputValue()).toBe('My edit')
  })

  it('is warned that a reply would drop the draft’s file, and can keep it', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'A draft', { funnel: { actions: [{ type: 'send_file', file_id: 'prices.pdf' }] } })
    const page = await rig.openDialog(dialog)
    await box(page).fill('Here are the prices')
    await button(page, 'Record instead of the draft').click()
    await shows(page.getByRole('dialog'), 'dropped with its actions: Send a file')
    await page.keyboard.press('Escape')
    await button(page, 'Use my text').click()
    await button(page, 'Approve').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['Here are the prices'])
    const [{ plan }] = await entriesOf(dialog, 'operator.approve')
    expect(plan.actions_to_execute.map((action) => action.action_type)).toContain('send_file')
  })

  it('marks a payment as paid, and stops waiting for another and for a callback', async () => {
    const dialog = await rig.dialog()
    await dialog.send('payment.requested', { payment_id: 'p1', amount: 90, currency: 'EUR' })
    const page = await rig.openDialog(dialog)
    await button(page, 'Mark as paid').click()
    await page.getByLabel('How was it paid?').fill('In cash')
    await page.keyboard.press('Enter')
    await shows(page.locator('.event'), 'Marked as paid · local · In cash')
    expect((await dialog.view()).payment).toBeNull()

    await dialog.send('payment.requested', { payment_id: 'p2' })
    await dialog.send('callback.requested', { callback_id: 'c1' })
    for (const kind of ['callback', 'payment']) {
      await button(page.locator(`.needs [data-kind=${kind}]`), 'Stop waiting').click()
      await button(page.getByRole('dialog'), 'Stop waiting').click()
      await page.locator(`.needs [data-kind=${kind}]`).waitFor({ state: 'detached' })
    }
    expect(await dialog.view()).toMatchObject({ payment: null, wait_for_event: null })
  })

  it('does not mark as paid a payment that took the place of the one asked about', async () => {
    const dialog = await rig.dialog()
    await dialog.send('payment.requested', { payment_id: 'p1', amount: 90 })
    const page = await rig.openDialog(dialog)
    await button(page, 'Mark as paid').click()
    await dialog.send('payment.requested', { payment_id: 'p2', amount: 900 })
    await button(page.getByRole('dialog'), 'Mark as paid').click()
    await shows(page.getByRole('alert'), 'has just changed')
    expect((await dialog.view()).payment.payment_id).toBe('p2')
  })

  it('lets the bot answer an escalation, and still owes the answer after a bare release', async () => {
    const dialog = await rig.dialog()
    await dialog.say({ context: { requires_escalation: true } })
    const page = await rig.openDialog(dialog)
    await button(page, 'Let the bot answer').click()
    await page.locator('.turn[data-from=bot]').waitFor()
    expect((await dialog.view()).needs).toEqual([])

    await dialog.send('escalation.requested', { reason: 'A complaint' })
    await button(page, 'Release to bot').click()
    await button(page, 'Release to bot').waitFor({ state: 'detached' })
    await shows(page.locator('.needs'), 'Answer the client')
    await button(page, 'No reply needed').click()
    await eventually(dialog.view).toMatchObject({ needs: [] })
  })

  it('is told first that a colleague has answered, or has the dialog whose mode they change', async () => {
    const dialog = await rig.dialog(MANUAL)
    await dialog.say()
    const page = await rig.openDialog(dialog)
    await shows(page.locator('.bubble'), 'Hello')
    await box(page).fill('Second')
    await dialog.send('operator.reply', { operator_id: 'operator-2', text: 'First' })
    await shows(page.locator('.bubble'), 'First')
    await button(page, 'Record reply').click()
    await shows(page.getByRole('dialog'), 'operator-2 answered while you were writing')
    await button(page, 'Cancel').click()
    expect(await replies(dialog)).toEqual(['First'])

    await dialog.send('operator.takeover', { operator_id: 'operator-2' })
    await button(page, 'Take over anyway').waitFor()
    const mode = page.getByLabel('Mode', { exact: true })
    await mode.selectOption('auto')
    await shows(page.getByRole('dialog'), 'operator-2 has this dialog')
    await button(page, 'Cancel').click()
    await eventually(() => mode.inputValue()).toBe('')
    expect((await dialog.view()).mode_override).toBeNull()
  })

  it('can dismiss the news that a colleague was first, and keeps the text', async () => {
    const dialog = await rig.dialog()
    await dialog.say({ context: { requires_escalation: true } })
    const page = await openOutOfTouch(rig, dialog)
    await dialog.send('operator.takeover', { operator_id: 'operator-2' })
    await box(page).fill('Too late')
    await button(page, 'Take over and record').click()
    await shows(page.getByRole('alert'), 'a colleague took this dialog first')
    await button(page, 'Dismiss').click()
    await eventually(() => page.getByRole('alert').count()).toBe(0)
    expect(await box(page).inputValue()).toBe('Too late')
  })

  it('reads on the button that a reply reopens a closed dialog and takes it from the bot', async () => {
    const dialog = await rig.dialog()
    await dialog.say()
    await dialog.send('operator.close')
    const page = await rig.openDialog(dialog)
    await box(page).fill('One more thing')
    await button(page, 'Reopen, take over and record').click()
    await eventually(dialog.view).toMatchObject({ status: 'open', assignee: 'local' })
  })

  it('shows markup in a message, a draft and an id as text', async () => {
    const markup = '<img src=x onerror="document.title=1"><b id="injected">bold</b>'
    const dialog = await rig.dialog(SEMI_AUTO, { id: '<i id="injected">a/b#c?%' })
    await draftIn(dialog, markup, { text: markup })
    const page = await rig.open([dialog.tenant, 'inbox'])
    await page.getByRole('link', { name: markup }).click()
    await shows(page.locator('.bubble'), markup)
    await shows(page.getByRole('heading'), dialog.id)
    await shows(card(page), markup)
    expect(await page.locator('#injected, main img').count()).toBe(0)
  })

  it('lights the active states, and steps back through them', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await dialog.say()
    await dialog.send('escalation.requested', { reason: 'A complaint' })
    const page = await rig.openDialog(dialog, { permissions: ['clipboard-read', 'clipboard-write'] })
    await button(page, 'Statechart').click()
    const lit = () =>
      page.locator('.active.innermost').evaluateAll((nodes) => nodes.map((node) => node.dataset.state).sort())
    const withOperator = (state, answer) => [
      `open.answer.${answer}`,
      'open.callback.idle',
      'open.mode.semi_auto',
      `open.operator.${state}`,
      'open.payment.idle',
      'open.schedule.idle',
    ]
    await eventually(lit).toEqual(withOperator('escalation.unclaimed', 'owed'))
    const fill = (state) =>
      page
        .locator(`[data-state="open.mode.${state}"] > rect`)
        .first()
        .evaluate((rect) => getComputedStyle(rect).fill)
    expect(await fill('semi_auto')).not.toBe(await fill('auto'))
    await button(page, 'Previous step').click()
    await eventually(lit).toEqual(withOperator('operator_approval', 'idle'))

    await button(page, 'Copy for Stately').click()
    await shows(page.getByRole('status'), 'Copied')
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
      (await rig.call('GET', '/v1/charts/dialog.js')).text,
    )
  })

  it('works on a phone, in Russian', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'Здравствуйте', {
      text: 'о'.repeat(300),
      funnel: {
        current_stage: 'details',
        response: { type: 'ask_field', field: 'device.model' },
        actions: [{ type: 'send_template', template_id: 'prices' }],
      },
    })
    const page = await rig.open([dialog.tenant, 'inbox'], { locale: 'ru-RU', viewport: { width: 390, height: 720 } })
    await page.locator('.inbox-row').click()
    await page.getByText('Почему?').click()
    await shows(page.locator('.why'), 'Полуавто: бот пишет черновик и ждёт одобрения')
    expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(390)
    expect((await page.locator('.timeline').boundingBox()).height).toBeGreaterThan(320)
    await shows(page.locator('.draft'), 'модель устройства')
    expect(await page.locator('main').innerText()).not.toMatch(/device\.model|template_id/)
    await button(page, 'Одобрить').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['Здравствуйте'])
  })
})
