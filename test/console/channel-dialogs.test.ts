import { readFile } from 'node:fs/promises'
import { expect, it } from 'vitest'
import { startModel } from '../connections/stand-ins/model.js'
import { startStripe } from '../connections/stand-ins/stripe.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { button, describeInBrowser, eventually, noteBeside, shows } from '../support/browser.js'
import { startExecutor } from '../support/service.js'
import { ADMIN_KEY, connect, started } from './connected.js'
import { box, card, entriesOf, MANUAL, ready } from './pane.js'

const CLIENT = 7
const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
)
const SCRIPTED = '<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>'

describeInBrowser('a channel’s dialog', { adminKey: ADMIN_KEY }, (rig) => {
  async function chat(settings) {
    const telegram = await started(startTelegram)
    telegram.holdsPolls = true
    const dialog = await rig.dialog(settings, { id: `tg:${CLIENT}` })
    await connect(rig, dialog, 'tg', telegram.config)
    return { telegram, dialog }
  }

  async function open(dialog, pageName = 'inbox') {
    if (pageName === 'inbox') await eventually(async () => (await rig.call('GET', dialog.path)).status).toBe(200)
    const page = await rig.open([dialog.tenant, pageName, dialog.id])
    await page.locator('input[type=password]').fill(ADMIN_KEY)
    await page.keyboard.press('Enter')
    return page
  }

  async function askToPay(page, amount, currency) {
    await page.getByLabel('Amount').fill(amount)
    await page.getByLabel('Currency').fill(currency)
    await page.getByLabel('What it is for').fill('A new screen')
    await page.keyboard.press('Enter')
  }

  it('fetches attachments with the key, shows a real picture, and only downloads the rest', async () => {
    const { telegram, dialog } = await chat(MANUAL)
    telegram.write(CLIENT, undefined, { photo: [{ ...telegram.addFile('photos/1.png', PIXEL), width: 1, height: 1 }] })
    telegram.write(CLIENT, undefined, {
      photo: [{ ...telegram.addFile('photos/2.svg', SCRIPTED), width: 1, height: 1 }],
    })
    telegram.write(CLIENT, undefined, {
      document: { ...telegram.addFile('d/3.html', SCRIPTED), file_name: 'bill.html' },
    })
    telegram.write(CLIENT, undefined, { voice: { file_id: 'gone' } })
    const page = await open(dialog)
    const [photo, posing, document, gone] = [0, 1, 2, 3].map((at) => page.locator('.attachment').nth(at))
    await gone.waitFor()
    expect(telegram.callsOf('getFile')).toEqual([])

    await button(photo, 'Show').click()
    await eventually(() => photo.locator('img').evaluate((image) => image.naturalWidth)).toBe(1)
    await button(posing, 'Show').click()
    await shows(posing, 'It cannot be opened here')
    expect(await posing.locator('img').count()).toBe(0)
    const [download] = await Promise.all([page.waitForEvent('download'), button(document, 'Download').click()])
    expect([download.suggestedFilename(), await readFile(await download.path(), 'utf8')]).toEqual([
      'bill.html',
      SCRIPTED,
    ])
    await button(gone, 'Play').click()
    await shows(gone.getByRole('alert'), 'It did not load')
  })

  it('sends the key to no other path that a message names', async () => {
    const dialog = await rig.dialog(MANUAL)
    const media = `${dialog.tenantPath}/connections/tg/media`
    const urls = [`${dialog.tenantPath}/settings`, `${media}/../../../settings`, `${media}/%2e%2E`, `${media}/..\\..`]
    await dialog.say({ media: urls.map((url) => ({ type: 'photo', url })) })
    const page = await open(dialog)
    await eventually(() => page.locator('.attachment').count()).toBe(urls.length)
    expect(await page.locator('.attachment :is(button, a)').count()).toBe(0)
  })

  it('asks for the text of a draft that nobody will write, and tells of a send that may be lost', async () => {
    const { telegram, dialog } = await chat()
    telegram.write(CLIENT, 'Are you open?')
    const page = await open(dialog)
    await shows(card(page), 'No model is connected')
    await shows(page.locator('.inbox-row'), 'Write the reply')
    expect(await card(page).innerText()).not.toMatch(/Wait for the bot|Let the bot/)
    await button(page, 'Write the reply').click()
    await page.keyboard.type('Until six.')
    telegram.fail('sendMessage', { losesAnswer: true })
    await ready(page, 'Approve and send')
    await box(page).press('Control+Enter')
    await shows(page.locator('.needs'), 'will not be sent again. Ask the client')
    await shows(page.locator('.turn[data-status=unconfirmed]'), 'Until six.')
    expect(telegram.textsTo(CLIENT)).toEqual(['Until six.'])
  })

  it('shows the payment that a draft asks for beside its text, and sends the link once it is approved', async () => {
    const { telegram, dialog } = await chat()
    const stripe = await started(startStripe)
    const payment = { amount: '45.50', currency: 'EUR', description: '<b>A new screen</b>' }
    const model = await started(startModel, () => ({ reply: 'Here is the link.', payment }))
    await connect(rig, dialog, 'stripe', stripe.config)
    await connect(rig, dialog, 'model', model.config)
    telegram.write(CLIENT, 'I will take it')
    const page = await open(dialog)
    for (const text of ['45.50 EUR', payment.description]) await shows(card(page).getByRole('note'), text)
    await shows(card(page), 'Here is the link.')
    await shows(page.locator('.inbox-row'), 'Approve a payment')
    expect(stripe.sessions).toEqual([])
    await ready(page, 'Approve and send')
    await button(page, 'Approve and send').click()
    await shows(page.locator('.needs'), 'Waiting for a payment')
    expect(stripe.sessions).toMatchObject([{ amount_total: 4550 }])
  })

  it('requests a payment once, through a refusal, a bad amount and a lost answer', async () => {
    const { telegram, dialog } = await chat(MANUAL)
    const stripe = await started(startStripe)
    telegram.write(CLIENT, 'How do I pay?')
    const page = await open(dialog)
    await ready(page, 'Request payment…')
    await button(page, 'Request payment…').click()
    await askToPay(page, '45,50', 'eur')
    await shows(page.getByRole('dialog'), 'no payment provider is connected')
    expect(await page.getByLabel('Amount').inputValue()).toBe('45,50')

    await connect(rig, dialog, 'stripe', stripe.config)
    await askToPay(page, '0', 'eur')
    await eventually(() => noteBeside(page.getByLabel('Amount'))).toBe('Must be more than 0')
    await page.route('**/events', (route) => route.fetch().then(() => route.abort()), { times: 1 })
    const repeated = page.waitForResponse((response) => response.request().method() === 'POST')
    await askToPay(page, '45,50', 'eur')
    await repeated
    await shows(page.locator('.needs'), '45.50 EUR')
    await eventually(() => telegram.textsTo(CLIENT).join()).toContain(stripe.sessions[0].url)
    expect(stripe.sessions).toMatchObject([{ amount_total: 4550, currency: 'eur' }])
    expect(await entriesOf(dialog, 'operator.request_payment')).toHaveLength(1)

    await ready(page, 'Request payment…')
    await button(page, 'Request payment…').click()
    await shows(page.getByRole('dialog'), 'replaces the payment that is awaited now: 45.50 EUR')
    expect(await page.getByLabel('Currency').inputValue()).toBe('EUR')
  })

  it('lists a plan once for each lane that it waits in', async () => {
    const dialog = await rig.dialog()
    const [executor, stripe] = [await started(startExecutor), await started(startStripe)]
    executor.respond = (_attempt, response) => response.writeHead(503).end()
    await connect(rig, dialog, 'executor', { type: 'executor', url: executor.url })
    await connect(rig, dialog, 'stripe', stripe.config)
    const payment = { type: 'request_payment', amount: 5, currency: 'EUR', description: 'A cable' }
    const { plan_id: planId } = await dialog.say({ funnel: { actions: [payment] } })
    const page = await open(dialog, 'deliveries')
    await button(page, 'Queued').click()
    await eventually(() => page.locator(`[data-plan="${planId}"] details small`).allTextContents()).toEqual([
      expect.stringContaining('main'),
      expect.stringContaining('payments'),
    ])
  })

  it('plays a voice message', async () => {
    const { telegram, dialog } = await chat(MANUAL)
    // 50 silent MPEG frames.
    const frames = Array(50).fill(Buffer.concat([Buffer.from('fffb9000', 'hex'), Buffer.alloc(413)]))
    telegram.write(CLIENT, undefined, { voice: telegram.addFile('voice/1.mp3', Buffer.concat(frames)) })
    const page = await open(dialog)
    await button(page, 'Play').click()
    await eventually(() => page.locator('.attachment audio').evaluate((sound) => sound.duration)).toBeGreaterThan(1)
  })
})
