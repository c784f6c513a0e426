import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { button, describeInBrowser, eventually, inboxRow, listed, shows } from '../support/browser.js'
import { dialogOn } from '../support/service.js'

const ESCALATING = { context: { requires_escalation: true } }
const chip = (page, name) =>
  page.getByRole('group', { name: 'Show' }).getByRole('button', { name: new RegExp(`^${name}`) })

/** A way to the service that can be cut, as a network can. */
async function startRelay(url) {
  const sockets = new Set()
  let isCut = false
  const server = createServer((near) => {
    if (isCut) return near.destroy()
    const far = connect(Number(new URL(url).port), '127.0.0.1')
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}))
    near.pipe(far).pipe(near)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const cut = () => {
    isCut = true
    for (const socket of sockets) socket.destroy()
  }
  onTestFinished(() => void server.close() || cut())
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut,
    mend() {
      isCut = false
    },
  }
}

describeInBrowser('the inbox', {}, (rig) => {
  async function openShop(settings, contextOptions) {
    const { tenant } = await rig.dialog(settings)
    const page = await rig.open([tenant, 'inbox'], contextOptions)
    await page.locator('.queue .empty').waitFor()
    return { page, dialog: (id) => dialogOn(rig.call, { tenant, id }) }
  }

  it('lists each need as it begins, oldest first, and drops an erased dialog', async () => {
    const { page, dialog } = await openShop({ operator_mode: 'semi_auto' })
    await dialog('a-draft').say({ text: 'A secret' })
    await dialog('b-escalated').say(ESCALATING)
    await dialog('c-manual').say({ operator_mode: 'manual' })
    await dialog('d-payment').send('payment.requested', { payment_id: 'p', amount: 90, currency: 'EUR' })
    await shows(chip(page, 'Payment'), '1')
    await eventually(() => listed(page)).toEqual(['a-draft', 'b-escalated', 'c-manual'])
    await eventually(() => page.title()).toMatch(/^\(3\) /)
    expect(await page.locator('.inbox-row .badges').allInnerTexts()).toEqual(['Draft', 'Escalation', 'Needs an answer'])

    await page.keyboard.press('j')
    await shows(page.locator('.inbox-dialog'), 'a-draft')
    await rig.call('DELETE', dialog('a-draft').path)
    await shows(page.locator('.inbox-dialog'), 'No such dialog')
    await eventually(() => page.locator('.queue').innerText()).not.toContain('A secret')
    await chip(page, 'Payment').click()
    await eventually(() => listed(page)).toEqual(['d-payment'])
    await shows(inboxRow(page, 'd-payment'), 'Owes 90 EUR')
  })

  it('says who wrote, on which channel, and what, as text that fits a phone', async () => {
    const phone = { locale: 'ru-RU', viewport: { width: 390, height: 720 } }
    const { page, dialog } = await openShop({ operator_mode: 'manual' }, phone)
    const markup = '<img src=x id="injected">'.repeat(7)
    const photo = { type: 'photo', caption: 'Экран', url: 'https://files.example/1.jpg' }
    await dialog('a').say({ client: { name: 'Тестовый Клиент' }, channel: 'telegram', text: '', media: photo })
    await dialog('b').say({ client_phone: '+1 202 555 0143', channel: 'whatsapp', text: '', media: { type: 'voice' } })
    await dialog('c').say({ client: { name: markup }, channel: 'constructor', text: markup })
    await eventually(() => listed(page)).toEqual(['Тестовый Клиент', '+1 202 555 0143', markup])
    expect(await page.locator('.inbox-row .channel').allInnerTexts()).toEqual(['Telegram', 'WhatsApp', 'constructor'])
    expect(await page.locator('.inbox-row .preview').allInnerTexts()).toEqual(['Фото · Экран', 'Голосовое', markup])
    expect(await page.locator('main img').count()).toBe(0)

    const heights = await page.locator('.inbox-row').evaluateAll((rows) => rows.map((row) => row.offsetHeight))
    expect(Math.max(...heights) - Math.min(...heights)).toBeLessThanOrEqual(1)
    const cut = (nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent)
    expect(await page.locator('main, .queue, .filters span, .inbox-row .badge').evaluateAll(cut)).toEqual([])
  })

  it('lists and counts an answered escalation only when its client writes again, and keeps it under Mine', async () => {
    const { page, dialog } = await openShop()
    for (const id of ['a', 'b', 'c']) {
      await dialog(id).say(ESCALATING)
      await dialog(id).send('operator.reply', { text: 'On it', operator_id: id === 'c' ? 'a-colleague' : 'local' })
    }
    await dialog('c').say({ text: 'Hurry' })
    await dialog('b').say({ text: 'Any news?' })
    await eventually(() => listed(page)).toEqual(['c', 'b'])
    await eventually(() => page.title()).toMatch(/^\(2\) /)
    await chip(page, 'Mine').click()
    await eventually(async () => (await listed(page)).sort()).toEqual(['a', 'b'])
    expect(await inboxRow(page, 'a').locator('[data-tone=bad]').count()).toBe(0)
  })

  it('finds a closed dialog by name, phone, id or word, with one search for all that was typed', async () => {
    const { page, dialog } = await openShop()
    const client = { name: 'Тестовый Клиент', phone: '+1 202 555 0143' }
    await dialog('a-other').say()
    await dialog('order-77').say({ client, text: 'My tablet is cracked' })
    await dialog('order-77').send('operator.close')
    await dialog('m-latest').say()
    await chip(page, 'All').click()
    await eventually(() => listed(page)).toEqual(['m-latest', client.name, 'a-other'])

    const box = page.getByLabel('Search all dialogs')
    for (const sought of ['клиент', '555-01-43', 'ORDER-7', 'tablet']) {
      await box.fill(sought)
      await eventually(() => listed(page)).toEqual([client.name])
      await box.fill('nobody')
      await box.press('Enter')
      await shows(page.locator('.queue'), 'Nothing found')
    }

    await page.clock.install()
    await page.clock.pauseAt(Date.now() + 60_000)
    const searches = new Set()
    page.on('request', (request) => searches.add(new URL(request.url()).searchParams.get('q')))
    await page.keyboard.press('/')
    await page.keyboard.type('cracked')
    await page.clock.resume()
    await eventually(() => listed(page)).toEqual([client.name])
    expect([...searches].filter((q) => q && q !== 'nobody')).toEqual(['cracked'])
  })

  it('lists a payment that timed out, and one that nobody requested', async () => {
    const { page, dialog } = await openShop({ payment: { timeout_seconds: 1 } })
    await dialog('late').send('payment.requested', { payment_id: 'p' })
    await dialog('stray').send('payment.confirmed', { payment_id: 'q' })
    await shows(inboxRow(page, 'late'), 'Payment overdue')
    await shows(inboxRow(page, 'stray'), 'Unexpected payment')
    await shows(chip(page, 'Check'), '2')
  })

  it('lists a dialog under every filter that fits', async () => {
    const { page, dialog } = await openShop()
    for (const id of ['escalated', 'manual']) await dialog(id).send('payment.requested', { payment_id: id })
    await dialog('manual').send('callback.requested', { callback_id: 'c' })
    await dialog('escalated').say(ESCALATING)
    await dialog('manual').say({ operator_mode: 'manual' })
    await dialog('drafted').say({ operator_mode: 'semi_auto' })
    const both = ['escalated', 'manual']
    for (const [name, ids] of Object.entries({
      Answer: both,
      Drafts: ['drafted'],
      Payment: both,
      Callback: ['manual'],
    })) {
      await chip(page, name).click()
      await eventually(() => listed(page)).toEqual(ids)
      await shows(chip(page, name), String(ids.length))
    }
    await shows(inboxRow(page, 'manual'), 'Needs an answer\nOwes a payment\nCallback')
  })

  it('draws a long queue a part at a time, and counts all of it', async () => {
    const { tenant } = await rig.dialog({ operator_mode: 'manual' })
    await Promise.all(Array.from({ length: 60 }, async () => (await rig.dialog(null, { tenant })).say()))
    const page = await rig.open([tenant, 'inbox'])
    await eventually(() => page.title()).toMatch(/^\(60\) /)
    await eventually(() => listed(page)).toHaveLength(50)
    await button(page, 'Show more').click()
    await eventually(() => listed(page)).toHaveLength(60)
  })

  it('says when the connection is lost, then catches up and goes on', async () => {
    const dialog = await rig.dialog({ operator_mode: 'manual' }, { id: 'missed' })
    const relay = await startRelay(rig.url)
    const page = await rig.open([dialog.tenant, 'inbox'], { baseURL: relay.url })
    await shows(page.locator('.connection'), 'Live')
    relay.cut()
    await shows(page.getByRole('status'), 'Connection lost')
    await dialog.say()
    relay.mend()

    await eventually(() => listed(page)).toEqual(['missed'])
    await shows(page.locator('.connection'), 'Live')
    await (await rig.dialog(null, { tenant: dialog.tenant, id: 'next' })).say()
    await eventually(() => listed(page)).toEqual(['missed', 'next'])
  })

  it('counts down by the service’s clock when the browser’s is years out', async () => {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto', approval: { timeout_seconds: 1780 } })
    await dialog.say()
    const page = await rig.newPage()
    await page.clock.setSystemTime(new Date('2001-01-01'))
    await page.goto(`/#/${dialog.tenant}/inbox`)
    const first = await page.getByRole('timer').innerText()
    expect(first).toMatch(/^2[789]:\d\d$/)
    await eventually(async () => (await page.getByRole('timer').innerText()) < first).toBe(true)
  })
})
