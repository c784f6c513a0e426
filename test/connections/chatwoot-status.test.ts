import { describe, expect, it, onTestFinished } from 'vitest'
import { StoredNotes } from '../../src/store/connections/notes.js'
import { openTestService } from '../support/service.js'
import { lost, REPLY, reversed, shopsOnChatwoot, twice } from './chatwoot-shop.js'

const openShop = shopsOnChatwoot()
const isStatusCall = ({ path }) => path.endsWith('/toggle_status')

async function withChat(options) {
  const shop = await openShop(options)
  const chat = shop.conversation()
  await chat.asks()
  return { ...shop, chat }
}

function orders(items) {
  if (items.length < 2) return [items]
  return items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]))
}

const readOnes = (events) => events.filter(({ event }) => /status_changed|message_created/.test(event))

describe('from Chatwoot', () => {
  it('takes over, releases and closes once each, and writes none of it back', async () => {
    const { chat, settle } = await withChat()
    for (const status of ['open', 'snoozed', 'open', 'pending', 'resolved']) {
      chat.agentSets(status)
      await settle(twice)
    }
    expect(await chat.events()).toEqual(['message', 'operator.takeover', 'operator.release', 'operator.close'])
    expect([chat.statusCalls(), chat.notes()]).toEqual([[], []])
  })

  it('ignores a change that is older than the last', async () => {
    const { chat, settle } = await withChat()
    chat.agentSets('open')
    chat.agentSets('pending')
    await settle(reversed)
    expect([await chat.events(), chat.statusCalls()]).toEqual([['message'], []])
  })

  it('leaves the dialog closed, and the status alone, from resolved to pending', async () => {
    const { chat, settle } = await withChat()
    chat.agentSets('resolved')
    chat.agentSets('pending')
    await settle()
    expect([(await chat.dialog.view()).status, chat.statusCalls()]).toEqual(['closed', []])
  })

  it.each(orders([0, 1, 2]))(
    'answers a client who writes after a resolve, told in the order %i %i %i',
    async (...order) => {
      const { chatwoot, chat, service, settle, pass } = await withChat()
      chat.agentSets('open')
      await pass(60)
      await pass(60)
      chat.agentSets('resolved')
      chat.clientWrites('One more question')
      const events = readOnes(chatwoot.queue.splice(0))
      for (const at of order) {
        await chatwoot.deliver(() => [events[at]])
        await service.settle()
      }
      await settle()
      expect([chat.replies(), chat.status(), chat.statusCalls()]).toEqual([[REPLY, REPLY], 'pending', []])
    },
  )

  it("learns of a takeover from the client's next message when its event was lost", async () => {
    const { chat, settle } = await withChat()
    chat.agentSets('open')
    await settle(lost)
    await chat.asks('Hello?')
    expect([chat.replies(), chat.statusCalls()]).toEqual([[REPLY], []])
  })

  it('takes over though such a message, which still says pending, came first', async () => {
    const { chat, settle } = await withChat()
    chat.agentSets('open')
    chat.clientWrites('Hello?')
    const stale = (event) =>
      event.conversation ? { ...event, conversation: { ...event.conversation, status: 'pending' } } : event
    await settle((events) => reversed(events).map(stale))
    expect(await chat.events()).toContain('operator.takeover')
  })

  it('does not release for a message that was being saved while the conversation opened', async () => {
    const { chat, settle } = await withChat()
    chat.agentSets('open')
    await settle()
    chat.clientWrites('Hello?')
    await settle(([event]) => [{ ...event, conversation: { ...event.conversation, status: 'pending' } }])
    expect(chat.replies()).toEqual([REPLY])
  })

  it('makes a dialog of an opened conversation only once someone writes in it', async () => {
    const { conversation, settle } = await openShop()
    const chat = conversation()
    chat.clientWrites('Hello')
    chat.agentSets('open')
    await settle(reversed)
    expect([await chat.events(), chat.replies()]).toEqual([['operator.takeover', 'message'], []])
    const silent = conversation()
    silent.agentSets('open')
    await settle()
    expect(await silent.exists()).toBe(false)
  })

  it('ends on the last status when hooks and the watch run at once, on two instances if there can be two', async () => {
    const { chatwoot, chat, service, settle } = await withChat()
    const { databaseUrl } = service.options
    const other = databaseUrl ? await openTestService('PostgreSQL', { databaseUrl }, service.clock) : service
    if (other !== service) onTestFinished(() => other.close())
    let turn = 0
    chatwoot.postHook = (body, headers) =>
      (turn++ % 2 ? service : other).call('POST', `/hooks/${chat.dialog.tenant}/desk`, body, headers)
    for (const status of ['open', 'pending', 'resolved', 'open']) chat.agentSets(status)
    await Promise.all([chatwoot.deliverAtOnce(twice), service.settle(), other.settle()])
    await settle()
    expect([(await chat.dialog.view()).wait_for_event, chat.statusCalls()]).toEqual(['operator_response', []])
    expect(chatwoot.undelivered).toEqual([])
  })

  it('goes on after an instance died in its turn', async () => {
    const { chat, service } = await withChat()
    const notes = new StoredNotes(service.runtime.store.db, { tenantId: chat.dialog.tenant, name: 'desk' }, Date.now)
    expect(await notes.add(`lock:${chat.id}`, 'gone')).toBe(true)
    await chat.asks('Still there?')
    expect([chat.replies(), await notes.read(`lock:${chat.id}`)]).toEqual([[REPLY, REPLY], undefined])
  })
})

