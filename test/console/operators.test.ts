import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'

const SEMI_AUTO = { operator_mode: 'semi_auto' }
const draftBox = (page) => page.getByLabel('Draft text')
const entriesOf = async (dialog, type) => (await dialog.history()).filter((entry) => entry.type === type)
const approvedTexts = async (dialog) =>
  (await entriesOf(dialog, 'operator.approve')).map(({ plan }) => plan.approved_text)

describeInBrowser('an operator in a dialog', {}, (rig) => {
  /** With no stream, the page learns of a change only when it acts. */
  async function openOutOfTouch(dialog, operator = '') {
    const page = await rig.newPage()
    await page.route('**/stream', () => {})
    await page.goto(`/#/${dialog.tenant}/inbox/${dialog.id}`)
    await page.getByLabel('Your operator id').fill(operator)
    await draftBox(page).waitFor()
    return page
  }

  it('sees all that an approval sends, and approves an edit by keyboard', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await dialog.say({ text: 'Is it ready?' })
    await draftIn(dialog, 'It costs 90.', { funnel: { actions: [{ type: 'send_template', template_id: 'prices' }] } })
    const page = await rig.openDialog(dialog)
    const card = page.getByRole('region', { name: 'Draft for approval' })
    await shows(card, 'Send a template template_id: prices')
    await shows(card, 'Is it ready?')
    await eventually(() => page.title()).toMatch(/^\(1\) /)
    await eventually(() => button(page, 'Approve and send').isEnabled()).toBe(true)

    await page.keyboard.press('e')
    await page.keyboard.press('ControlOrMeta+a')
    await page.keyboard.type('It costs 80.')
    await page.keyboard.press('Control+Enter')

    await shows(page.locator('[data-side=sent]'), 'It costs 80.')
    expect(await approvedTexts(dialog)).toEqual(['It costs 80.'])
    await eventually(() => page.title()).toBe('Inbox · dialog-planner')
    expect(await page.getByRole('alert').count()).toBe(0)
    expect(await page.getByLabel('Your reply').inputValue()).toBe('')
  })

  it('cannot approve a replaced draft unawares, and keeps what was typed through a reload', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'First draft')
    const page = await rig.openDialog(dialog)
    await draftBox(page).fill('My own words')
    const newPlanId = await draftIn(dialog, 'Second draft', { text: 'One more thing' })

    await shows(page.getByRole('alert'), 'This draft is out of date')
    await page.reload()
    await shows(page.getByRole('alert'), 'Your text is kept')
    expect(await draftBox(page).inputValue()).toBe('My own words')
    expect(await button(page, 'Approve and send').isDisabled()).toBe(true)

    await button(page, 'Review the new draft').click()
    await shows(page.locator('.draft'), 'The bot wrote: Second draft')
    await button(page, 'Approve and send').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['My own words'])
    expect((await entriesOf(dialog, 'operator.approve'))[0].input.plan_id).toBe(newPlanId)
  })

  it('does not release a text that was written behind their back', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    const { plan_id } = await dialog.say()
    const page = await openOutOfTouch(dialog)
    await dialog.send('draft.ready', { plan_id, text: 'Unread words' })
    await button(page, 'Let the bot word it, unread').click()

    await shows(page.getByRole('alert'), 'Read it first')
    await eventually(() => draftBox(page).inputValue()).toBe('Unread words')
    expect(await approvedTexts(dialog)).toEqual([])
  })

  it('tells the slower of two operators who won, and keeps their text', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'A draft')
    const names = ['operator-1', 'operator-2']
    const pages = []
    for (const name of names) {
      pages.push(await openOutOfTouch(dialog, name))
      await draftBox(pages.at(-1)).fill(`By ${name}`)
    }
    await Promise.all(pages.map((page) => button(page, 'Approve and send').click()))

    await eventually(() => approvedTexts(dialog)).toHaveLength(1)
    const [{ actor: winner }] = await entriesOf(dialog, 'operator.approve')
    const loser = names.findIndex((name) => name !== winner)
    await shows(pages[loser].getByRole('alert'), `Draft approved · ${winner}`)
    expect(await pages[loser].getByLabel('Your reply').inputValue()).toBe(`By ${names[loser]}`)
    expect(await approvedTexts(dialog)).toEqual([`By ${winner}`])
  })

  it('asks for a redraft with feedback, and gets it without a warning', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'Too long')
    const page = await rig.openDialog(dialog)
    await button(page, 'Reject…').click()
    await page.getByLabel('What is wrong with it?').fill('Shorter')
    await button(page, 'Redraft').click()
    await eventually(() => entriesOf(dialog, 'operator.reject')).toHaveLength(1)
    const [{ plan }] = await entriesOf(dialog, 'operator.reject')
    expect(plan.feedback).toBe('Shorter')

    await dialog.send('draft.ready', { plan_id: plan.plan_id, text: 'Short' })
    await eventually(() => draftBox(page).inputValue()).toBe('Short')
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
    await button(page, 'Send reply').click()
    await shows(page.locator('[data-side=sent]'), 'I am here')
    await button(page, 'Release to bot').click()
    await eventually(dialog.view).toMatchObject({ assignee: null, wait_for_event: null })

    await page.getByLabel('Mode', { exact: true }).selectOption('manual')
    await button(page, 'VIP').click()
    await button(page, 'Close').click()
    await eventually(dialog.view).toMatchObject({ mode_override: 'manual', is_vip: true, status: 'closed' })
  })

  it('sends a reply once when its answer is lost and it is sent again', async () => {
    const dialog = await rig.dialog({ operator_mode: 'manual' })
    await dialog.say()
    const page = await rig.openDialog(dialog)
    const loseAnswer = (route) => route.fetch().then(() => route.abort())
    await page.route('**/events', loseAnswer, { times: 1 })
    await page.getByLabel('Your reply').fill('Only once')
    await button(page, 'Send reply').click()
    await shows(page.getByRole('alert'), 'did not answer')
    await button(page, 'Send reply').click()
    await eventually(() => page.getByLabel('Your reply').inputValue()).toBe('')
    expect(await entriesOf(dialog, 'operator.reply')).toHaveLength(1)
  })

  it('shows markup in a message, a draft and an id as text', async () => {
    const markup = '<img src=x onerror="document.title=1"><b id="injected">bold</b>'
    const dialog = await rig.dialog(SEMI_AUTO, { id: '<i id="injected">a/b#c?%' })
    await draftIn(dialog, markup, { text: markup })
    const page = await rig.open([dialog.tenant, 'inbox'])
    await page.getByRole('link', { name: markup }).click()
    await shows(page.locator('.bubble'), markup)
    await shows(page.getByRole('heading'), dialog.id)
    expect(await draftBox(page).inputValue()).toBe(markup)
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
    const withOperator = (state) => [
      'open.answer.idle',
      'open.callback.idle',
      'open.mode.semi_auto',
      `open.operator.${state}`,
      'open.payment.idle',
    ]
    await eventually(lit).toEqual(withOperator('escalation.unclaimed'))
    const fill = (state) =>
      page
        .locator(`[data-state="open.mode.${state}"] > rect`)
        .first()
        .evaluate((rect) => getComputedStyle(rect).fill)
    expect(await fill('semi_auto')).not.toBe(await fill('auto'))
    await button(page, 'Previous step').click()
    await eventually(lit).toEqual(withOperator('operator_approval'))

    await button(page, 'Copy for Stately').click()
    await shows(page.getByRole('status'), 'Copied')
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
      (await rig.call('GET', '/v1/charts/dialog.js')).text,
    )
  })

  it('works on a phone, in Russian', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'Здравствуйте', { text: 'о'.repeat(300) })
    const page = await rig.open([dialog.tenant, 'inbox'], { locale: 'ru-RU', viewport: { width: 360, height: 700 } })
    await page.getByRole('link', { name: dialog.id }).click()
    await page.getByText('Почему?').click()
    await shows(page.locator('.why'), 'Полуавто: бот пишет черновик и ждёт одобрения')
    expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(360)
    await button(page, 'Одобрить и отправить').click()
    await eventually(() => approvedTexts(dialog)).toEqual(['Здравствуйте'])
  })
})
