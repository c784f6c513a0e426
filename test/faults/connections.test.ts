// Two instances, and SIGKILL before and after each step of a poll, a send and a payment.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import postgres from 'postgres'
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest'
import { startModel } from '../connections/stand-ins/model.js'
import { startStripe } from '../connections/stand-ins/stripe.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { createDatabase } from '../support/postgres.js'
import { startInstance, until } from '../support/process.js'
import { QUICK_START } from '../support/quick-start.js'
import { dialogOn, ok, SECRET_KEY, scratchFolder } from '../support/service.js'

const REPLY = 'We fix phones.'
const TENANT = '/v1/tenants/shop'

/** What each step writes, and then whether the client gets the message if it is killed before and after that. */
const REPLY_STEPS = [
  ["storing the client's message", 'Is it dead', 'sent', 'sent'],
  ["storing the poll's offset", 'tg.{0,8}offset.*\\d{6}', 'sent', 'sent'],
  ['confirming the update', '/getUpdates', 'sent', 'sent'],
  ['asking the model', '/chat/completions', 'sent', 'sent'],
  ['reply.ready', 'reply\\.ready', 'sent', 'sent'],
  ['noting that the send begins', ':send:0.*"id":null', 'sent', 'unknown, not sent'],
  ['the send', '/sendMessage', 'unknown, not sent', 'unknown, sent'],
  ["noting the send's id", ':send:0.*"id":"', 'unknown, sent', 'sent'],
  ['reply.sent', 'reply\\.sent', 'sent', 'sent'],
]
const PAYMENT_STEPS = [
  ['making the payment', 'POST /v1/checkout/sessions '],
  ['noting the payment', ':payment.*cs_test'],
  ['payment.requested', 'payment\\.requested'],
  ['payment.confirmed', 'payment\\.confirmed'],
]

describe.runIf(inject('postgresUrl'))('SIGKILL', () => {
  const folder = scratchFolder()
  const killSwitch = join(folder.path, 'step')
  let [env, db, instances, bot, model, stripe] = []
  let nextClient = 1
  const call = (...args) => instances.find(({ hasEnded }) => !hasEnded).call(...args)

  beforeAll(async () => {
    const DATABASE_URL = await createDatabase(inject('postgresUrl'))
    const NODE_OPTIONS = `--import ${new URL('kill-switch.mjs', import.meta.url)}`
    env = { DATABASE_URL, SECRET_KEY, KILL_SWITCH: killSwitch, NODE_OPTIONS }
    db = postgres(DATABASE_URL, { max: 1 })
    ;[bot, model, stripe, ...instances] = await Promise.all([
      startTelegram(),
      startModel(),
      startStripe(),
      startInstance(env, QUICK_START),
      startInstance(env, QUICK_START),
    ])
    bot.holdsPolls = true
    for (const [name, { config }] of Object.entries({ tg: bot, writer: model, pay: stripe }))
      await ok(call('PUT', `${TENANT}/connections/${name}`, config))
    await until('the first poll', () => bot.callsOf('getUpdates').length > 0)
  })
  afterAll(async () => {
    await Promise.all(instances.map((instance) => instance.stop('SIGKILL')))
    for (const standIn of [bot, model, stripe]) standIn.close()
    await db.end()
    folder.remove()
  })

  /** The victim is replaced. Its leases are ended early, unless `waitsOutLeases`. */
  async function killAt(text, when, act, { waitsOutLeases = false } = {}) {
    writeFileSync(killSwitch, JSON.stringify({ text, when }))
    await act()
    const victim = await until(
      'an instance to reach the step',
      () => instances.find(({ hasEnded }) => hasEnded),
      20_000,
    )
    expect((await victim.ended).signal).toBe('SIGKILL')
    if (!waitsOutLeases)
      await db`update planner.connection_tasks set due_at = now(), lease = null where lease is not null`
    const leased = waitsOutLeases ? [] : await db`select lease from planner.outbox_lanes where lease is not null`
    instances[instances.indexOf(victim)] = await startInstance(env, QUICK_START)
    // One of these may have been the survivor's, in the middle of a send. It has been given back by now.
    for (const { lease } of leased)
      await db`update planner.outbox_lanes set due_at = now(), lease = null where lease = ${lease}`
  }

  function newClient() {
    const id = nextClient++
    const dialog = dialogOn(call, { tenant: 'shop', id: `tg:${id}` })
    const spoken = async () => (await call('GET', `${dialog.path}/transcript`)).body.items ?? []
    const isDone = async (items) =>
      (await spoken()).length >= items &&
      (await dialog.read('/deliveries')).items.length === 0 &&
      bot.unconfirmed().length === 0
    return { id, dialog, spoken, settled: (items) => until('all to be dealt with', () => isDone(items), 40_000) }
  }

  test.each(
    REPLY_STEPS.flatMap(([step, text, before, after]) => [
      ['before', step, before, text],
      ['after', step, after, text],
    ]),
  )('%s %s: the message is kept once, and its reply is %s', async (when, _step, outcome, text) => {
    const { id, dialog, spoken, settled } = newClient()
    await killAt(text, when, () => bot.write(id, 'Is it dead?'))
    await settled(2)
    const isKnown = outcome === 'sent'
    expect(await spoken()).toMatchObject([{ text: 'Is it dead?' }, { status: isKnown ? 'sent' : 'unconfirmed' }])
    expect(bot.textsTo(id)).toEqual(outcome === 'unknown, not sent' ? [] : [REPLY])
    expect((await dialog.view()).needs.map(({ kind }) => kind)).toEqual(isKnown ? [] : ['notice'])
  })

  test.each(PAYMENT_STEPS.flatMap(([step, text]) => ['before', 'after'].map((when) => [when, step, text])))(
    '%s %s: one payment, one link and one thanks',
    async (when, step, text) => {
      const { id, dialog, settled } = newClient()
      const sessions = () => stripe.sessions.filter(({ metadata }) => metadata.dialog_id === dialog.id)
      const request = () =>
        dialog.send('operator.request_payment', { amount: '45', currency: 'EUR', description: 'Screen' })
      bot.write(id, 'Book it')
      await settled(2)
      await (step === 'payment.confirmed' ? request() : killAt(text, when, request))
      await settled(3)
      const link = sessions()[0].url
      const [body, headers] = stripe.hookOf(stripe.pay(sessions()[0]), Date.now())
      const confirm = () => fetch(`${instances[0].url}/hooks/shop/pay`, { method: 'POST', body, headers })
      if (step === 'payment.confirmed') await killAt(text, when, () => expect(confirm()).rejects.toThrow())
      expect((await confirm()).status).toBe(200)
      await settled(4)
      expect([sessions().length, bot.textsTo(id)]).toEqual([1, [REPLY, link, REPLY]])
    },
  )

  test("the other instance takes a dead one's poll over by itself, and alone", async () => {
    const { id, settled } = newClient()
    await killAt('Anyone there', 'before', () => bot.write(id, 'Anyone there?'), { waitsOutLeases: true })
    await settled(2)
    expect(bot.textsTo(id)).toEqual([REPLY])
    expect((await ok(call('GET', `${TENANT}/connections/tg`))).status.ok).toBe(true)
  })
})
