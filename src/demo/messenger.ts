// Stands in for Telegram, with one client: the Bot API for the service, and a chat for the visitor.
import { EventEmitter, once } from 'node:events'
import { Hono } from 'hono'
import { MAX_TEXT_LENGTH } from '../connections/telegram/api.js'
import { CHAT_PAGE } from './chat-page.js'

export const BOT_TOKEN = '1:demo'
export const VISITOR_CHAT_ID = 1001
export const VISITOR_NAME = 'Demo Visitor'

const VISITOR = { id: VISITOR_CHAT_ID, first_name: VISITOR_NAME }

interface Line {
  from: 'client' | 'shop'
  text: string
}

interface BotRequest {
  offset?: number
  timeout?: number
  chat_id?: string | number
  text?: string
}

/** A line's number, from 1, is its message id, and for a client's line its update id too. */
export function messenger(onReply: (text: string) => void): Hono {
  const lines: Line[] = []
  const arrivals = new EventEmitter()
  let confirmedBelow = 0

  function unconfirmed(): object[] {
    return lines.flatMap(({ from, text }, at) => {
      const message = { message_id: at + 1, from: VISITOR, chat: { ...VISITOR, type: 'private' }, text }
      return from === 'client' && at + 1 >= confirmedBelow ? [{ update_id: at + 1, message }] : []
    })
  }

  async function getUpdates({ offset = 0, timeout = 0 }: BotRequest): Promise<object[]> {
    confirmedBelow = Math.max(confirmedBelow, offset)
    if (unconfirmed().length === 0)
      await once(arrivals, 'message', { signal: AbortSignal.timeout(timeout * 1000) }).catch(() => {})
    return unconfirmed()
  }

  const bot = new Hono().post('/:method', async (context) => {
    const request = await context.req.json<BotRequest>()
    const done = (result: object): Response => context.json({ ok: true, result })
    const method = context.req.param('method')
    if (method === 'getMe') return done({ id: 1, is_bot: true, username: 'demo_stand_in_bot' })
    if (method === 'getWebhookInfo') return done({ url: '' })
    if (method === 'getUpdates') return done(await getUpdates(request))
    if (method !== 'sendMessage' || Number(request.chat_id) !== VISITOR_CHAT_ID || !request.text)
      return context.json({ ok: false, error_code: 400, description: "The demo's stand-in cannot do that" }, 400)
    onReply(request.text)
    return done({ message_id: lines.push({ from: 'shop', text: request.text }) })
  })

  return new Hono()
    .route(`/bot${BOT_TOKEN}`, bot)
    .get('/', (context) => context.html(CHAT_PAGE))
    .get('/messages', (context) => context.json(lines))
    .post('/messages', async (context) => {
      const text = (await context.req.text()).trim()
      if (text === '' || text.length > MAX_TEXT_LENGTH)
        return context.text(`Send a message of 1 to ${MAX_TEXT_LENGTH} characters as the body.\n`, 422)
      lines.push({ from: 'client', text })
      arrivals.emit('message')
      return context.text('Sent. Replies are printed where the demo runs.\n')
    })
}
