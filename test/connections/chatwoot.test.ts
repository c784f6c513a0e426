import { describe, expect, it } from 'vitest'
import { chatwoot as provider } from '../../src/connections/chatwoot/index.js'
import { REPLY, reversed, shopsOnChatwoot, twice } from './chatwoot-shop.js'
import { renderLiquid } from './stand-ins/chatwoot.js'

const openShop = shopsOnChatwoot()
const isReply = ({ path, body }) => path.endsWith('/messages') && !body.private

describe('setting up', () => {
  it.each([
    [' https://desk.example/ ', 'https://desk.example'],
    ['https://desk.example/app/accounts/3/dashboard', 'https://desk.example'],
    ['https://desk.example/api/v1', 'https://desk.example'],
    ['https://shop.example/desk/app', 'https://shop.example/desk'],
    ['https://app', 'https://app'],
  ])('reads the url %s', (url, read) => {
    const config = provider.config.parse({ url, account_id: ' 3', token: 'a ', webhook_secret: 'b' })
    expect(config).toEqual({ url: read, account_id: 3, token: 'a', webhook_secret: 'b' })
    expect(provider.config.parse(config)).toEqual(config)
  })

  it('tests the token, changes nothing, and says what it could not check', async () => {
    const { chatwoot, conversation, test } = await openShop()
    conversation({ status: 'open' })
    expect(await test()).toMatchObject({ ok: true, found: expect.stringMatching(/Not checked: .*webhook secret/) })
    expect(chatwoot.queue).toEqual([])
  })

  it.each([
    ['token', () => ({ token: 'another' }), /Invalid Access Token.*api_access_token header/],
    ['account', () => ({ account_id: 4 }), /not authorized to access this account/],
    ['address', (url) => ({ url: `${url}/help` }), /404.*Check that url/],
  ])('names a wrong %s', async (_name, change, error) => {
    const { chatwoot, save, test } = await openShop()
    await save('desk', { ...chatwoot.config, ...change(chatwoot.url) })
    expect(await test()).toMatchObject({ ok: false, error: expect.stringMatching(error) })
  })
})

