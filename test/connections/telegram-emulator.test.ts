// Against someone else's reading of the Bot API, in case the stand-in shares a mistake with the provider.
import { once } from 'node:events'
import TelegramServer from 'telegram-test-api'
import { expect, it, onTestFinished } from 'vitest'
import { useShops } from './telegram-shop.js'

const openShop = useShops()
const TOKEN = '123456:emulated'

it('hears a client, shows a card and sends what is approved, through telegram-test-api', async () => {
  // Its own start() cannot take a free port.
  const emulator = new TelegramServer({ host: '127.0.0.1' })
  const server = emulator.webServer.listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  emulator.config.apiURL = `http://127.0.0.1:${server.address().port}`
  const client = emulator.getClient(TOKEN, { userId: 7, chatId: 7 })
  const operator = emulator.getClient(TOKEN, { userId: 8, chatId: -9, type: 'group' })
  const { run } = await openShop({
    settings: { operator_mode: 'semi_auto' },
    fields: { token: TOKEN, api_url: emulator.config.apiURL, operator_chat_id: -9, operators: { 8: 'op1' } },
  })

  await client.sendMessage(client.makeMessage('Do you fix phones?'))
  await run()
  const [{ message: card }] = (await operator.getUpdates()).result
  expect(card.text).toContain('> We fix phones.')
  await operator.sendCallback(operator.makeCallbackQuery(card.reply_markup.inline_keyboard[0][0].callback_data))
  await run()
  expect((await client.getUpdates()).result.map(({ message }) => message.text)).toEqual(['We fix phones.'])
  expect(emulator.storage.botMessages[0].message.text).toMatch(/Approved by op1\.$/)
})
