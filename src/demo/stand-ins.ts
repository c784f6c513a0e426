// What the shop's own `telegram` and `model` connections talk to, so that the demo needs no account.
import { Hono } from 'hono'
import { Problem } from '../contract/problem.js'
import { assertLocal } from '../http/access.js'
import { type Listening, listen } from '../http/server.js'
import type { Shop } from './chat.js'
import { BOT_TOKEN, messenger, VISITOR_CHAT_ID } from './messenger.js'
import { MODEL_NAME, scriptedModel } from './scripted-model.js'
import { CHANNEL_NAME, TENANT_PATH } from './shop.js'

const VISITOR_DIALOG_ID = `${CHANNEL_NAME}:${VISITOR_CHAT_ID}`

function printReply(text: string): void {
  // A terminal would obey control codes in it.
  console.log(`[${VISITOR_DIALOG_ID}] reply sent: ${text}`.replace(/\p{Cc}+/gu, ' '))
}

export function startStandIns(): Promise<Listening> {
  const app = new Hono()
    .use((context, next) => {
      assertLocal((name) => context.req.header(name), context.req.header('host') ?? '', undefined)
      return next()
    })
    .route('/', messenger(printReply))
    .route('/', scriptedModel())
    .onError((error, context) => context.text(`${error.message}\n`, error instanceof Problem ? 403 : 400))
  return listen(app, '127.0.0.1', 0)
}

export async function connect(shop: Shop, url: string): Promise<void> {
  const path = `${TENANT_PATH}/connections`
  await shop.call('PUT', `${path}/scripted-model`, { type: 'model', url: `${url}/v1`, model: MODEL_NAME })
  await shop.call('PUT', `${path}/${CHANNEL_NAME}`, { type: 'telegram', token: BOT_TOKEN, api_url: url })
}