describe('the hook', () => {
  it('takes only what was signed with the secret in the last five minutes', async () => {
    const { chatwoot, conversation, service } = await openShop()
    const chat = conversation()
    chat.clientWrites('Hello')
    const body = JSON.stringify(chatwoot.queue[0])
    const at = (seconds) => ({ atMs: service.clock.nowMs + seconds * 1000 })
    for (const headers of [
      {},
      chatwoot.sign(body, { key: chatwoot.config.token }),
      chatwoot.sign(`${body} `),
      chatwoot.sign(body, at(-302)),
      chatwoot.sign(body, at(302)),
      { ...chatwoot.sign(body), 'x-chatwoot-signature': 'sha256=ab' },
      { ...chatwoot.sign(body, at(-900)), 'x-chatwoot-timestamp': chatwoot.sign(body)['x-chatwoot-timestamp'] },
    ])
      expect((await chatwoot.postHook(body, headers)).status).toBe(401)
    expect(await chat.exists()).toBe(false)
    expect((await chatwoot.postHook(body, chatwoot.sign(body, at(-290)))).status).toBe(200)
    expect(await chat.exists()).toBe(true)
  })

  it("ignores another account's events", async () => {
    const { chatwoot, conversation, settle } = await openShop()
    const chat = conversation()
    await chat.asks()
    chat.clientWrites('From elsewhere')
    await settle((events) => events.map((event) => ({ ...event, account: { id: 4 } })))
    chat.agentSets('resolved')
    await settle((events) => events.map((event) => ({ ...event, account: undefined, messages: [{ account_id: 4 }] })))
    expect(await chat.events()).toEqual(['message'])
    expect(chatwoot.undelivered).toEqual([])
  })

  it('answers 500 to a message that it cannot read, so that Chatwoot hands it to people', async () => {
    const { chatwoot, conversation, status } = await openShop()
    const chat = conversation()
    chat.clientWrites('Hello')
    await chatwoot.deliver(([event]) => [{ ...event, id: null }])
    expect(chatwoot.undelivered.map(({ status }) => status)).toEqual([500])
    expect((await status()).last_error).toMatch(/no readable id/)
    expect(chat.status()).toBe('open')
  })

  it('answers a client once, however often it hears of the message, and knows who they are', async () => {
    const { chatwoot, conversation, settle } = await openShop()
    const chat = conversation({ channel: 'Channel::Whatsapp' })
    chat.clientWrites('Is <b>R&D</b> open?')
    await chatwoot.deliverAtOnce(twice)
    await settle()
    expect(chat.replies()).toEqual([REPLY])
    expect(await chat.events()).toEqual(['message'])
    expect(await chat.dialog.view()).toMatchObject({
      channel: 'whatsapp',
      client: { id: '41', name: 'Maria', email: 'maria@client.example', phone: '+34600000001' },
      last_message: { text: 'Is <b>R&D</b> open?' },
    })
    expect([chat.notes(), chat.statusCalls(), chatwoot.undelivered]).toEqual([[], [], []])
  })

  it('keeps attachments, and the subject of an email with no body', async () => {
    const { conversation } = await openShop()
    const chat = conversation()
    await chat.asks(null, {
      attachments: [
        { file_type: 'audio', data_url: 'https://desk.example/a.ogg', transcribed_text: 'How much?' },
        {
          file_type: 'location',
          data_url: null,
          fallback_title: 'Home',
          coordinates_lat: 40.4,
          coordinates_long: -3.7,
        },
      ],
    })
    await chat.asks('', { content_attributes: { email: { subject: 'Order 12' } } })
    const { items } = await chat.dialog.read(`/dialogs/desk:${chat.id}/transcript`)
    expect(items.filter(({ from }) => from === 'client')).toMatchObject([
      {
        media: [
          { type: 'audio', url: 'https://desk.example/a.ogg', transcription: 'How much?' },
          { type: 'location', url: null, caption: 'Home: 40.4, -3.7' },
        ],
      },
      { text: 'Order 12' },
    ])
  })

  it.each([
    ['a private note', { private: true }],
    ['a private note that is marked incoming', { private: true, message_type: 'incoming' }],
    ["an automation's message", { content_attributes: { automation_rule_id: 2 } }],
    ["a campaign's message", { additional_attributes: { campaign_id: 2 } }],
    ['the out-of-office message', { message_type: 'template', sender: null }],
    ["Captain's message", { sender: { id: 1, type: 'captain_assistant' } }],
    ["another bot's message", { sender: { id: 6, type: 'agent_bot' } }],
  ])('does nothing about %s', async (_name, fields) => {
    const { chatwoot, conversation, settle } = await openShop()
    const chat = conversation()
    await chat.asks()
    chat.agentWrites('We are closed.', fields)
    await settle()
    expect(await chat.events()).toEqual(['message'])
    expect(chatwoot.undelivered).toEqual([])
  })
})

describe('staff', () => {
  it.each([
    ['in Chatwoot', {}, 'Anna'],
    ["in the messenger's own app", { sender: null, content_attributes: { external_echo: true } }, 'Chatwoot'],
    ['with a file alone', { content: null, attachments: [{ file_type: 'image' }] }, 'Anna'],
    ['under an odd name', { sender: { id: 8, type: 'user', name: ' A\nB ' } }, 'A B'],
  ])('silence the bot by replying %s', async (_name, fields, assignee) => {
    const { conversation, settle } = await openShop()
    const chat = conversation()
    await chat.asks()
    chat.agentWrites('Let me look.', fields)
    await settle(twice)
    await chat.asks('Well?')
    expect(await chat.events()).toEqual(['message', 'operator.reply', 'message'])
    expect((await chat.dialog.view()).assignee).toBe(assignee)
    expect([chat.replies(), chat.notes(), chat.status()]).toEqual([[REPLY], [], 'open'])
  })

  it('keep a conversation in which they wrote first', async () => {
    const { conversation, settle } = await openShop()
    const chat = conversation()
    chat.agentWrites('Your phone is ready.')
    await settle()
    await chat.asks('Thanks!')
    expect([chat.replies(), chat.status()]).toEqual([[], 'open'])
  })

  it.each(['open', 'snoozed'])('keep a conversation that is %s when its first message comes', async (status) => {
    const { conversation, settle } = await openShop()
    const chat = conversation({ status })
    chat.clientWrites('Any news?')
    await settle(reversed)
    expect([chat.replies(), chat.notes(), chat.statusCalls()]).toEqual([[], [], []])
    chat.agentWrites('Tomorrow.')
    await settle()
    expect((await chat.dialog.view()).assignee).toBe('Anna')
  })

  it('get the answer to what they wrote in a resolved conversation, which stays resolved until then', async () => {
    const { conversation, settle, pass } = await openShop()
    const chat = conversation()
    await chat.asks()
    chat.agentSets('resolved')
    await settle()
    chat.agentWrites('One more thing: which colour?')
    await settle()
    expect(chat.status()).toBe('resolved')
    await pass(60)
    await chat.asks('Blue')
    expect([chat.replies(), chat.status()]).toEqual([[REPLY], 'open'])
  })

  it.each([
    ['resolved', 'pending'],
    ['pending', 'open'],
  ])('reply and set %s, and it holds when we hear of the reply last', async (status, before) => {
    const { conversation, settle } = await openShop()
    const chat = conversation({ status: before })
    await chat.asks()
    chat.agentWrites('All done.')
    chat.agentSets(status)
    await settle(reversed)
    expect(await chat.events()).toContain('operator.reply')
    expect(await chat.dialog.view()).toMatchObject({
      status: status === 'resolved' ? 'closed' : 'open',
      assignee: null,
    })
    expect(chat.statusCalls()).toEqual([])
  })
})

