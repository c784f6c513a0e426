import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, it } from 'vitest'
import { startChatwoot } from '../connections/stand-ins/chatwoot.js'
import { startModel } from '../connections/stand-ins/model.js'
import { startStripe } from '../connections/stand-ins/stripe.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { startYookassa } from '../connections/stand-ins/yookassa.js'
import { button, describeInBrowser, eventually, noteBeside, shows } from '../support/browser.js'
import { ok, SECRET } from '../support/service.js'
import { cardOf, connect, field, fillIn, started } from './connected.js'

const PUBLIC_URL = 'https://bot.shop.example'

/** It takes only POST, as most do, and a test only knocks with a GET. */
async function startSignedExecutor() {
  const server = createServer((request, response) => response.writeHead(request.method === 'POST' ? 200 : 405).end())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const config = { type: 'executor', url: `http://127.0.0.1:${server.address().port}/plans`, secret: SECRET }
  return { config, close: () => server.close().closeAllConnections() }
}

const save = (page) => button(page, 'Save and test').click()

describeInBrowser('the connections page', { publicUrl: PUBLIC_URL }, (rig) => {
  const open = (shop, item, options) => rig.open([shop.tenant, 'connections', ...(item ? [item] : [])], options)

  it.each([
    ['Telegram', startTelegram, ['token']],
    ['Chatwoot', startChatwoot, ['token', 'webhook_secret']],
    ['Model', startModel, ['key']],
    ['Stripe', startStripe, ['secret_key', 'webhook_secret']],
    ['YooKassa', startYookassa, ['secret_key']],
    ['Executor', startSignedExecutor, ['secret']],
  ])('adds %s, tests it, keeps its secrets through an edit, and deletes it', async (title, start, secrets) => {
    const { config } = await started(start)
    const shop = await rig.dialog()
    const page = await open(shop)
    await shows(page.locator('main'), 'Nothing is connected yet')
    await page.getByRole('link', { name: new RegExp(`^${title}`) }).click()
    await fillIn(page, config)
    await page.keyboard.press('Enter')
    const card = cardOf(page, config.type)
    await shows(card, 'The test passed.')

    await card.getByRole('link', { name: 'Edit' }).click()
    for (const name of secrets) {
      expect(await field(page, name).inputValue()).toBe('')
      expect(await noteBeside(field(page, name))).toContain('One is saved')
    }
    await save(page)
    await shows(card, 'The test passed.')
    expect((await shop.read(`/connections/${config.type}`)).secrets.sort()).toEqual(secrets)
    const kept = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.body.innerHTML]))
    for (const name of secrets) expect(kept).not.toContain(config[name])

    await button(card, 'Delete').click()
    await button(page, 'Delete the connection').click()
    await shows(page.locator('main'), 'Nothing is connected yet')
    expect((await shop.read('/connections')).items).toEqual([])
  })

  it('gives the hook’s URL and events before the first save, since the secret comes from them', async () => {
    const shop = await rig.dialog(undefined, { tenant: 'a shop' })
    const page = await open(shop, 'new.stripe', { permissions: ['clipboard-read', 'clipboard-write'] })
    await field(page, 'name').fill(' cards ')
    await button(page, 'Copy').click()
    await shows(page.locator('.copyable'), 'Copied')
    await shows(page.locator('.guide'), 'checkout.session.expired')
    const copied = await page.evaluate(() => navigator.clipboard.readText())
    await fillIn(page, (await started(startStripe)).config)
    await save(page)
    await cardOf(page, 'cards').waitFor()
    expect(copied).toBe(`${PUBLIC_URL}/hooks/a%20shop/cards`)
    expect((await shop.read('/connections/cards')).hook_url).toBe(copied)
    await shows(page.locator('div.choice', { hasText: 'YooKassa' }), 'you have “cards”')
  })

  it.each([
    ['en-GB', 'Save and test', ['Must be a secret key', 'Must be filled in', 'Must be a URL']],
    ['ru', 'Сохранить и проверить', ['Нужен секретный', 'Нужно заполнить', 'Нужен адрес']],
  ])('puts each error beside its field, and loses nothing, in %s', async (locale, saving, notes) => {
    const page = await open(await rig.dialog(), 'new.stripe', { locale })
    const typed = { secret_key: 'pk_test_1', webhook_secret: '', success_url: 'shop.example' }
    await fillIn(page, typed)
    await button(page, saving).click()
    await page.locator('input[name=secret_key]:focus').waitFor()
    for (const [at, name] of Object.keys(typed).entries())
      expect(await noteBeside(field(page, name))).toContain(notes[at])
    await page.locator('nav a[href$=stats]').click()
    await page.goBack()
    for (const [name, text] of Object.entries(typed)) expect(await field(page, name).inputValue()).toBe(text)
  })

  it('does not add over a connection that appeared while the form was open', async () => {
    const [mine, theirs] = [await started(startChatwoot), await started(startChatwoot)]
    const shop = await rig.dialog()
    const page = await open(shop, 'new.chatwoot')
    await fillIn(page, mine.config)
    await connect(rig, shop, 'chatwoot', theirs.config)
    await save(page)
    await eventually(() => noteBeside(field(page, 'name'))).toContain('has this name already')
    await field(page, 'name').fill('second')
    await save(page)
    await shows(cardOf(page, 'second'), 'The test passed.')
    expect((await shop.read('/connections')).items.map(({ url }) => url)).toEqual([theirs.url, mine.url])
  })

  it('explains a second payment provider, and keeps the form', async () => {
    const shop = await rig.dialog()
    const page = await open(shop, 'new.stripe')
    const { config } = await started(startStripe)
    await fillIn(page, config)
    await connect(rig, shop, 'yookassa', (await started(startYookassa)).config)
    await save(page)
    await shows(page.getByRole('alert'), 'one payment provider')
    expect(await field(page, 'secret_key').inputValue()).toBe(config.secret_key)
  })

  it('asks for a secret again at a new address, can remove it, and keeps a colleague’s change', async () => {
    const [model, other] = [await started(startModel), await started(startModel)]
    const shop = await rig.dialog()
    await connect(rig, shop, 'writer', model.config)
    const page = await open(shop, 'writer')
    await field(page, 'url').fill(`${model.config.url}/ `)
    expect(await noteBeside(field(page, 'key'))).toContain('One is saved')
    await field(page, 'url').fill(other.config.url)
    expect(await noteBeside(field(page, 'key'))).toContain('enter it again')
    await field(page, 'key').fill(other.config.key)
    await ok(rig.call('PUT', `${shop.tenantPath}/connections/writer`, { ...model.config, timeout_seconds: 7 }))
    await save(page)
    await shows(cardOf(page, 'writer'), 'The test passed.')
    expect(await shop.read('/connections/writer')).toMatchObject({ url: other.config.url, timeout_seconds: 7 })

    await page.getByRole('link', { name: 'Edit' }).click()
    await button(page, 'Remove').click()
    await save(page)
    await shows(cardOf(page, 'writer'), 'The test failed.')
    expect((await shop.read('/connections/writer')).secrets).toEqual([])
  })

  it('reads operators one to a line, and names the line that it cannot read', async () => {
    const telegram = await started(startTelegram)
    const shop = await rig.dialog()
    await connect(rig, shop, 'tg', { ...telegram.config, operators: { 7: 'day shift' } })
    const page = await open(shop, 'tg')
    expect(await field(page, 'operators').inputValue()).toBe('7 day shift')
    await field(page, 'operators').fill('7 day shift\n\n@night')
    await save(page)
    await eventually(() => noteBeside(field(page, 'operators'))).toContain('Line 3')
    await field(page, 'operators').fill('7 day shift\n\n 5000000008: night ')
    await save(page)
    await cardOf(page, 'tg').waitFor()
    expect((await shop.read('/connections/tg')).operators).toEqual({ 7: 'day shift', 5000000008: 'night' })
  })

  it('shows only the health that it has seen, as it changes, and warns about a channel', async () => {
    const telegram = await started(startTelegram)
    telegram.holdsPolls = true
    const shop = await rig.dialog()
    await connect(rig, shop, 'tg', telegram.config)
    const page = await open(shop)
    const card = cardOf(page, 'tg')
    await shows(card, 'No activity yet')
    await shows(page.getByRole('alert'), 'a draft that an operator has to write')
    telegram.write(7, 'Hello')
    await shows(card, 'No errors')
    await shows(card, 'Last event')

    await page.route('**/connections', (route) => route.abort())
    await shows(card, 'Status unknown')
    await page.unroute('**/connections')
    await ok(rig.call('PUT', `${shop.tenantPath}/connections/tg`, { ...telegram.config, token: '1:revoked' }))
    await shows(card, 'Failing')
    await shows(card.locator('.error'), (await shop.read('/connections/tg')).status.last_error)

    await connect(rig, shop, 'model', (await started(startModel)).config)
    await eventually(() => page.getByText('No model is connected').count()).toBe(0)
    await button(card, 'Delete').click()
    await shows(page.getByRole('dialog'), 'Its dialogs are stranded')
    await page.keyboard.press('Escape')
    expect((await shop.read('/connections')).items).toHaveLength(2)
  })
})

