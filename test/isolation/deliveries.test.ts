// No tenant or dialog takes more than its share of deliveries and timers.
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { SENT } from '../../src/delivery/destination.js'
import { limitsWith } from '../../src/delivery/limits.js'
import { createApp } from '../../src/http/app.js'
import { Runtime } from '../../src/service/runtime.js'
import { callerOf, DATABASES, dialogOn, inWaves, noConnections, openTestService } from '../support/service.js'
import { loseAnswerOf } from './lost-answer.js'

const until = (check) => vi.waitFor(check, { timeout: 20_000 })

test('however many shares hang, each settles where the next still has room', () => {
  let underWay = 0
  for (let shares = 0; shares < 20; shares++) underWay += limitsWith(underWay).healthy
  expect(limitsWith(0)).toEqual({ healthy: 256, failing: 64, most: 1024 })
  expect(underWay).toBeLessThan(2048)
  expect(limitsWith(5000)).toEqual({ healthy: 4, failing: 1, most: 0 })
})

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  function deliveringTo(deliver) {
    const { store, log, now } = service.runtime
    const executorOf = () => ({ deliver })
    const runtime = new Runtime({ store, log, now, retentionDays: 90, executorOf, connections: noConnections() })
    onTestFinished(async () => {
      await runtime.dispatcher.drain()
      await runtime.stop()
    })
    const call = callerOf(createApp(runtime).request)
    return { dispatcher: runtime.dispatcher, newDialog: () => dialogOn(call) }
  }

  test('an executor that hangs for one tenant goes on getting the plans of another', async () => {
    const counts = {}
    let end
    const hanging = new Promise((resolve) => (end = () => resolve(SENT)))
    const { dispatcher, newDialog } = deliveringTo(({ key }) => {
      counts[key.tenantId] = (counts[key.tenantId] ?? 0) + 1
      return hanging
    })
    const [noisy, quiet] = [newDialog(), newDialog()]
    await inWaves(270, (dialog_id) => noisy.say({ dialog_id }))
    await dispatcher.round()
    await quiet.say()
    await dispatcher.round()
    expect(await dispatcher.round()).toBe(false)
    await until(() => expect(counts).toEqual({ [noisy.tenant]: 256, [quiet.tenant]: 1 }))
    end()
    await until(async () => expect(await dispatcher.drain().then(() => counts[noisy.tenant])).toBe(270))
  })

  test('one round drains a backlog in order, and each attempt sees the dialog as it then is', async () => {
    const seen = []
    const { dispatcher, newDialog } = deliveringTo(async ({ plan }) => {
      seen.push([plan.plan_id, plan.should_respond, (await dialog.read('/deliveries')).items.length])
      if (seen.length === 3) await dialog.configure({ operator_mode: 'manual' })
      return SENT
    })
    const dialog = newDialog()
    const ids = []
    for (let n = 0; n < 5; n++) ids.push((await dialog.say()).plan_id)
    await dispatcher.round()
    await until(() => expect(seen).toHaveLength(5))
    expect(seen).toEqual(ids.map((id, n) => [id, n < 3, 5 - n]))
  })

  test('a backlog gives its lane back when its turn is over', async () => {
    const deliver = vi.fn(async () => {
      service.clock.nowMs += 600
      return SENT
    })
    const { dispatcher, newDialog } = deliveringTo(deliver)
    const dialog = newDialog()
    await inWaves(5, () => dialog.say())
    const rounds = vi.spyOn(dispatcher, 'round')
    await dispatcher.drain()
    expect(deliver).toHaveBeenCalledTimes(5)
    expect(rounds.mock.settledResults.map(({ value }) => value)).toEqual([true, true, true, false])
  })

  test("a backlog loses and repeats nothing when a record's answer is lost", async () => {
    const ids = []
    const { dispatcher, newDialog } = deliveringTo(async ({ plan }) => {
      ids.push(plan.plan_id)
      return SENT
    })
    const dialog = newDialog()
    const plans = []
    for (let n = 0; n < 3; n++) plans.push((await dialog.say()).plan_id)
    const lost = loseAnswerOf(service.runtime.store.db, /settle_lanes/)
    await dispatcher.drain()
    expect(lost).toEqual(['settle_lanes'])
    expect(ids).toEqual(plans)
    expect((await dialog.read('/deliveries')).items).toEqual([])
  })

  test("a timer that has just come due does not wait for another tenant's flood", async () => {
    const settings = { operator_mode: 'semi_auto', approval: { timeout_seconds: 60 } }
    const [noisy, quiet] = [await service.dialog(settings), await service.dialog(settings)]
    await inWaves(100, (dialog_id) => noisy.say({ dialog_id }))
    service.clock.nowMs += 1000
    await quiet.say()
    service.clock.nowMs += 60_000
    expect(await service.runtime.fireTimers()).toBe(true)
    expect((await quiet.history()).map(({ type }) => type)).toContainEqual(expect.stringMatching(/^timer\./))
  })
})
