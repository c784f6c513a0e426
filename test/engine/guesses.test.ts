// An instance plans on the row that it last wrote. Each case here makes that guess wrong.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { DATABASES, dialogOn, ok, openTestService, startExecutor } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let service
  let executor
  let observed
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
    observed = vi.spyOn(service.runtime.metrics, 'observeStep')
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  async function tripsOf(act) {
    observed.mockClear()
    await act()
    return observed.mock.calls.map(([step]) => step).filter((step) => step === 'read' || step === 'commit')
  }

  test('a message to a recent dialog takes one statement, with or without settings', async () => {
    for (const settings of [undefined, { operator_mode: 'semi_auto' }]) {
      const dialog = await service.dialog(settings)
      expect(await tripsOf(dialog.say)).toEqual(['read', 'commit'])
      expect(await tripsOf(dialog.say)).toEqual(['commit'])
      expect((await dialog.view()).version).toBe(2)
    }
  })

  test('new settings hold at once', async () => {
    const dialog = await service.dialog()
    for (const mode of ['auto', 'manual', 'semi_auto']) {
      await dialog.configure({ operator_mode: mode })
      expect((await dialog.say()).operator_mode).toBe(mode)
    }
  })

  test.each([
    ['message id', { message_id: 'm' }, {}],
    ['Idempotency-Key', { trace_id: undefined }, { 'idempotency-key': 'k' }],
  ])('a repeat of a %s gets the first plan', async (_name, fields, headers) => {
    const dialog = await service.dialog()
    const first = await ok(dialog.post(fields, headers))
    await dialog.say()
    expect(await ok(dialog.post(fields, headers))).toMatchObject({ plan: first.plan, planner: { status: 'duplicate' } })
    expect(await dialog.history()).toHaveLength(2)
  })

  test('an erased dialog starts afresh', async () => {
    const dialog = await service.dialog()
    await dialog.say({ client_name: 'Erased' })
    await service.call('DELETE', dialog.path)
    expect((await ok(dialog.post())).planner.dialog).toMatchObject({ version: 1, client: { name: null } })
  })

  test('a delivery that has begun to fail shows in the answer', async () => {
    const dialog = await service.dialog()
    await dialog.say()
    executor.respond = (_attempt, response) => response.writeHead(503).end()
    await service.deliver()
    await service.pass(61)
    for (const _ of [1, 2]) expect((await ok(dialog.post())).planner.dialog.needs).toMatchObject([{ kind: 'delivery' }])
  })

  if (database !== 'PostgreSQL') return

  describe('beside another instance', () => {
    let other
    beforeAll(async () => {
      other = await openTestService(database, { databaseUrl: service.options.databaseUrl }, service.clock)
    })
    afterAll(() => other.close())

    test('a takeover there silences the bot here', async () => {
      const dialog = await service.dialog()
      await dialog.say()
      await dialogOn(other.call, dialog).send('operator.takeover', { operator_id: 'operator' })
      expect((await dialog.say()).should_respond).toBe(false)
    })

    test('a dialog that was erased and made again there, up to the same version, is read afresh', async () => {
      const dialog = await service.dialog()
      await dialog.say({ client_name: 'Erased' })
      await other.call('DELETE', dialog.path)
      await dialogOn(other.call, dialog).say({ client_name: 'New' })
      expect((await ok(dialog.post())).planner.dialog).toMatchObject({ version: 2, client: { name: 'New' } })
    })

    test('guessing stops while the two take turns, and comes back when they no longer do', async () => {
      const dialog = await service.dialog()
      for (let turn = 0; turn < 30; turn++) for (const { call } of [service, other]) await dialogOn(call, dialog).say()
      expect(await tripsOf(dialog.say)).toEqual(['read', 'commit'])
      for (let turn = 0; turn < 60; turn++) await dialog.say()
      expect(await tripsOf(dialog.say)).toEqual(['commit'])
    })
  })
})
