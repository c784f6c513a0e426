import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { parseMessage } from '../../src/contract/message.js'
import { Runner } from '../../src/engine/runner/runner.js'
import { DATABASES, openTestService } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  function newRunner(overrides) {
    const { store, cache, metrics, shares, now } = service.runtime
    return new Runner({ db: store.db, cache, metrics, shares, now, hasExecutor: false, onCommit() {}, ...overrides }, 1)
  }

  function say(runner, dialog, text, fields) {
    const message = dialog.message({ text, ...fields })
    const input = { kind: 'message', message: parseMessage(message), json: JSON.stringify(message) }
    return runner.submit({ key: { tenantId: dialog.tenant, dialogId: dialog.id }, input })
  }

  const textsOf = async (dialog) => (await dialog.history()).map(({ input }) => input.text)

  test('inputs that lost to another instance run again in order, before those that came meanwhile', async () => {
    const dialog = await service.dialog()
    const { cache } = service.runtime
    let meanwhile
    // The runner asks for the tenant between its read and its commit.
    async function tenant(...args) {
      if (!meanwhile) {
        meanwhile = [say(runner, dialog, 'third'), say(runner, dialog, 'fourth')]
        await dialog.say({ text: 'elsewhere' })
      }
      return cache.tenant(...args)
    }
    const runner = newRunner({
      cache: { tenant, holds: () => false, teamToStart: (...args) => cache.teamToStart(...args) },
    })
    await Promise.all([say(runner, dialog, 'first'), say(runner, dialog, 'second')])
    await Promise.all(meanwhile)
    expect(await textsOf(dialog)).toEqual(['elsewhere', 'first', 'second', 'third', 'fourth'])
  })

  test('a flooded dialog keeps its order, and waits behind the others after each batch', async () => {
    const flooded = await service.dialog()
    const quiet = await service.dialog(undefined, { tenant: flooded.tenant })
    const commits = []
    const runner = newRunner({ onCommit: ({ dialogId }, entries) => commits.push([dialogId, entries.length]) })
    const texts = Array.from({ length: 260 }, (_, n) => `message ${n}`)
    await Promise.all([...texts.map((text) => say(runner, flooded, text)), say(runner, quiet, 'Hello')])
    expect(commits).toEqual([
      [flooded.id, 128],
      [quiet.id, 1],
      [flooded.id, 127],
      [flooded.id, 5],
    ])
    expect(await textsOf(flooded)).toEqual(texts)
  })

  test("a tenant's message is in the first batch, however many of another's came before it", async () => {
    const [busy, quiet] = [await service.dialog(), await service.dialog()]
    const tenants = []
    const runner = newRunner({ onCommit: ({ tenantId }) => tenants.push(tenantId) })
    const crowd = Array.from({ length: 300 }, (_, n) => say(runner, { ...busy, id: `dialog ${n}` }, 'Hello'))
    await Promise.all([...crowd, say(runner, quiet, 'Hello')])
    expect(tenants.indexOf(quiet.tenant)).toBe(64)
    expect(tenants).toHaveLength(301)
  })

  test('a batch ends early when settings make its plans large, and the rest follow in order', async () => {
    const large = { action_type: 'call_http', action_config: { body: 'x'.repeat(160_000) } }
    const dialog = await service.dialog({ stages: { quote: { on_enter_actions: [large] } } })
    const sizes = []
    const runner = newRunner({ onCommit: (_key, entries) => sizes.push(entries.length) })
    const funnel = { current_stage: 'quote', changed: true }
    await Promise.all(Array.from({ length: 10 }, (_, n) => say(runner, dialog, `${n}`, { funnel })))
    expect(sizes).toEqual([7, 3])
    expect((await dialog.view()).last_message.text).toBe('9')
  })

  test('a dialog that fills a batch by itself waits behind those that it crowded out', async () => {
    const [large, other] = [await service.dialog({ operator_mode: 'semi_auto' }), await service.dialog()]
    await large.say({ funnel: { actions: [{ type: 'send_file', data: 'x'.repeat(600_000) }] } })
    const commits = []
    const runner = newRunner({ onCommit: ({ dialogId }) => commits.push(dialogId) })
    await Promise.all([
      ...Array.from({ length: 30 }, (_, n) => say(runner, large, `${n}`)),
      say(runner, other, 'Hello'),
    ])
    expect(commits).toEqual([large.id, other.id, large.id, large.id])
  })

  test('a batch reads no more than its bound of earlier plans', async () => {
    const dialog = await service.dialog()
    const actions = [{ type: 'call_http', body: 'x'.repeat(250_000) }]
    const plan = await dialog.say({ message_id: 'm', funnel: { actions } })
    const { metrics } = service.runtime
    const steps = []
    const runner = newRunner({ metrics: { ...metrics, observeStep: (step) => steps.push(step) } })
    const repeats = await Promise.all(
      Array.from({ length: 9 }, () => say(runner, dialog, 'Hello', { message_id: 'm' })),
    )
    expect(repeats.map((repeat) => repeat.plan.plan_id)).toEqual(Array(9).fill(plan.plan_id))
    expect(steps).toEqual(['read', 'read'])
  })
})
