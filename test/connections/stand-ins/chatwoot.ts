// Chatwoot as an agent bot meets it: one account with one inbox. Its webhooks wait in a queue until `deliver`.
import { createHmac, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'

const ACCOUNT = { id: 3, name: 'Shop' }
const BOT = { id: 5, name: 'Planner', type: 'agent_bot' }
const AGENT = { id: 7, name: 'Anna', email: 'anna@shop.example', type: 'user' }
const CONTACT = { id: 41, name: 'Maria', email: 'maria@client.example', phone_number: '+34600000001' }
const TYPES = ['incoming', 'outgoing', 'activity', 'template']
const STATUSES = ['open', 'resolved', 'pending', 'snoozed']
const NOT_FOUND = [404, { error: 'Resource could not be found' }]

/** Variables, strings, `url_decode` and `raw`. As in Chatwoot, code spans are raw, and a syntax error changes nothing. */
export function renderLiquid(content) {
  const drops = { contact: CONTACT, agent: AGENT, account: ACCOUNT }
  const markup = /\{% raw %\}(.*?)\{% endraw %\}|\{\{(.*?)\}\}|\{\{|\{%/gs
  let isBroken = false
  const rendered = content.replace(/`(.*?)`/gs, '{% raw %}`$1`{% endraw %}').replace(markup, (_all, raw, output) => {
    if (output === undefined) {
      isBroken ||= raw === undefined
      return raw
    }
    const [term, filter] = output.split('|').map((part) => part.trim())
    const value = /^'(.*)'$/s.exec(term)?.[1] ?? term.split('.').reduce((drop, name) => drop?.[name], drops) ?? ''
    return filter === 'url_decode' ? decodeURIComponent(value) : value
  })
  return isBroken ? content : rendered
}

export async function startChatwoot({ now = Date.now } = {}) {
  const [token, secret] = [`bot-${randomUUID()}`, `hook-${randomUUID()}`]
  const conversations = new Map()
  let [lastMessageId, lastUpdate] = [900, 0]

  function touch(conversation) {
    lastUpdate = Math.max(now() / 1000, lastUpdate + 0.001)
    conversation.updated_at = lastUpdate
  }

  function dataOf({ id, status, updated_at, channel }) {
    return { id, inbox_id: 1, status, updated_at, channel, can_reply: true, meta: { sender: CONTACT }, messages: [] }
  }

  function changeStatus(conversation, status) {
    if (conversation.status === status) return
    const changes = [{ status: { previous_value: conversation.status, current_value: status } }]
    conversation.status = status
    touch(conversation)
    const data = { ...dataOf(conversation), account: ACCOUNT }
    const named = { open: 'conversation_opened', resolved: 'conversation_resolved' }[status]
    if (named) chatwoot.queue.push({ ...data, event: named })
    for (const event of ['conversation_status_changed', 'conversation_updated'])
      chatwoot.queue.push({ ...data, event, changed_attributes: changes })
  }

  function addMessage(conversation, fields) {
    const defaults = { content_type: 'text', content_attributes: {}, additional_attributes: {}, private: false }
    const message = { id: ++lastMessageId, created_at: new Date(now()).toISOString(), ...defaults, ...fields }
    if (message.message_type !== 'incoming' && message.content) message.content = renderLiquid(message.content)
    conversation.messages.push(message)
    touch(conversation)
    const about = { account: ACCOUNT, inbox: { id: 1, name: 'Website' }, conversation: dataOf(conversation) }
    chatwoot.queue.push({ ...message, ...about, event: 'message_created' })
    chatwoot.queue.push({ ...message, ...about, event: 'message_updated' })
    return message
  }

  function createMessage(conversation, { content, message_type = 'outgoing', content_attributes = {}, ...body }) {
    const recent = conversation.messages.filter(({ created_at }) => Date.parse(created_at) > now() - 60_000)
    if (recent.length >= chatwoot.messagesPerMinute) return [422, { error: 'Validation failed: Too many messages' }]
    if (message_type !== 'outgoing') return [422, { error: 'Incoming messages are only allowed in Api inboxes' }]
    if (content?.length > 150_000) return [422, { error: 'Validation failed: Content is too long' }]
    const fields = { content, message_type, content_attributes, private: body.private ?? false }
    const message = addMessage(conversation, { ...fields, sender: chatwoot.tokenOwner })
    return [200, { ...message, message_type: TYPES.indexOf(message_type), conversation_id: conversation.id }]
  }

  function answerTo({ method, path, headers, body }) {
    const [, account, rest] = /^\/api\/v1\/accounts\/(\d+)\/(.+)$/.exec(path) ?? []
    if (!rest) return [404, { status: 404, error: 'Not Found' }]
    if (headers.api_access_token !== token) return [401, { error: 'Invalid Access Token' }]
    const [, id, action] = /^conversations\/(\d+)\/(messages|toggle_status)$/.exec(rest) ?? []
    if (method !== 'POST' || !action) return [401, { error: 'Access to this endpoint is not authorized for bots' }]
    if (Number(account) !== ACCOUNT.id) return [401, { error: 'Bot is not authorized to access this account' }]
    const conversation = conversations.get(Number(id))
    if (!conversation) return NOT_FOUND
    if (action === 'messages') return createMessage(conversation, body)
    const status = body.status ?? (conversation.status === 'open' ? 'resolved' : 'open')
    if (!STATUSES.includes(status)) return [500, { status: 500, error: 'Internal Server Error' }]
    changeStatus(conversation, status)
    return [200, { meta: {}, payload: { success: true, current_status: status, conversation_id: conversation.id } }]
  }

  const server = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray()).toString()
    const isJson = request.headers['content-type'] === 'application/json'
    const call = {
      method: request.method,
      path: request.url,
      headers: request.headers,
      body: isJson ? JSON.parse(raw) : {},
    }
    chatwoot.calls.push(call)
    const instead = await chatwoot.before(call)
    const [status, body, headers] = instead ?? answerTo(call)
    if (chatwoot.echoesFirst) await chatwoot.deliver()
    if (chatwoot.losesAnswer(call)) return request.socket.destroy()
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}`

  function sign(body, { key = secret, atMs = now() } = {}) {
    const timestamp = String(Math.floor(atMs / 1000))
    const signature = createHmac('sha256', key).update(`${timestamp}.${body}`).digest('hex')
    return { 'x-chatwoot-timestamp': timestamp, 'x-chatwoot-signature': `sha256=${signature}` }
  }

  /** Three tries, on 429 and 500 alone. A message that the bot did not take goes to people. */
  async function deliverOne(event) {
    // Rails escapes these, so a signature checked on parsed and rewritten JSON would fail.
    const body = JSON.stringify(event).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)
    const headers = { 'content-type': 'application/json', 'x-chatwoot-delivery': randomUUID(), ...sign(body) }
    let status
    for (let tries = 0; tries < 3 && (tries === 0 || status === 429 || status === 500); tries++)
      status = (await chatwoot.postHook(body, headers)).status
    if (status >= 300) chatwoot.undelivered.push({ event, status })
    const conversation = event.event === 'message_created' && conversations.get(event.conversation.id)
    if (status >= 300 && conversation?.status === 'pending') changeStatus(conversation, 'open')
  }

  const chatwoot = {
    url,
    config: { type: 'chatwoot', url, account_id: ACCOUNT.id, token, webhook_secret: secret },
    calls: [],
    queue: [],
    undelivered: [],
    sign,
    /** The bot's webhook URL, as a function of the body and the headers. */
    postHook: null,
    /** May wait, or give `[status, body, headers]` in place of Chatwoot's answer. */
    before: (_call) => undefined,
    losesAnswer: (_call) => false,
    echoesFirst: false,
    messagesPerMinute: 200,
    tokenOwner: BOT,
    agent: AGENT,

    /** `arrange` may reorder, repeat or drop what is queued. */
    async deliver(arrange = (events) => events) {
      for (const event of arrange(chatwoot.queue.splice(0))) await deliverOne(event)
    },
    deliverAtOnce: (arrange = (events) => events) => Promise.all(arrange(chatwoot.queue.splice(0)).map(deliverOne)),

    conversation({ status = 'pending', channel = 'Channel::WebWidget' } = {}) {
      const state = { id: ++lastMessageId - 800, status, channel, messages: [] }
      conversations.set(state.id, state)
      const fromUs = (isPrivate) =>
        state.messages
          .filter((message) => message.content_attributes.dialog_planner && message.private === isPrivate)
          .map(({ content }) => content)
      return {
        id: state.id,
        status: () => state.status,
        replies: () => fromUs(false),
        notes: () => fromUs(true),
        statusCalls: () =>
          chatwoot.calls
            .filter(({ path }) => path.endsWith(`/${state.id}/toggle_status`))
            .map(({ body }) => body.status),
        clientWrites(content, fields) {
          changeStatus(state, { resolved: 'pending', snoozed: 'open' }[state.status] ?? state.status)
          return addMessage(state, { content, message_type: 'incoming', sender: CONTACT, ...fields })
        },
        agentWrites: (content, fields) =>
          addMessage(state, { content, message_type: 'outgoing', sender: AGENT, ...fields }),
        agentNotes: (content, fields) =>
          addMessage(state, { content, message_type: 'outgoing', sender: AGENT, private: true, ...fields }),
        agentSets: (next) => changeStatus(state, next),
        delete: () => conversations.delete(state.id),
      }
    },
    close: () => server.close().closeAllConnections(),
  }
  return chatwoot
}