describe('sending', () => {
  it.each([
    'Write to {{agent.email}}',
    '{% raw %}{% endraw %}{{ contact.email }}',
    '`{% endraw %}{{agent.email}}{% raw %}` and `code`',
    '{{{account.name}}} {`a`}',
    'Plain `code` and {braces}',
  ])('keeps %s as text', async (reply) => {
    const { conversation, model } = await openShop()
    expect(renderLiquid('{{agent.email}}')).toBe('anna@shop.example')
    model.next({ reply })
    const chat = conversation()
    await chat.asks()
    expect(chat.replies()).toEqual([reply])
  })

  it('splits a long reply, and takes no part for staff when echoes come first under an agent token', async () => {
    const { chatwoot, conversation, model } = await openShop()
    Object.assign(chatwoot, { echoesFirst: true, tokenOwner: chatwoot.agent })
    const reply = 'We fix phones of every make. '.repeat(50).trim()
    model.next({ reply })
    const chat = conversation()
    await chat.asks()
    expect(chat.replies()).toHaveLength(2)
    expect(chat.replies().join(' ').replace(/ +/g, ' ')).toBe(reply)
    expect(await chat.events()).toEqual(['message'])
  })

  it('waits out the limit of messages a minute', async () => {
    const { chatwoot, conversation, pass } = await openShop()
    chatwoot.messagesPerMinute = 1
    const chat = conversation()
    await chat.asks()
    expect(chat.replies()).toEqual([])
    await pass(90)
    expect([chat.replies(), chat.status()]).toEqual([[REPLY], 'pending'])
  })

  it.each([429, 500, 503])('tries again after a %i', async (status) => {
    const { chatwoot, conversation, pass } = await openShop()
    chatwoot.before = () => [status, {}]
    const chat = conversation()
    await chat.asks()
    chatwoot.before = () => undefined
    await pass(30)
    expect(chat.replies()).toEqual([REPLY])
  })

  it.each([
    ['the answer is lost', { losesAnswer: isReply }],
    ['a proxy times out', { before: (call) => (isReply(call) ? [504, {}] : undefined) }],
  ])('does not send again when %s, and tells the agents', async (_name, fault) => {
    const { chatwoot, conversation, pass } = await openShop()
    Object.assign(chatwoot, fault)
    const chat = conversation()
    await chat.asks()
    await pass(120)
    expect(chatwoot.calls.filter(isReply)).toHaveLength(1)
    expect(chat.notes()).toEqual([expect.stringContaining('Notice')])
  })

  it('gives up on a deleted conversation, and the connection stays sound', async () => {
    const { chatwoot, conversation, settle, pass, status } = await openShop()
    const chat = conversation()
    chat.clientWrites('Hello')
    chat.delete()
    await settle()
    const { length } = chatwoot.calls
    await pass(120)
    expect(chatwoot.calls).toHaveLength(length)
    expect(await chat.events()).toEqual(['message', 'delivery.failed'])
    expect((await status()).ok).toBe(true)
  })
})
