import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { CLIENT, OP1, STAFF, useShops, WITH_CARDS } from './telegram-shop.js'

const openShop = useShops({ publicUrl: 'https://shop.example' })
const MANUAL = { operator_mode: 'manual' }
const OTHER = 7_000_000_002

/** Inputs that hold `words` fail before their commit, or with `isCommitted` after it, as in a crash. */
function failInputs({ runtime: { runner } }, words, { isCommitted = false } = {}) {
  const submit = runner.submit.bind(runner)
  const spy = vi.spyOn(runner, 'submit').mockImplementation(async (submission) => {
    if (!JSON.stringify(submission).includes(words)) return submit(submission)
    if (isCommitted) await submit(submission)
    throw new Error('The store failed')
  })
  onTestFinished(() => spy.mockRestore())
  return () => spy.mockRestore()
}

const wordsOf = (items) => items.map(({ text, media }) => text ?? media[0].caption)

describe('polling', () => {
  it('confirms only what is committed, and holds back only the chat that fails', async () => {
    const { service, bot, d, run, pass, transcript } = await openShop({ settings: MANUAL })
    const mend = failInputs(service, 'second')
    for (const words of ['first', 'second', 'third']) bot.write(CLIENT, words)
    bot.write(OTHER, 'other')
    await run()
    await pass(30)
    await run()
    expect(bot.unconfirmed().map(({ message }) => message.text)).toEqual(['second', 'third', 'other'])
    expect(wordsOf(await transcript())).toEqual(['first'])
    expect((await d.read(`/dialogs/tg:${OTHER}`)).last_message.text).toBe('other')
    mend()
    await pass(60)
    await run()
    await run()
    expect(wordsOf(await transcript())).toEqual(['first', 'second', 'third'])
    expect(bot.unconfirmed()).toEqual([])
  })

  it('wakes from a long poll, and commits one chat while another is slow', async () => {
    const { service, bot, d } = await openShop({ settings: MANUAL })
    let goOn
    bot.holdsPolls = true
    bot.fail('sendMessage', { until: new Promise((resolve) => (goOn = resolve)) })
    const polled = service.poll()
    await vi.waitUntil(() => bot.callsOf('getUpdates').length > 0, 10_000)
    bot.write(OTHER, '/id')
    bot.write(CLIENT, 'Hello')
    await vi.waitUntil(async () => (await d.read('/dialogs')).items.length > 0, 10_000)
    goOn()
    await polled
    expect(bot.textsTo(OTHER)).toHaveLength(1)
  })

  it('gives up on an update in the end, and calls a person in its place', async () => {
    const { service, bot, d, run, pass, transcript, status } = await openShop({ settings: MANUAL })
    failInputs(service, 'poison')
    for (const words of ['poison', 'after']) bot.write(CLIENT, words)
    for (let tries = 0; tries < 3; tries++) {
      await pass(61)
      await run()
    }
    expect(wordsOf(await transcript())).toEqual(['This message could not be read', 'after'])
    expect((await d.view()).wait_for_event).toBe('operator_response')
    expect((await status()).last_error).toContain(`of chat ${CLIENT}, could not be stored`)
  })

  it('tells the operators of an update whose whole dialog cannot be stored', async () => {
    const { service, bot, run, pass } = await openShop({ fields: WITH_CARDS })
    failInputs(service, `tg:${CLIENT}`)
    bot.write(CLIENT, 'Hello')
    for (let tries = 0; tries < 4; tries++) {
      await pass(61)
      await run()
    }
    expect(bot.textsTo(STAFF)).toEqual([expect.stringContaining(`of chat ${CLIENT}, could not be stored`)])
    expect(bot.unconfirmed()).toEqual([])
  })

  it.each([
    ['a message', MANUAL],
    ['a reply to a client', MANUAL],
    ['a reply to a draft', { operator_mode: 'semi_auto' }],
  ])('takes %s once after a crash behind its commit', async (what, settings) => {
    const { service, bot, run, pass, clientSays, lastCard, transcript } = await openShop({
      settings,
      fields: WITH_CARDS,
    })
    await clientSays('Hello')
    const mend = failInputs(service, 'Again', { isCommitted: true })
    if (what === 'a message') bot.write(CLIENT, 'Again')
    else bot.reply(OP1, lastCard(), 'Again')
    await run()
    mend()
    await pass(60)
    await run()
    await run()
    expect(bot.unconfirmed()).toEqual([])
    expect(wordsOf(await transcript())).toEqual(['Hello', 'Again'])
    expect(bot.textsTo(STAFF).join()).not.toContain('Not sent')
  })

  it.each([
    ['it has been polling', (shop) => shop.run()],
    ['it was down', (shop) => shop.pass(7 * 24 * 3600)],
  ])('reads on when the ids start anew, and %s', async (_, meanwhile) => {
    const shop = await openShop({ settings: MANUAL })
    await shop.clientSays('before')
    await meanwhile(shop)
    shop.bot.restartIds(7)
    await shop.clientSays('after')
    await shop.run()
    expect(wordsOf(await shop.transcript())).toEqual(['before', 'after'])
  })

  it("names another program's webhook, and leaves it alone", async () => {
    const { bot, connect, run, status, test } = await openShop()
    bot.webhook = { url: 'https://n8n.example/webhook/secret-path' }
    await connect('tg', { ...bot.config, operators: {} })
    await run()
    await run()
    expect(bot.webhook).not.toBeNull()
    expect((await status()).last_error).toMatch(/409.*updates go to a webhook/)
    expect((await test()).error).toMatch(/another program's webhook, at n8n\.example$/)
  })

  it('names another poller', async () => {
    const { bot, run, status } = await openShop()
    bot.fail('getUpdates', { status: 409, description: 'Conflict: terminated by other getUpdates request' })
    await run()
    expect((await status()).last_error).toContain('Another program or connection is polling')
  })
})

describe('a webhook', () => {
  const openHooked = (settings) => openShop({ settings, fields: { receive: 'webhook' } })

  it('needs its secret, and takes a repeat once', async () => {
    const { service, bot, d, run } = await openHooked()
    const path = `/hooks/${d.tenant}/tg`
    expect(bot.webhook.url).toBe(`https://shop.example${path}`)
    const message = bot.write(CLIENT, 'Hello')
    for (const secret of [undefined, '', bot.config.token, `${bot.webhook.secret}0`]) {
      const headers = secret === undefined ? {} : { 'x-telegram-bot-api-secret-token': secret }
      expect((await service.call('POST', path, bot.unconfirmed()[0], headers)).status).toBe(401)
    }
    expect((await d.read('/dialogs')).items).toEqual([])
    bot.push({ message })
    bot.push({ poll: { id: '1' } })
    expect(await bot.deliver(service.call)).toEqual([200, 200, 200])
    await run()
    expect(bot.textsTo(CLIENT)).toEqual(['We fix phones.'])
    expect(bot.callsOf('getUpdates')).toEqual([])
  })

  it('fails until the commit, but not for ever', async () => {
    const { service, bot, pass, transcript } = await openHooked(MANUAL)
    failInputs(service, 'poison')
    bot.write(CLIENT, 'poison')
    const statuses = []
    for (let tries = 0; tries < 5; tries++) {
      statuses.push(...(await bot.deliver(service.call)))
      await pass(60)
    }
    expect(statuses).toEqual([500, 500, 500, 200])
    expect(wordsOf(await transcript())).toEqual(['This message could not be read'])
  })

  it('is removed for polling, with no update lost, and when the connection is deleted', async () => {
    const { service, bot, path, connect, run } = await openHooked()
    bot.write(CLIENT, 'Hello')
    await connect('tg', bot.config)
    await service.settle()
    await run()
    expect(bot.textsTo(CLIENT)).toEqual(['We fix phones.'])
    await connect('tg', { ...bot.config, receive: 'webhook' })
    await service.settle()
    expect(bot.webhook).not.toBeNull()
    await service.call('DELETE', path)
    expect(bot.webhook).toBeNull()
  })
})
