// What an operator sends goes once, and its outcome is shown.
import { afterAll, expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'
import { startExecutor } from '../support/service.js'
import { approvedTexts, box, editDraft, goTo, holdSends, MANUAL, replies, SEMI_AUTO } from './pane.js'

const executor = await startExecutor()
afterAll(() => executor.close())
const statuses = (page) =>
  page.locator('.turn[data-status]').evaluateAll((turns) => turns.map((turn) => turn.dataset.status))

describeInBrowser('an operator’s send', { executorUrl: executor.url }, (rig) => {
  async function openManual() {
    const dialog = await rig.dialog(MANUAL)
    await dialog.say({ client: { name: 'First Client' } })
    const next = await rig.dialog(null, { tenant: dialog.tenant })
    await next.say({ text: 'From the next client' })
    return { dialog, next, page: await rig.openDialog(dialog) }
  }
  async function reply(page, text) {
    await box(page).fill(text)
    await button(page, 'Send reply').click()
  }

  it('goes once, and does not return to the box, when an approval’s answer is lost', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'A draft')
    const page = await rig.openDialog(dialog)
    const keys = []
    await page.route('**/events', async (route) => {
      keys.push(route.request().headers()['idempotency-key'])
      await (keys.length === 1 ? route.fetch().then(() => route.abort()) : route.continue())
    })
    await editDraft(page, 'Only once')
    await button(page, 'Approve and send').click()
    await eventually(() => keys.length).toBe(2)
    await eventually(() => statuses(page)).toEqual(['unconfirmed'])
    expect(new Set(keys).size).toBe(1)
    expect([await approvedTexts(dialog), await replies(dialog)]).toEqual([['Only once'], []])
    expect([await box(page).inputValue(), await page.getByRole('alert').count()]).toEqual(['', 0])
  })

  it('goes once through a reload, and before what was written after it', async () => {
    const { dialog, page } = await openManual()
    await page.route('**/events', (route) => route.fetch().then(() => route.abort()))
    await reply(page, 'First')
    await shows(page.getByRole('alert'), 'did not answer')
    await reply(page, 'Second')
    await page.unrouteAll({ behavior: 'wait' })
    await page.reload()
    await eventually(() => statuses(page)).toEqual(['unconfirmed', 'unconfirmed'])
    expect(await replies(dialog)).toEqual(['First', 'Second'])
    expect(await box(page).inputValue()).toBe('')
  })

  it('shows its outcome after the operator has gone to the next dialog on a slow link', async () => {
    const { dialog, next, page } = await openManual()
    const release = await holdSends(page)
    await reply(page, 'Slowly')
    await goTo(page, next)
    await shows(page.locator('.send-outcomes'), 'Sending…')
    release()
    await shows(page.locator('.send-outcomes'), 'accepted')
    await goTo(page, dialog)
    await shows(page.locator('.bubble'), 'Slowly')
    expect([await box(page).inputValue(), await replies(dialog)]).toEqual(['', ['Slowly']])
  })

  it('shows its refusal after they have gone, and keeps the words in their own dialog', async () => {
    const { dialog, next, page } = await openManual()
    const release = await holdSends(page)
    await reply(page, 'Too late')
    await goTo(page, next)
    await dialog.say({ text: 'Wait' })
    release()
    await shows(page.locator('.send-outcomes'), 'there is a new message')
    expect(await box(page).inputValue()).toBe('')
    await page.locator('.send-outcomes').getByRole('link', { name: 'First Client' }).click()
    await eventually(() => box(page).inputValue()).toBe('Too late')
    expect(await replies(dialog)).toEqual([])
  })

  it('keeps its words when the operator stops trying', async () => {
    const { dialog, page } = await openManual()
    await page.route('**/events', (route) => route.fulfill({ status: 502, body: 'Bad gateway' }))
    await reply(page, 'Never arrived')
    await button(page, 'Stop trying').click()
    await shows(page.getByRole('alert'), 'may have gone')
    await button(page, 'Put the text back').click()
    expect([await box(page).inputValue(), await replies(dialog)]).toEqual(['Never arrived', []])
  })

  it('leaves the next message alone when it is refused', async () => {
    const { dialog, page } = await openManual()
    const release = await holdSends(page)
    await reply(page, 'Refused')
    await page.keyboard.type('Next')
    await dialog.say()
    release()
    await shows(page.getByRole('alert'), 'Refused')
    expect(await box(page).inputValue()).toBe('Next')
    await button(page, 'Put the text back').click()
    expect(await box(page).inputValue()).toBe('Next\n\nRefused')
  })

  it('has its true status, live, as the executor fails, refuses it, takes it and confirms it', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await draftIn(dialog, 'A draft')
    let status = 500
    executor.respond = ({ body }, response) => response.writeHead(body.plan.approved_text ? status : 200).end()
    const page = await rig.openDialog(dialog)
    await button(page, 'Approve and send').click()
    await eventually(() => statuses(page)).toEqual(['queued'])
    const { plan_id } = (await dialog.history()).at(-1).plan
    const retry = () => rig.call('POST', `${dialog.tenantPath}/deliveries/${plan_id}/retry`)
    status = 422
    await retry()
    await shows(page.locator('[data-status=failed]'), 'Not delivered')
    status = 200
    await retry()
    await eventually(() => statuses(page)).toEqual(['unconfirmed'])
    await dialog.send('reply.sent', { plan_id })
    await eventually(() => statuses(page)).toEqual(['sent'])
  })

  it('shows the bot’s queued reply as not sent after a takeover', async () => {
    executor.respond = (_attempt, response) => response.writeHead(500).end()
    const dialog = await rig.dialog()
    await dialog.say()
    const page = await rig.openDialog(dialog)
    await eventually(() => statuses(page)).toEqual(['queued'])
    await button(page, 'Take over').click()
    await eventually(() => statuses(page)).toEqual(['not_sent'])
  })
})
