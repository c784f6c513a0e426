// A tenant with a Telegram bot, and a model that repeats what it is told to say.
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { ok, openTestService } from '../support/service.js'
import { startModel } from './stand-ins/model.js'
import { startTelegram } from './stand-ins/telegram.js'

export const CLIENT = 7_000_000_001
export const STAFF = -4_000_000_002
export const [OP1, OP2, STRANGER] = [41, 42, 43]
export const WITH_CARDS = { operator_chat_id: STAFF, operators: { [OP1]: 'op1', [OP2]: 'op2' } }

export const buttonsOf = (card) => card.reply_markup?.inline_keyboard.flat().map(({ text }) => text) ?? []

/** One service for a test file. Answers with a function that opens a shop for one test. */
export function useShops(overrides = {}) {
  let service
  beforeAll(async () => {
    service = await openTestService(undefined, overrides)
  })
  afterAll(() => service.close())

  return async function openShop({ settings = {}, fields = {}, hasModel = true } = {}) {
    const d = await service.dialog(settings, { id: `tg:${CLIENT}` })
    const [bot, model] = await Promise.all([startTelegram(), startModel()])
    const path = `${d.tenantPath}/connections/tg`
    async function connect(name, config) {
      const response = await service.call('PUT', `${d.tenantPath}/connections/${name}`, config)
      expect(response.status, response.text).toBeLessThan(300)
      return response.body
    }
    onTestFinished(async () => {
      await service.call('DELETE', path)
      bot.close()
      model.close()
    })
    bot.join(STAFF)
    if (hasModel) await connect('writer', model.config)
    await connect('tg', { ...bot.config, ...fields })
    await service.settle()

    async function run() {
      await service.poll()
      await service.settle()
    }
    return {
      service,
      d,
      bot,
      model,
      path,
      connect,
      run,
      async clientSays(text, reply) {
        if (reply) model.next(typeof reply === 'string' ? { reply } : reply)
        const message = bot.write(CLIENT, text)
        await run()
        return message
      },
      /** Answers with what the user is shown. */
      async press(userId, card, label) {
        const press = bot.press(userId, card, label)
        await run()
        return press.answer
      },
      async reply(userId, to, text, more) {
        const message = bot.reply(userId, to, text, more)
        await run()
        return message
      },
      async pass(seconds) {
        await service.pass(seconds)
        await service.settle()
      },
      lastCard: () => bot.sentTo(STAFF).at(-1),
      now: (card) => bot.sentTo(card.chat.id).find(({ message_id }) => message_id === card.message_id),
      status: async () => (await ok(service.call('GET', path))).status,
      test: () => ok(service.call('POST', `${path}/test`)),
      transcript: async (dialog = d) => (await ok(service.call('GET', `${dialog.path}/transcript?limit=500`))).items,
    }
  }
}