describe.each([false, true])('to Chatwoot, with the echo first: %s', (echoesFirst) => {
  it('opens with the reason, hands back and resolves, and takes no echo for an agent', async () => {
    const { chatwoot, chat, model, settle } = await withChat()
    chatwoot.echoesFirst = echoesFirst
    model.next({ handover: 'Wants a refund from {{agent.email}}' })
    await chat.asks('Refund!')
    await chat.asks('Hello?')
    expect(chat.notes()).toEqual([expect.stringContaining('Wants a refund from {{agent.email}}')])
    expect((await chat.dialog.view()).assignee).toBe(null)
    for (const type of ['operator.release', 'operator.close']) {
      await chat.dialog.send(type)
      await settle()
    }
    await chat.asks('Me again')
    expect(chat.statusCalls()).toEqual(['open', 'pending', 'resolved'])
    expect((await chat.events()).filter((type) => type.startsWith('operator.'))).toEqual([
      'operator.release',
      'operator.close',
    ])
    expect(chat.replies()).toEqual([REPLY, REPLY])
  })

  it('opens again when an agent did so just before our own write landed', async () => {
    const { chatwoot, chat, settle } = await withChat()
    chatwoot.echoesFirst = echoesFirst
    await chat.dialog.send('operator.close')
    chatwoot.before = async () => {
      chatwoot.before = () => undefined
      chat.agentSets('open')
      await chatwoot.deliver()
    }
    await settle()
    expect([chat.status(), (await chat.dialog.view()).wait_for_event]).toEqual(['open', 'operator_response'])
  })
})

describe('to Chatwoot', () => {
  it.each([
    ['in order', twice],
    ['reversed', reversed],
  ])('ignores its own changes when they come late and %s, and heeds the next', async (_name, arrange) => {
    const { chat, service, settle } = await withChat()
    for (const type of ['operator.takeover', 'operator.release']) {
      await chat.dialog.send(type, { operator_id: 'Boris' })
      await service.settle()
    }
    await settle(arrange)
    expect(await chat.events()).toEqual(['message', 'operator.takeover', 'operator.release'])
    expect(chat.notes()).toEqual([expect.stringContaining('by Boris')])
    chat.agentSets('open')
    await settle()
    expect((await chat.events()).at(-1)).toBe('operator.takeover')
    expect(chat.statusCalls()).toEqual(['open', 'pending'])
  })

  it('hands back what an agent opened and the console released before the watch ran', async () => {
    const { chatwoot, chat, settle } = await withChat()
    chat.agentSets('open')
    await chatwoot.deliver()
    await chat.dialog.send('operator.release', { force: true })
    await settle()
    expect(chat.status()).toBe('pending')
  })

  it('heeds an agent who hands back a conversation whose opening was never echoed', async () => {
    const { chat, service, settle } = await withChat()
    await chat.dialog.send('escalation.requested', { reason: 'Angry' })
    await service.settle()
    await settle(lost)
    chat.agentSets('pending')
    await settle()
    expect([(await chat.dialog.view()).wait_for_event, chat.statusCalls()]).toEqual([null, ['open']])
  })

  it.each([
    ['is down', { before: () => [503, {}] }],
    ['loses its answers', { losesAnswer: isStatusCall }],
  ])('catches up after Chatwoot %s, with one note', async (_name, fault) => {
    const { chatwoot, chat, settle, pass } = await withChat()
    Object.assign(chatwoot, fault)
    await chat.dialog.send('escalation.requested', { reason: 'Angry' })
    await settle()
    Object.assign(chatwoot, { before: () => undefined, losesAnswer: () => false })
    await pass(120)
    expect([chat.status(), chat.notes()]).toEqual(['open', [expect.stringContaining('Angry')]])
    expect((await chat.dialog.view()).assignee).toBe(null)
  })

  it('opens a conversation in manual mode, and leaves it open after the reply', async () => {
    const { chat, settle } = await withChat({ settings: { operator_mode: 'manual' } })
    chat.agentWrites('We do.')
    await settle()
    expect([chat.replies(), chat.notes(), chat.statusCalls()]).toEqual([[], [], ['open']])
  })

  it("keeps an agent's snooze past the idle release, and is silent when the client ends it", async () => {
    const { chat, settle, pass } = await withChat()
    chat.agentSets('open')
    chat.agentWrites('I will check next week.')
    chat.agentSets('snoozed')
    await settle()
    await pass(2 * 86_400)
    expect([chat.status(), (await chat.dialog.view()).assignee]).toEqual(['snoozed', null])
    await chat.asks('Any news?')
    expect([chat.status(), chat.replies()]).toEqual(['open', [REPLY]])
  })
})
