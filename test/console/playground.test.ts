import { expect, it } from 'vitest'
import { ANSWERS, startModel } from '../connections/stand-ins/model.js'
import { startStripe } from '../connections/stand-ins/stripe.js'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'
import { connect, started } from './connected.js'

describeInBrowser('the playground', {}, (rig) => {
  async function open(settings, model, options) {
    const dialog = await rig.dialog(settings)
    if (model) await connect(rig, dialog, 'writer', model.config)
    const page = await rig.open([dialog.tenant, 'playground'], options)
    const region = (name) => page.getByRole('region', { name, exact: true })
    const box = page.getByLabel('Your message, as the client')
    async function say(text) {
      await box.fill(text)
      await button(page, 'Send').dblclick()
    }
    const [log, plan, operator] = [page.getByRole('log'), region('Plan'), region('What an operator would see')]
    return { dialog, page, box, say, log, plan, operator }
  }

  it('shows the model’s draft with what it holds, sends it once, and keeps the chat', async () => {
    const model = await started(startModel)
    const settings = {
      operator_mode: 'semi_auto',
      approval: { timeout_seconds: 900 },
      templates: { prices: 'From 20' },
    }
    const { dialog, page, box, say, log, plan, operator } = await open(settings, model)
    await page.getByText('Mood, stage and other signals').click()
    await page
      .getByLabel('Other fields (JSON), for')
      .fill('{"funnel":{"actions":[{"type":"send_template","template_id":"prices"}]}}')
    await say('Do you fix phones?')
    await shows(operator, 'We fix phones.')
    await shows(operator, '15\u00a0min to approve')
    await shows(plan, 'Held until approval\nSend a template “prices”')
    expect(await log.innerText()).not.toContain('We fix phones.')
    await page.locator('.statechart .innermost').first().waitFor()
    await button(operator, 'Approve').dblclick()
    await shows(log, 'From 20')

    await box.fill('And tablets')
    await page.getByRole('link', { name: 'Stats' }).click()
    await page.goBack()
    await page.reload()
    await eventually(() => log.locator('.bubble').allInnerTexts()).toEqual([
      'Do you fix phones?',
      'We fix phones.',
      'From 20',
    ])
    expect(await box.inputValue()).toBe('And tablets')
    expect(model.calls).toHaveLength(1)

    await button(page, 'Send').click()
    await page.getByRole('button', { name: /^Skip 15/ }).click()
    await shows(log, 'Time to approve ran out · Operator is called')
    await button(operator, 'Write the reply').click()
    await eventually(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe('The operator’s reply')
    await page.keyboard.type('Tablets too.')
    await button(operator, 'Answer as the operator').click()
    await shows(log, 'Tablets too.')
    expect((await dialog.read('/dialogs')).items).toEqual([])
  })

  it('shows the plan while a slow model writes, starts over meanwhile, and asks a failed model again', async () => {
    const model = await started(startModel)
    model.next(ANSWERS.slow, ANSWERS.rateLimited)
    const { page, say, log, plan, operator } = await open({ operator_mode: 'auto' }, model, {
      viewport: { width: 390, height: 800 },
    })
    await say('First')
    await shows(log, 'The model is writing…')
    await shows(plan, 'Greet the client')
    await eventually(() => model.calls.length).toBe(1)
    await button(page, 'Start over').click()
    await say('Second')
    await shows(operator, 'Slow down')
    await button(page, 'Ask the model again').click()
    await eventually(() => log.locator('.bubble').allInnerTexts()).toEqual(['Second', 'We fix phones.'])
    await shows(plan, 'The client would get a reply')
    expect(await operator.count()).toBe(0)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
  })

  it.each(['coming back', 'starting over'])('takes Enter while the chat is read again after %s', async (cause) => {
    const { page, box, say, log } = await open({})
    await say('Hello')
    await shows(log, 'Hello')
    const held = []
    await page.route('**/playground', (route) => (held.length === 0 ? held.push(route) : route.continue()))
    if (cause === 'starting over') await button(page, 'Start over').click()
    else {
      await page.getByRole('link', { name: 'Stats' }).click()
      await box.waitFor({ state: 'detached' })
      await page.goBack()
    }
    await eventually(() => held.length).toBe(1)
    await box.fill('And tablets')
    await box.press('Enter')
    await eventually(() => log.locator('[data-from=client] .bubble').allInnerTexts()).toEqual(
      cause === 'starting over' ? ['And tablets'] : ['Hello', 'And tablets'],
    )
  })

  it('with nothing connected claims no reply and no check of the mood, and loses no refused message', async () => {
    const { page, box, say, log, plan } = await open({ operator_mode: 'auto', governance: { enabled: true } })
    await say('I am furious!')
    await shows(log, 'No reply would go out')
    await shows(plan, 'mood was not checked')
    expect(await plan.innerText()).not.toContain('Passed')
    await page.getByText('Mood, stage and other signals').click()
    const json = page.getByLabel('Other fields (JSON), for')
    await json.fill('{"operator_mode":"fast"}')
    await say('Again!')
    await shows(page.getByRole('alert'), 'operator_mode')
    expect(await box.inputValue()).toBe('Again!')
    await json.fill('{"message_id":"7"}')
    await page.getByLabel('Client’s mood').selectOption('Very angry')
    await say('Again!')
    await shows(plan, 'The client is very unhappy')
    await say('Again!')
    await shows(log, 'Duplicate')
  })

  it('in Russian, waits out a burst, takes a pretend payment, and tells of new settings', async () => {
    const [model, stripe] = await Promise.all([started(startModel), started(startStripe)])
    model.next({ reply: 'С вас 45.', payment: { amount: '45', currency: 'EUR', description: 'Экран' } })
    const settings = { operator_mode: 'auto', burst: { window_seconds: 0.2 } }
    const { dialog, page, log } = await open(settings, model, { locale: 'ru', viewport: { width: 390, height: 800 } })
    await connect(rig, dialog, 'pay', stripe.config)
    await page.getByLabel('Ваше сообщение').fill('Хочу оплатить')
    await button(page, 'Отправить').click()
    await button(page, 'Одобрить').click()
    await shows(log, 'payment.invalid')
    await page.getByRole('button', { name: 'Как будто оплатить 45 EUR' }).click()
    await shows(log, 'We fix phones.')
    expect(stripe.sessions).toEqual([])

    await dialog.configure({ operator_mode: 'manual' })
    await page.reload()
    await shows(page.getByRole('status'), 'Настройки или подключения изменились')
    expect(await log.innerText()).not.toContain('С вас 45.')
  })

  it('lets a developer send one message for real, once', async () => {
    const { dialog, page } = await open({ operator_mode: 'auto' })
    const answer = page.getByRole('region', { name: 'The API’s answer' })
    await page.getByText('one message through the API').click()
    await page.getByLabel('Dialog id').fill(dialog.id)
    await page.getByLabel('Client’s text').fill('Hello')
    await button(page, 'Dry run').click()
    await shows(answer, 'nothing was stored')
    expect((await rig.call('GET', dialog.path)).status).toBe(404)
    await button(page, 'Send for real').dblclick()
    await shows(answer, 'Open the dialog')
    expect(await answer.innerText()).not.toContain('Duplicate')
    await button(page, 'Send for real').click()
    await shows(answer, 'Duplicate')
    expect(await dialog.history()).toHaveLength(1)
  })
})
