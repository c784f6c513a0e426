// The Bot API on loopback, for one bot. It refuses what Telegram refuses, and a test plays the people.
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'

const MAX_FILE_BYTES = 20 * 1024 * 1024

class Refusal {
  constructor(status, description, parameters = undefined) {
    Object.assign(this, { status, body: { ok: false, error_code: status, description, parameters } })
  }
}

function refuseIf(isWrong, description) {
  if (isWrong) throw new Refusal(400, `Bad Request: ${description}`)
}

function checkContent({ text, parse_mode, reply_markup }) {
  refuseIf(!text?.trim(), 'message text is empty')
  refuseIf(text.length > 4096, 'message is too long')
  refuseIf(!text.isWellFormed(), 'strings must be encoded in UTF-8')
  refuseIf(parse_mode, "can't parse entities")
  for (const { callback_data: data } of reply_markup?.inline_keyboard?.flat() ?? [])
    refuseIf(!data || Buffer.byteLength(data) > 64, 'BUTTON_DATA_INVALID')
}

/** A message keeps only buttons, and no empty keyboard. */
function keyboardOf({ reply_markup }) {
  return reply_markup?.inline_keyboard?.length > 0 ? reply_markup : undefined
}

export async function startTelegram() {
  const me = { id: randomInt(5e9, 9e9), is_bot: true, first_name: 'Shop', username: 'shop_bot' }
  const token = `${me.id}:${'stand-in_'.repeat(4)}`
  const calls = []
  const chats = new Map()
  const files = new Map()
  const presses = new Map()
  const faults = []
  let updates = []
  let nextUpdateId = 500_000
  let waiting = null

  function chatOf(id) {
    if (!chats.has(id)) {
      const chat = id < 0 ? { id, type: 'group', title: 'Staff' } : { id, type: 'private', first_name: `User ${id}` }
      chats.set(id, { chat, messages: [] })
    }
    return chats.get(id)
  }

  /** A bot cannot write first. */
  function reachable(id) {
    const known = chats.get(Number(id))
    refuseIf(!known, 'chat not found')
    if (known.isBlocked) throw new Refusal(403, 'Forbidden: bot was blocked by the user')
    if (known.movedTo) {
      const description = 'Bad Request: group chat was upgraded to a supergroup chat'
      throw new Refusal(400, description, { migrate_to_chat_id: known.movedTo })
    }
    return known
  }

  function addMessage({ chat, messages }, fields) {
    messages.push({ message_id: messages.length + 1, date: 1_767_520_800, chat, ...fields })
    return messages.at(-1)
  }

  const methods = {
    getMe: () => me,
    getChat: ({ chat_id }) => reachable(chat_id).chat,
    getWebhookInfo: () => ({ url: telegram.webhook?.url ?? '', pending_update_count: updates.length }),
    setWebhook({ url, secret_token }) {
      refuseIf(!url.startsWith('https://'), 'bad webhook: An HTTPS URL must be provided for webhook')
      refuseIf(!/^[\w-]{1,256}$/.test(secret_token ?? 'none'), 'secret token contains unallowed characters')
      telegram.webhook = { url, secret: secret_token }
      return true
    },
    deleteWebhook({ drop_pending_updates }) {
      if (drop_pending_updates) updates = []
      telegram.webhook = null
      return true
    },
    async getUpdates({ offset = 0, timeout = 0, allowed_updates }) {
      if (telegram.webhook) {
        const description = "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook"
        throw new Refusal(409, description)
      }
      waiting?.reject(new Refusal(409, 'Conflict: terminated by other getUpdates request'))
      const isAllowed = (update) => allowed_updates?.some((kind) => kind in update) ?? true
      updates = updates.filter((update) => update.update_id >= offset && isAllowed(update))
      if (updates.length === 0 && timeout > 0 && telegram.holdsPolls)
        await new Promise((resolve, reject) => {
          waiting = { resolve, reject }
          setTimeout(resolve, timeout * 1000).unref()
        })
      return updates.slice(0, 100)
    },
    sendMessage(body) {
      const known = reachable(body.chat_id)
      checkContent(body)
      return addMessage(known, { from: me, text: body.text, reply_markup: keyboardOf(body) })
    },
    editMessageText(body) {
      const message = reachable(body.chat_id).messages[body.message_id - 1]
      refuseIf(message?.from !== me || message.isDeleted, 'message to edit not found')
      checkContent(body)
      const shown = (text, keyboard) => JSON.stringify([text, keyboard])
      const isSame = shown(body.text, keyboardOf(body)) === shown(message.text, message.reply_markup)
      refuseIf(isSame, 'message is not modified')
      return Object.assign(message, { text: body.text, reply_markup: keyboardOf(body) })
    },
    answerCallbackQuery({ callback_query_id, text = '' }) {
      const press = presses.get(callback_query_id)
      refuseIf(!press || press.answer !== undefined, 'query is too old and response timeout expired')
      refuseIf(text.length > 200, 'MESSAGE_TOO_LONG')
      press.answer = text
      return true
    },
    getFile({ file_id }) {
      const file = files.get(file_id)
      refuseIf(!file, 'invalid file_id')
      refuseIf(file.bytes.length > MAX_FILE_BYTES, 'file is too big')
      return { file_id, file_unique_id: file_id, file_path: file.path }
    },
  }

  async function answer(method, body, response) {
    const at = faults.findIndex((fault) => fault.method === method && (fault.when?.(body) ?? true))
    const fault = at < 0 ? {} : faults.splice(at, 1)[0]
    await fault.until
    if (fault.status) throw new Refusal(fault.status, fault.description ?? 'Failed', fault.parameters)
    if (!Object.hasOwn(methods, method)) throw new Refusal(404, 'Not Found')
    const result = await methods[method](body)
    if (fault.losesAnswer) response.destroy()
    return { ok: true, result }
  }

  const server = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray().catch(() => [])).toString()
    const [, isFile, given, method] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(request.url) ?? []
    const json = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    try {
      if (given !== token) throw new Refusal(401, 'Unauthorized')
      if (isFile) {
        const file = [...files.values()].find(({ path }) => path === method)
        if (!file) throw new Refusal(404, 'Not Found')
        return response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(file.bytes)
      }
      const body = raw ? JSON.parse(raw) : {}
      calls.push({ method, body })
      telegram.onCall(method, body)
      json(200, await answer(method, body, response))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      json(error.status, error.body)
    }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')

  const url = `http://127.0.0.1:${server.address().port}`
  const user = (id) => ({ id, is_bot: false, first_name: `User ${id}` })
  const telegram = {
    url,
    me,
    calls,
    config: { type: 'telegram', token, api_url: url },
    webhook: null,
    /** Whether an empty long poll waits, as Telegram's does. */
    holdsPolls: false,
    onCall: (_method, _body) => {},

    push(content) {
      const update = structuredClone({ update_id: nextUpdateId++, ...content })
      updates.push(update)
      waiting?.resolve()
      return update
    },
    /** In the user's own chat, unless `chatId` is given. Answers with the message. */
    write(userId, text, { chatId = userId, ...fields } = {}) {
      const message = addMessage(chatOf(chatId), { from: user(userId), text, ...fields })
      telegram.push({ message })
      return message
    },
    edit: (message, fields) => telegram.push({ edited_message: Object.assign(message, fields, { edit_date: 1 }) }),
    reply: (userId, to, text, fields = {}) =>
      telegram.write(userId, text, { chatId: to.chat.id, reply_to_message: to, ...fields }),
    /** Answers with the press, whose `answer` is what the user is then shown. */
    press(userId, message, label) {
      const { callback_data: data } = message.reply_markup.inline_keyboard.flat().find(({ text }) => text === label)
      const press = { id: String(randomInt(1e14)), from: user(userId), chat_instance: '1', message, data }
      presses.set(press.id, press)
      telegram.push({ callback_query: press })
      return press
    },
    addFile(path, bytes) {
      const id = `AgAC-${files.size}_id`
      files.set(id, { path, bytes: Buffer.from(bytes) })
      return { file_id: id, file_unique_id: id, file_size: bytes.length }
    },
    join: (chatId) => void chatOf(chatId),
    block: (userId) => Object.assign(chatOf(userId), { isBlocked: true }),
    upgrade(chatId, movedTo) {
      chatOf(chatId).movedTo = movedTo
      chatOf(movedTo).chat.type = 'supergroup'
    },
    restartIds(from) {
      nextUpdateId = from
    },
    /**
     * The next call of `method` that `when` picks waits `until` a promise resolves. It is then refused with `status`,
     * `description` and `parameters`, or is carried out and `losesAnswer`.
     */
    fail: (method, fault) => void faults.push({ method, ...fault }),
    /** Posts each waiting update once through `call`, and answers with the statuses. Those not taken stay. */
    async deliver(call) {
      const headers = { 'x-telegram-bot-api-secret-token': telegram.webhook.secret }
      const statuses = []
      for (const update of updates) {
        const { status } = await call('POST', new URL(telegram.webhook.url).pathname, update, headers)
        if (status < 300) updates = updates.filter((other) => other !== update)
        statuses.push(status)
      }
      return statuses
    },

    unconfirmed: () => updates,
    /** As they stand now. A test that keeps one to press later keeps it as it was. */
    sentTo: (chatId) => structuredClone((chats.get(chatId)?.messages ?? []).filter(({ from }) => from === me)),
    textsTo: (chatId) => telegram.sentTo(chatId).map(({ text }) => text),
    deleteMessage: ({ chat, message_id }) =>
      Object.assign(chatOf(chat.id).messages[message_id - 1], { isDeleted: true }),
    callsOf: (method) => calls.filter((call) => call.method === method).map(({ body }) => body),
    close: () => server.close().closeAllConnections(),
  }
  return telegram
}