describeInBrowser('the connections page with no PUBLIC_URL', {}, (rig) => {
  it('gives a hook’s path and says what it lacks, within a phone’s width', async () => {
    const shop = await rig.dialog()
    const page = await rig.open([shop.tenant, 'connections', 'new.yookassa'], { viewport: { width: 340, height: 700 } })
    expect(await page.getByLabel('Webhook path').innerText()).toBe(`/hooks/${shop.tenant}/yookassa`)
    await shows(page.locator('.guide'), 'PUBLIC_URL is not set')
    expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(340)
  })

  it('refuses a Telegram webhook, and offers polling', async () => {
    const page = await rig.open([(await rig.dialog()).tenant, 'connections', 'new.telegram'])
    await fillIn(page, (await started(startTelegram)).config)
    await field(page, 'receive').selectOption('webhook')
    await save(page)
    await shows(page.getByRole('alert'), 'Choose polling')
  })

  it('saves what the model is told', async () => {
    const shop = await rig.dialog()
    const page = await rig.open([shop.tenant, 'settings'])
    await page.getByLabel('How to behave').fill('Be brief.')
    await page.getByLabel('What it knows').fill('Screen: 45 EUR\nBattery: 30 EUR')
    await button(page, 'Save').click()
    await shows(page.locator('.savebar'), 'Saved')
    expect((await shop.read('/settings')).bot).toEqual({
      instructions: 'Be brief.',
      knowledge: 'Screen: 45 EUR\nBattery: 30 EUR',
    })
    await page.getByLabel('How to behave').fill('')
    await button(page, 'Save').click()
    await eventually(async () => (await shop.read('/settings')).bot.instructions).toBe(null)
  })
})
