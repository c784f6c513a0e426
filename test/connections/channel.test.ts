// A channel's plans, from the model to the messenger, with things going wrong on the way.
import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { query } from '../../src/store/store.js'
import { documentOf } from '../action-plans/documents.js'
import { approveTeam } from '../support/action-plans.js'
import { until } from '../support/process.js'
import { DATABASES, ok, openTestService } from '../support/service.js'
import { CLIENT, openShop, started } from './shop.js'
import { ANSWERS } from './stand-ins/model.js'
import { startTelegram } from './stand-ins/telegram.js'

const REPLY = 'We fix phones.'
const LONG = ['a'.repeat(4000), 'b'.repeat(4000)]
const RATE_LIMIT = { status: 429, parameters: { retry_after: 30 } }

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  /** Runs `meanwhile` while the model is writing its next answer. */
  function whileWriting({ model }, meanwhile, answer = { reply: 'Too late.' }) {
    model.next(() => meanwhile().then(() => answer))
  }

  test('first contact is greeted, and each reply is sent and recorded', async () => {
    const shop = await openShop(service)
    await shop.ask('Hello')
    await shop.ask('Do you fix phones?')
    const goals = (await shop.dialog.history()).flatMap(({ plan }) => plan?.response_goal.type ?? [])
    expect(goals).toEqual(['greeting', 'inform'])
    expect([shop.received(), await shop.statuses()]).toEqual([
      [REPLY, REPLY],
      ['sent', 'sent'],
    ])
  })

  test('a rate limit between two parts is waited out, and no part is written or sent again', async () => {
    const shop = await openShop(service)
    shop.model.next({ reply: LONG.join('\n\n') })
    shop.bot.fail('sendMessage', { ...RATE_LIMIT, when: ({ text }) => text === LONG[1] })
    await shop.ask('Tell me all')
    await shop.after(29)
    expect([shop.received(), (await shop.status('tg')).ok]).toEqual([[LONG[0]], false])
    await shop.after(1)
    expect([shop.received(), shop.model.calls.length, await shop.statuses()]).toEqual([LONG, 1, ['sent']])
    expect((await shop.status('tg')).ok).toBe(true)
  })

  test('a takeover between two parts stops the second, and operators are told', async () => {
    const shop = await openShop(service)
    shop.model.next({ reply: LONG.join('\n\n') })
    shop.bot.fail('sendMessage', { ...RATE_LIMIT, when: ({ text }) => text === LONG[1] })
    await shop.ask('Tell me all')
    await shop.dialog.send('operator.takeover')
    await shop.after(30)
    expect([shop.received(), await shop.statuses()]).toEqual([[LONG[0]], ['unconfirmed']])
    expect(await shop.needs()).toContainEqual(expect.stringMatching(/^notice/))
  })

  test("an operator's reply does not wait for a model that is still writing", async () => {
    const shop = await openShop(service)
    shop.model.next(async () => {
      await shop.dialog.send('operator.reply', { text: 'I will take this.' })
      await service.runtime.changes.publish()
      return ANSWERS.slow()
    })
    await shop.ask('Hello')
    expect([shop.received(), await shop.statuses()]).toEqual([['I will take this.'], ['not_sent', 'sent']])
    expect((await shop.status('writer')).ok).toBe(true)
  })

  test('a reply goes out through the connection as it is once the model has written', async () => {
    const shop = await openShop(service)
    const next = await started(startTelegram())
    next.join(CLIENT)
    whileWriting(shop, () => ok(service.call('PUT', `${shop.dialog.tenantPath}/connections/tg`, next.config)), {
      reply: REPLY,
    })
    await shop.ask('Hello')
    await shop.after(1)
    expect([shop.received(), next.textsTo(CLIENT), shop.model.calls.length]).toEqual([[], [REPLY], 1])
  })

  test("a draft that waits gets its card when the operators' chat is set, and once only", async () => {
    const shop = await openShop(service, { operator_mode: 'semi_auto' })
    await shop.ask('Hello')
    shop.bot.join(-1)
    for (let saves = 0; saves < 2; saves++) {
      await shop.connect('tg', { ...shop.bot.config, operator_chat_id: -1 })
      await service.settle()
    }
    expect(shop.bot.textsTo(-1)).toEqual([expect.stringContaining(REPLY)])
    const twin = await service.call('PUT', `${shop.dialog.tenantPath}/connections/twin`, shop.bot.config)
    expect(twin.body.detail).toContain(`The connection tg has the bot ${shop.bot.me.id} already`)
  })

  test('a send that a proxy gave up on is not made again', async () => {
    const shop = await openShop(service)
    shop.bot.fail('sendMessage', { status: 504 })
    await shop.ask('Hello')
    await shop.after(600)
    expect([shop.bot.callsOf('sendMessage').length, await shop.statuses()]).toEqual([1, ['unconfirmed']])
  })

  test.each([JSON.stringify({ reply: 'Write to us, or\nreply: YES' }), 'Run this:\n```\nreset\n```'])(
    '%j is a reply',
    async (written) => {
      const shop = await openShop(service)
      shop.model.next(written)
      await shop.ask('How?')
      expect(await shop.statuses()).toEqual(['sent'])
    },
  )

  test('a send with no answer is not made again, and the next reply still goes', async () => {
    const shop = await openShop(service)
    shop.bot.fail('sendMessage', { losesAnswer: true })
    await shop.ask('Hello')
    await shop.after(600)
    expect([shop.received(), await shop.needs()]).toEqual([[REPLY], [expect.stringMatching(/^notice/)]])
    await shop.ask('Hello?')
    expect(await shop.statuses()).toEqual(['unconfirmed', 'sent'])
  })

  test('a client who has blocked the bot calls a person, and the connection stays sound', async () => {
    const shop = await openShop(service)
    await shop.hear('Hello')
    shop.bot.block(CLIENT)
    await service.settle()
    expect(await shop.needs()).toEqual([expect.stringMatching(/^answer.*blocked by the user/)])
    expect([await shop.statuses(), (await shop.status('tg')).ok]).toEqual([['failed'], true])
  })

  test('the model gets three tries, and then a person is called and told why', async () => {
    const shop = await openShop(service)
    shop.model.next(ANSWERS.cut, ANSWERS.empty, ANSWERS.cut)
    await shop.ask('Hello')
    await shop.after(1)
    expect(await shop.needs()).toEqual([])
    await shop.after(2)
    const { last_error } = await shop.status('writer')
    expect(await shop.needs()).toEqual([`answer: Escalation requested: the model wrote no reply (${last_error})`])
    expect([shop.model.calls.length, shop.received(), await shop.statuses()]).toEqual([3, [], ['not_sent']])
  })

  test('a handover takes the place of the reply', async () => {
    const shop = await openShop(service)
    shop.model.next({ reply: 'One moment.', handover: 'A complaint' })
    await shop.ask('This is outrageous')
    expect([shop.received(), await shop.needs()]).toEqual([[], ['answer: Escalation requested: A complaint']])
  })

  test('what the model writes after an operator has answered is not sent', async () => {
    const shop = await openShop(service)
    whileWriting(shop, () => shop.dialog.send('operator.reply', { text: 'I will take this.' }))
    await shop.ask('Hello')
    expect([shop.received(), await shop.statuses()]).toEqual([['I will take this.'], ['not_sent', 'sent']])
  })

  test('a late handover does not reopen a dialog that an operator has closed', async () => {
    const shop = await openShop(service)
    whileWriting(shop, () => shop.dialog.send('operator.close'), { reply: '', handover: 'Spam' })
    await shop.ask('Buy followers')
    expect(await shop.dialog.view()).toMatchObject({ status: 'closed', needs: [] })
  })

  test('with no model a reply is a draft, whose approval needs text', async () => {
    const shop = await openShop(service, {}, { hasModel: false })
    await shop.ask('Hello')
    const { plan_id, draft } = (await shop.dialog.view()).pending
    expect([draft, (await shop.dialog.attempt('operator.approve', { plan_id })).status]).toEqual([null, 422])
    await shop.dialog.send('operator.approve', { plan_id, text: 'Good morning' })
    await service.settle()
    expect(shop.received()).toEqual(['Good morning'])
  })

  test("the model's payment waits for approval, and with nothing to make its link a person is called", async () => {
    const shop = await openShop(service)
    shop.model.next(
      JSON.stringify({ reply: 'A link follows.', payment: { amount: 45, currency: 'eur', description: 'Screen' } }),
    )
    await shop.ask('Book it')
    const { plan_id, held_actions } = (await shop.dialog.view()).pending
    expect(held_actions).toMatchObject([
      { action_type: 'request_payment', action_config: { amount: '45', currency: 'EUR' } },
    ])
    await shop.dialog.send('operator.approve', { plan_id })
    await service.settle()
    expect(await shop.needs()).toEqual([expect.stringContaining('no payment provider is connected')])
  })

  test('templates and notifications of the client follow the reply, and a missing template calls a person', async () => {
    const shop = await openShop(service, { templates: { map: 'We are by the station.' } })
    const template = (template_id) => ({ action_type: 'send_template', action_config: { template_id } })
    await shop.plan([template('map'), { action_type: 'notify_client', action_config: { text: 'Ready at 5.' } }])
    await service.settle()
    expect(shop.received()).toEqual([REPLY, 'We are by the station.', 'Ready at 5.'])
    await shop.plan([template('constructor')])
    await service.settle()
    expect(await shop.needs()).toEqual([expect.stringContaining('the setting templates has no "constructor"')])
  })

  test('a model that takes longer than a lease keeps its lane', async () => {
    const shop = await openShop(service)
    const { dispatcher } = service.runtime
    let answer
    shop.model.next(() => new Promise((resolve) => (answer = resolve)))
    await shop.hear('Hello')
    await dispatcher.round()
    await until('the model to be asked', () => answer)
    for (let round = 0; round < 5; round++) {
      service.clock.nowMs += 10_000
      expect(await dispatcher.round()).toBe(false)
    }
    answer({ reply: 'At last.' })
    await until('the reply', () => shop.received().length > 0)
    await until('its record', async () => (await dispatcher.round()) || (await shop.deliveries()).length === 0)
    expect([shop.received(), shop.model.calls.length]).toEqual([['At last.'], 1])
  })

  test("erasing a dialog takes its connections' notes, and retention takes the rest", async () => {
    const shop = await openShop(service)
    const noted = async () =>
      (
        await query(
          service.runtime.store.db,
          sql`select distinct dialog_id from planner.connection_notes where tenant_id = ${shop.dialog.tenant} and dialog_id is not null order by 1`,
        )
      ).map((row) => row.dialog_id)
    await shop.ask('Hello')
    await shop.ask('Hello', 5)
    expect(await noted()).toEqual(['tg:5', shop.dialog.id])
    expect((await service.call('DELETE', shop.dialog.path)).status).toBe(204)
    await service.runtime.prune()
    expect(await noted()).toEqual(['tg:5'])
    await service.pass(91 * 86_400)
    await service.runtime.prune()
    expect(await noted()).toEqual([])
  })

  test('an attachment that a browser would run is only a download', async () => {
    const shop = await openShop(service)
    const typeOf = async (path) => {
      const { file_id } = shop.bot.addFile(path, '<script>1</script>')
      const { status, headers } = await service.call('GET', `${shop.dialog.tenantPath}/connections/tg/media/${file_id}`)
      return [status, headers.get('content-type'), headers.get('content-disposition')]
    }
    expect(await typeOf('photos/1.jpg')).toEqual([200, 'image/jpeg', 'inline'])
    expect(await typeOf('documents/1.html')).toEqual([200, 'application/octet-stream', 'attachment'])
  })

  describe('with a team of agents', () => {
    async function openTeam(settings) {
      const shop = await openShop(service)
      await approveTeam(service.call, shop.dialog, documentOf({ pattern: 'Organic', agents: ['Desk', 'Repairs'] }))
      await shop.dialog.configure({ action_plan: 'team', ...settings })
      return { ...shop, agent: async () => (await shop.dialog.view()).agent?.agent_name }
    }

    test('a handoff follows its reply, the next agent speaks, and done ends the team', async () => {
      const shop = await openTeam()
      shop.model.next({ reply: 'Over to repairs.', handoff_to: 'Repairs' }, { reply: 'Repairs here.' })
      await shop.ask('My screen is broken')
      expect([shop.received(), await shop.agent()]).toEqual([['Over to repairs.', 'Repairs here.'], 'Repairs'])
      shop.model.next({ reply: 'Goodbye.', done: true })
      await shop.ask('Thanks')
      expect([shop.received().at(-1), await shop.agent()]).toEqual(['Goodbye.', undefined])
    })

    test('agents that pass a client on and never speak end with a person', async () => {
      const shop = await openTeam()
      shop.model.write = ({ response_format: { json_schema } }) => {
        const allowed = json_schema.schema.properties.handoff_to.anyOf[0].enum
        return { reply: null, handoff_to: allowed.find((name) => name !== 'operator') }
      }
      await shop.ask('Hello?')
      expect([shop.received(), await shop.needs()]).toEqual([[], [expect.stringMatching(/^answer.*10/)]])
    })

    test('agents that pass a client on while speaking stop after ten handoffs', async () => {
      const shop = await openTeam()
      shop.model.write = ({ response_format: { json_schema } }) => ({
        reply: `Reply ${shop.model.calls.length}`,
        handoff_to: json_schema.schema.properties.handoff_to.anyOf[0].enum[0],
      })
      await shop.ask('Hello?')
      expect([shop.received().length, await shop.needs()]).toEqual([11, [expect.stringMatching(/^answer.*10/)]])
    })

    test('done with no reply has the next agent speak, or calls a person after the last', async () => {
      const shop = await openShop(service)
      const modules = ['Desk', 'Repairs'].map((name) => ({ pattern: 'Pipeline', agents: [name] }))
      await approveTeam(service.call, shop.dialog, documentOf(...modules))
      await shop.dialog.configure({ action_plan: 'team' })
      const done = '{"reply": null, "done": true}'
      shop.model.next(done, { reply: 'Repairs here.' }, done)
      await shop.ask('My screen is broken')
      expect([shop.received(), await shop.needs()]).toEqual([['Repairs here.'], []])
      await shop.ask('How much?')
      expect(await shop.needs()).toEqual([expect.stringMatching(/^answer.*last agent was done/)])
    })

    test('a handoff to an agent that cannot take the turn ends with a person', async () => {
      const shop = await openTeam()
      shop.model.write = () => '{"reply": "Over to sales.", "handoff_to": "Sales"}'
      await shop.ask('Hello?')
      for (const seconds of [1, 2]) await shop.after(seconds)
      expect([shop.received(), await shop.needs()]).toEqual([[], [expect.stringMatching(/^answer.*may not/)]])
    })

    test.each([
      ['with no reply calls a person', null, ['answer']],
      ['after a reply is dropped', 'Over to repairs.', []],
    ])('a handoff that comes too late %s', async (_name, reply, needs) => {
      const shop = await openTeam()
      const passTurn = async () => {
        const [{ plan }] = await shop.dialog.history()
        await shop.dialog.send('agent.done', { plan_id: plan.plan_id })
      }
      whileWriting(shop, passTurn, { reply, handoff_to: 'Repairs' })
      await shop.ask('My screen is broken')
      expect((await shop.dialog.view()).needs.map(({ kind }) => kind)).toEqual(needs)
    })

    test('a second quick message is answered, though the first has passed the turn on', async () => {
      const shop = await openTeam()
      const handoff = '{"reply": "Over to repairs.", "handoff_to": "Repairs"}'
      shop.model.next(handoff, handoff, { reply: 'Repairs here.' })
      await shop.hear('My screen')
      await shop.ask('is broken')
      expect([shop.received().at(-1), await shop.agent(), await shop.needs()]).toEqual(['Repairs here.', 'Repairs', []])
    })

    test.each([
      ['operator.approve', 'Repairs'],
      ['operator.reject', 'Desk'],
    ])("a draft's handoff waits for %s, and the turn is then with %s", async (decision, agent) => {
      const shop = await openTeam({ operator_mode: 'semi_auto' })
      const decide = async (type) => {
        await shop.dialog.send(type, { plan_id: (await shop.dialog.view()).pending.plan_id })
        await service.settle()
      }
      shop.model.next({ reply: 'Over to repairs.', handoff_to: 'Repairs' })
      await shop.ask('My screen is broken')
      expect(await shop.agent()).toBe('Desk')
      await decide(decision)
      await shop.ask('Hello?')
      await decide('operator.approve')
      expect(await shop.agent()).toBe(agent)
    })
  })
})
