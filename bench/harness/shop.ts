// A Telegram bot and a model, connected to a running service. They are the tests' strict stand-ins.
import { setTimeout as sleep } from 'node:timers/promises'
import { startModel } from '../../test/connections/stand-ins/model.js'
import { startTelegram } from '../../test/connections/stand-ins/telegram.js'

const GIVE_UP_MS = 60_000

export interface Shop {
  /** Answers with the ms from the update to its sendMessage. The model takes `modelMs` over it. */
  ask(chatId: number, text: string, modelMs?: number): Promise<number>
  /** Calls that the model is holding. */
  waiting(): number
  /** Replies that no update was waiting for. */
  unasked(): number
  close(): void
}

export async function startShop(port: number): Promise<Shop> {
  const awaited = new Map<number, () => void>()
  const modelTimes = new Map<string, number>()
  let [waiting, unasked] = [0, 0]
  const model = await startModel(async ({ messages }: { messages: { content: string }[] }) => {
    const ms = [...modelTimes].find(([text]) => messages.at(-1)?.content.includes(text))?.[1]
    waiting++
    if (ms) await sleep(ms)
    waiting--
    return '{"reply": "We do, in about an hour."}'
  })
  const bot = await startTelegram()
  bot.holdsPolls = true
  bot.onCall = (method: string, { chat_id }: { chat_id: string }): void => {
    if (method !== 'sendMessage') return
    awaited.get(Number(chat_id))?.()
    if (!awaited.delete(Number(chat_id))) unasked++
  }
  for (const [name, { config }] of Object.entries({ model, bot })) {
    const url = `http://127.0.0.1:${port}/v1/tenants/shop/connections/${name}`
    const response = await fetch(url, { method: 'PUT', body: JSON.stringify(config) })
    if (!response.ok) throw new Error(`${name} was not connected: ${await response.text()}`)
  }
  return {
    ask: (chatId, text, modelMs = 0) =>
      new Promise((resolve, reject) => {
        const startMs = performance.now()
        const timer = setTimeout(() => reject(new Error(`chat ${chatId} got no reply`)), GIVE_UP_MS)
        modelTimes.set(text, modelMs)
        awaited.set(chatId, () => {
          clearTimeout(timer)
          resolve(performance.now() - startMs)
        })
        bot.write(chatId, text)
      }),
    waiting: () => waiting,
    unasked: () => unasked,
    close() {
      bot.close()
      model.close()
    },
  }
}
