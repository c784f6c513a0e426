import { describe, expect, it, onTestFinished } from 'vitest'
import { configSchema } from '../../src/connections/telegram/config.js'
import { startTelegram } from './stand-ins/telegram.js'
import { CLIENT, STAFF, useShops } from './telegram-shop.js'

const openShop = useShops({ publicUrl: 'https://shop.example' })
const MANUAL = { settings: { operator_mode: 'manual' } }

describe('its fields', () => {
  it('are read as people paste them, and again as they were read', () => {
    const read = configSchema.parse({
      token: ' bot12:a-B_c\n',
      receive: 'Webhook',
      operator_chat_id: ' -1001234567890',
      operators: '{" 42 ": " op1 "}',
      api_url: 'https://proxy.example/',
    })
    expect(read).toEqual({
      token: '12:a-B_c',
      receive: 'webhook',
      operator_chat_id: -1_001_234_567_890,
      operators: { 42: 'op1' },
      api_url: 'https://proxy.example',
    })
    expect(configSchema.parse(read)).toEqual(read)
    expect(configSchema.parse({ token: '1:a', operator_chat_id: '', operators: null })).toEqual({
      token: '1:a',
      receive: 'polling',
    })
  })

  it.each([
    ['token', '12:a/../getMe?'],
    ['operator_chat_id', '@staff'],
    ['operator_chat_id', 0],
    ['operators', { op1: 42 }],
    ['operators', [42]],
    ['operators', { 42: '' }],
  ])('refuse %s as %j', (field, value) => {
    expect(configSchema.safeParse({ token: '1:a', [field]: value }).error.issues[0].path[0]).toBe(field)
  })
})

describe("a client's message", () => {
  it('opens a dialog with their name, and is answered', async () => {
    const { bot, d, run, transcript, test } = await openShop()
    bot.write(CLIENT, 'Hello', { from: { id: CLIENT, first_name: 'Test', last_name: 'Client', username: 'tc' } })
    await run()
    expect(bot.textsTo(CLIENT)).toEqual(['We fix phones.'])
    expect(await d.view()).toMatchObject({
      channel: 'telegram',
      client: { id: String(CLIENT), name: 'Test Client', username: 'tc', phone: null },
    })
    expect((await transcript()).map(({ status }) => status)).toEqual([null, 'sent'])
    expect(await test()).toMatchObject({ ok: true, found: '@shop_bot' })
  })

  it('is edited only when its words change', async () => {
    const { bot, run, transcript } = await openShop(MANUAL)
    const photo = bot.write(CLIENT, undefined, { caption: 'Monday', photo: [bot.addFile('p.jpg', 'x')] })
    bot.edit(photo, {})
    bot.edit(photo, { caption: 'Friday' })
    const place = bot.write(CLIENT, undefined, { location: { latitude: 1, longitude: 2, live_period: 60 } })
    bot.edit(place, { location: { latitude: 1.5, longitude: 2 } })
    await run()
    expect((await transcript()).map(({ text, edited }) => [text, edited])).toEqual([
      ['Monday', false],
      ['Friday', true],
      [null, false],
    ])
  })

  it('keeps each kind of attachment, and takes only their own contact as their phone', async () => {
    const { bot, d, run, transcript } = await openShop(MANUAL)
    const file = bot.addFile('f', 'x')
    const url = expect.stringContaining(`/connections/tg/media/${file.file_id}`)
    const cases = [
      [{ voice: file }, { type: 'voice', url }],
      [{ document: { ...file, file_name: 'чек.pdf' } }, { type: 'document', url, file_name: 'чек.pdf' }],
      [
        { animation: file, document: file },
        { type: 'video', url },
      ],
      [{ video: { ...file, file_size: 30e6 } }, { type: 'video', url: null }],
      [{ sticker: { ...file, emoji: '👍', is_animated: true } }, { type: 'sticker', url: null, caption: '👍' }],
      [
        { location: { latitude: 52.5, longitude: 13.4 }, venue: { title: 'Depot', address: 'Main 1' } },
        { type: 'location', caption: 'Depot, Main 1, 52.5, 13.4' },
      ],
      [{ poll: { question: 'When?' } }, { type: 'poll', caption: 'When?' }],
      [{ contact: { first_name: 'Me', phone_number: '12025550143', user_id: CLIENT } }, { type: 'contact' }],
      [{ contact: { first_name: 'Other', phone_number: '+1999', user_id: 5 } }, { caption: 'Other +1999' }],
      [{ contact: { first_name: 'Offline', phone_number: '+1888' } }, { caption: 'Offline +1888' }],
    ]
    for (const [fields] of cases) bot.write(CLIENT, undefined, fields)
    await run()
    expect((await transcript()).map(({ media }) => media[0])).toMatchObject(cases.map(([, media]) => media))
    expect((await d.view()).client.phone).toBe('+12025550143')
  })

  it('has its photo fetched through the service, with the token stored nowhere', async () => {
    const { service, bot, d, path, run, transcript } = await openShop(MANUAL)
    const sizes = [
      { ...bot.addFile('photos/small.jpg', 'small'), width: 90 },
      { ...bot.addFile('photos/large.jpg', 'large'), width: 1280 },
    ]
    bot.write(CLIENT, undefined, { photo: sizes })
    await run()
    const response = await service.call('GET', (await transcript())[0].media[0].url)
    expect([response.text, response.headers.get('content-type')]).toEqual(['large', 'image/jpeg'])
    const missing = await service.call('GET', `${path}/media/nothing`)
    expect(missing.status).toBe(404)
    expect(JSON.stringify(await d.history()) + missing.text).not.toContain(bot.config.token.split(':')[1])
  })

  it('gets one answer for an album, in a burst window', async () => {
    const { bot, run, pass } = await openShop({ settings: { burst: { window_seconds: 3 } } })
    for (const name of ['a', 'b', 'c'])
      bot.write(CLIENT, undefined, { media_group_id: '1', photo: [bot.addFile(`${name}.jpg`, name)] })
    await run()
    await pass(3)
    expect(bot.textsTo(CLIENT)).toHaveLength(1)
  })

  it('is not one in a group, a reaction, a pin or /id', async () => {
    const { bot, d, run } = await openShop()
    bot.write(CLIENT, 'Hello', { chatId: STAFF })
    bot.push({ message_reaction: { chat: { id: CLIENT, type: 'private' } } })
    bot.write(CLIENT, undefined, { pinned_message: {} })
    bot.write(CLIENT, '/id')
    bot.write(CLIENT, '/id@shop_bot', { chatId: STAFF })
    await run()
    expect((await d.read('/dialogs')).items).toEqual([])
    const operators = `operators: {"${CLIENT}": "User ${CLIENT}"}`
    expect(bot.textsTo(CLIENT)).toEqual([`operator_chat_id: ${CLIENT}\n${operators}`])
    expect(bot.textsTo(STAFF)).toEqual([`operator_chat_id: ${STAFF}\n${operators}`])
  })

  it("is new under another bot's token, though Telegram numbers it as an old one", async () => {
    const { clientSays, connect, run } = await openShop()
    await clientSays('Hello')
    const next = await startTelegram()
    onTestFinished(next.close)
    await connect('tg', next.config)
    next.write(CLIENT, 'Hello')
    await run()
    expect(next.textsTo(CLIENT)).toEqual(['We fix phones.'])
  })
})

