import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, noteBeside, shows } from '../support/browser.js'
import { SEMI_AUTO } from './pane.js'

const group = (scope, name) => scope.getByRole('group', { name, exact: true })
const topic = (page, name) => page.locator('.topics').getByRole('link', { name }).click()
const labelled = (scope, name) => scope.getByLabel(name, { exact: true })

describeInBrowser('the settings for how a shop chats', {}, (rig) => {
  it('are filled in with an owner’s words, and each mistake is shown at its field', async () => {
    const dialog = await rig.dialog({ stages: { offer: {} }, approval: { required_for: { words: ['4,500'] } } })
    const page = await rig.open([dialog.tenant, 'settings'], { timezoneId: 'Asia/Tokyo' })
    const quiet = page.getByRole('region', { name: 'When a client goes quiet' })
    await labelled(page, 'Answer after a pause of').fill('4')
    await topic(page, 'What needs approval')
    await page.getByLabel('Anything with a price').check()
    await group(page, 'These kinds of reply').getByLabel('Wrap up').check()
    await page.getByLabel('Replies with these words').press('Control+End')
    await page.keyboard.type('\nfree delivery, refund')
    await page.getByLabel('Add to the list').selectOption('offer')
    await button(page, 'Add').click()
    await page.getByLabel('Spot checks').fill('120')
    await button(page, 'Save').click()
    await eventually(() => noteBeside(page.getByLabel('Spot checks'))).toBe('Must be a number from 0 to 100')
    await page.getByLabel('Spot checks').fill('7')
    await group(page, 'Kinds of reply that you trust').getByLabel('Greet the client').check()
    await topic(page, 'When a person takes over')
    await page.getByLabel('Phrases that call a person').fill('real person')
    await topic(page, 'Payments')
    await labelled(page, 'Remind to pay after').fill('10')
    await page.getByLabel('Remind to pay after: unit').selectOption('minutes')
    await topic(page, 'Hours and follow-ups')
    await page.getByLabel('Notice when you are closed').fill('Back {opens_at}')
    await shows(page.locator('.idle'), 'you are never closed')
    await page.getByLabel('Operators work set hours').check()
    await page.getByLabel('Friday').fill('')
    await button(quiet, 'Add a follow-up').click()
    await button(quiet, 'Add a follow-up').click()
    await button(page, 'Add a date').click()

    const mistakes = [
      [page.getByLabel('Saturday'), '10:00-14:00, late', 'Must be a range of times', '10.00 – 14.00'],
      [labelled(page, 'Closed date 1'), '', 'Must be a date', '2027-01-01'],
      [labelled(quiet, 'Follow-up 2'), '0', 'Must be more than 0', '1,5'],
    ]
    for (const [input, wrong] of mistakes) await input.fill(wrong)
    await button(page, 'Save').click()
    for (const [input, , error] of mistakes) await eventually(() => noteBeside(input)).toContain(error)
    for (const [input, , , right] of mistakes) await input.fill(right)
    await topic(page, 'Sales stages')
    await group(page, 'offer').getByLabel('Its own follow-ups').check()
    await button(group(page, 'offer'), 'Remove: Follow-up 1').click()
    await button(page, 'Save').click()
    await shows(page.locator('.savebar [role=status]'), 'Saved')

    const saved = await dialog.read('/settings')
    const day = ['09:00-18:00']
    expect(saved.hours).toEqual({
      time_zone: 'Asia/Tokyo',
      weekly: { mon: day, tue: day, wed: day, thu: day, sat: ['10:00-14:00'] },
      closed_dates: ['2027-01-01'],
    })
    expect(saved).toMatchObject({
      approval: {
        required_for: {
          goals: ['closing'],
          stages: ['offer'],
          prices: true,
          words: ['4,500', 'free delivery', 'refund'],
        },
        waived_for: { goals: ['greeting'], spot_check_share: 0.07 },
      },
      burst: { window_seconds: 4 },
      escalation: { on_phrases: ['real person'] },
      notices: { handover: null, away: 'Back {opens_at}' },
      follow_ups: { after_seconds: [3600, 129_600], close_after_seconds: null },
      stages: { offer: { follow_ups: { after_seconds: [129_600] } } },
      payment: { remind_after_seconds: 600 },
    })

    await page.getByLabel('Its own follow-ups').uncheck()
    await topic(page, 'Hours and follow-ups')
    await page.getByLabel('Operators work set hours').uncheck()
    await button(page, 'Save').click()
    await eventually(() => dialog.read('/settings')).toMatchObject({
      hours: null,
      stages: { offer: { follow_ups: null } },
    })
  })

  it('follow a suggestion from the stats after a preview, and never over a colleague’s change', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    for (let round = 0; round < 20; round++)
      await dialog.send('operator.approve', { plan_id: await draftIn(dialog, 'We are open') })
    const page = await rig.open([dialog.tenant, 'stats'])
    const suggestions = page.getByRole('region', { name: 'Suggestions' })
    const preview = page.getByRole('dialog', { name: 'Send “Give information” without approval' })
    await button(suggestions, 'Preview and apply').click()
    await shows(preview, 'Dialogs replayed')
    await dialog.configure({ ...SEMI_AUTO, tone: 'casual' })
    await button(preview, 'Send without approval').click()
    await shows(suggestions, 'Not saved: someone else has changed the settings')
    expect((await dialog.read('/settings')).approval.waived_for.goals).toEqual([])

    await button(suggestions, 'Preview and apply').click()
    await button(preview, 'Send without approval').click()
    await shows(suggestions, 'Saved: Send “Give information”')
    expect(await dialog.read('/settings')).toMatchObject({
      tone: 'casual',
      approval: { waived_for: { goals: ['inform'] } },
    })
    await eventually(() => button(suggestions, 'Preview and apply').count()).toBe(0)
  })
})
