import { expect, it } from 'vitest'
import { REPLY, shopsOnChatwoot, twice } from './chatwoot-shop.js'

const openShop = shopsOnChatwoot()
const settings = { operator_mode: 'semi_auto' }

async function withDraft(options) {
  const shop = await openShop({ settings, ...options })
  const chat = shop.conversation()
  await chat.asks()
  return { ...shop, chat }
}

it.each([
  ['/approve', REPLY],
  ['  /Approve \n', REPLY],
  ['/approve Yes, from 40 euros.', 'Yes, from 40 euros.'],
  ['/approve\\\nYes.\n\nCome at 5.', 'Yes.\n\nCome at 5.'],
])("shows a draft once its text exists, and sends it on %j in the agent's name", async (command, sent) => {
  const { chat, settle } = await withDraft()
  expect(chat.replies()).toEqual([])
  chat.agentNotes(command)
  await settle(twice)
  expect(chat.replies()).toEqual([sent])
  expect(chat.notes()).toEqual([expect.stringContaining(`> ${REPLY}`)])
  expect(await chat.dialog.history()).toContainEqual(
    expect.objectContaining({ type: 'operator.approve', actor: 'Anna' }),
  )
  expect(chat.statusCalls()).toEqual([])
})

it('drops a draft on /reject, and says once that a later /approve sent nothing', async () => {
  const { chat, settle } = await withDraft()
  chat.agentNotes('/reject too vague')
  chat.agentNotes('/approve')
  await settle(twice)
  expect(chat.replies()).toEqual([])
  expect((await chat.dialog.history()).at(-1)).toMatchObject({
    type: 'operator.reject',
    input: { reason: 'too vague' },
  })
  expect(chat.notes().slice(1)).toEqual([expect.stringMatching(/Not approved.*decided, replaced or dropped/)])
})

it('takes no command from a client, a bot, an automation or the middle of a note', async () => {
  const { chat, settle } = await withDraft()
  chat.agentNotes('/approve', { sender: { id: 6, type: 'agent_bot' } })
  chat.agentNotes('/approve', { content_attributes: { automation_rule_id: 1 } })
  chat.agentNotes('Shall I /approve this?')
  chat.agentNotes('/approved by the boss')
  await settle()
  await chat.asks('/approve')
  expect(await chat.events()).toEqual(['message', 'message'])
  expect(chat.replies()).toEqual([])
})

it('does not approve a draft that was shown after the agent wrote', async () => {
  const { chatwoot, chat, model, settle } = await withDraft()
  chat.agentNotes('/approve')
  const late = chatwoot.queue.splice(0)
  model.next({ reply: 'Tablets too.' })
  await chat.asks('And tablets?')
  await settle(() => late)
  expect(chat.replies()).toEqual([])
  expect(chat.notes().at(-1)).toContain('Not approved')
  chat.agentNotes('/approve')
  await settle()
  expect(chat.replies()).toEqual(['Tablets too.'])
})

it('says so when no draft was shown', async () => {
  const { conversation, settle } = await openShop()
  const chat = conversation()
  chat.agentNotes('/reject')
  await settle()
  expect(chat.notes()).toEqual([expect.stringMatching(/Not rejected.*no draft/)])
})

it('shows a draft at once with no model, and asks for its text', async () => {
  const { chat, settle } = await withDraft({ hasModel: false, settings: {} })
  chat.agentNotes('/approve')
  await settle()
  expect(chat.notes()).toEqual([
    expect.stringContaining('It has no text'),
    expect.stringMatching(/Not approved.*no text/),
  ])
  chat.agentNotes('/approve We do.')
  await settle()
  expect(chat.replies()).toEqual(['We do.'])
})

it('shows the amount that an approval would ask for', async () => {
  const { conversation, model, save } = await openShop()
  await save('pay', {
    type: 'stripe',
    secret_key: 'sk_test_1',
    webhook_secret: 'whsec_1',
    success_url: 'https://shop.example',
    api_url: model.url,
  })
  model.next({ reply: 'Here is the link.', payment: { amount: '49.90', currency: 'EUR', description: 'A screen' } })
  const chat = conversation()
  await chat.asks()
  expect(chat.notes()).toEqual([expect.stringMatching(/pay \*\*49\.90 EUR\*\* for: A screen.*> Here is the link/s)])
})

it("keeps a draft's Liquid and mentions as text in its note", async () => {
  const { conversation, model } = await openShop({ settings })
  model.next({ reply: 'Ask {{agent.email}}\n[@all](mention://team/1/all)' })
  const chat = conversation()
  await chat.asks()
  expect(chat.notes()[0]).toContain('> Ask {{agent.email}}\n> [@all]')
  expect(chat.notes()[0]).not.toContain('mention://')
})

it('learns from the echo that a draft is shown, when the answer to its note is lost', async () => {
  const { chatwoot, conversation, settle, pass } = await openShop({ settings })
  Object.assign(chatwoot, { echoesFirst: true, losesAnswer: ({ body }) => body.private })
  const chat = conversation()
  await chat.asks()
  await pass(60)
  expect(chat.notes()).toHaveLength(1)
  chat.agentNotes('/approve')
  await settle()
  expect(chat.replies()).toEqual([REPLY])
})

it("drops a draft for an agent's own reply", async () => {
  const { chat, settle } = await withDraft()
  chat.agentWrites('We do, come by.')
  chat.agentNotes('/approve')
  await settle()
  expect([chat.replies(), (await chat.dialog.view()).pending]).toEqual([[], null])
})

it('opens the conversation when nobody decides in time', async () => {
  const { chat, pass } = await withDraft()
  await pass(301)
  expect(chat.status()).toBe('open')
  expect(chat.notes().slice(1)).toEqual([expect.stringContaining('No operator answered the draft in time')])
})