describe('a send', () => {
  it('is split at 4,096', async () => {
    const { bot, clientSays } = await openShop()
    await clientSays('Tell me all', '😀'.repeat(3000))
    expect(bot.textsTo(CLIENT).join('')).toBe('😀'.repeat(3000))
  })

  it('waits as long as a 429 asks, and is tried again after a 502', async () => {
    const { bot, clientSays, pass } = await openShop()
    bot.fail('sendMessage', { status: 429, parameters: { retry_after: 20 } })
    bot.fail('sendMessage', { status: 502 })
    await clientSays('Hello')
    await pass(19)
    expect(bot.callsOf('sendMessage')).toHaveLength(1)
    await pass(2)
    await pass(30)
    expect(bot.callsOf('sendMessage')).toHaveLength(3)
    expect(bot.textsTo(CLIENT)).toEqual(['We fix phones.'])
  })

  it('is not repeated when no answer came', async () => {
    const { bot, d, clientSays, pass, transcript } = await openShop()
    bot.fail('sendMessage', { losesAnswer: true })
    await clientSays('Hello')
    await pass(600)
    expect(bot.textsTo(CLIENT)).toEqual(['We fix phones.'])
    expect((await transcript()).at(-1).status).toBe('unconfirmed')
    expect((await d.view()).needs).toMatchObject([{ kind: 'notice' }])
  })

  it('fails for a client who blocked the bot, and the connection stays sound', async () => {
    const { bot, d, clientSays, transcript, status } = await openShop()
    bot.block(CLIENT)
    await clientSays('Hello')
    expect((await transcript()).at(-1).status).toBe('failed')
    expect((await d.view()).wait_for_event).toBe('operator_response')
    expect((await status()).ok).toBe(true)
  })
})

describe('a wrong token', () => {
  it('is named, and not shown', async () => {
    const { run, status, test } = await openShop({ fields: { token: '12:wrong-secret' } })
    await run()
    for (const error of [(await status()).last_error, (await test()).error]) {
      expect(error).toMatch(/401: Unauthorized\. Check the token/)
      expect(error).not.toContain('wrong-secret')
    }
  })
})
