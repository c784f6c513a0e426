import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { SENT } from '../../src/delivery/destination.js'
import { createApp } from '../../src/http/app.js'
import { Runtime } from '../../src/service/runtime.js'
import { callerOf, dialogOn, noConnections, openTestService, QUICKEST } from '../support/service.js'

let service
beforeAll(async () => {
  service = await openTestService(QUICKEST)
})
afterAll(() => service.close())

function deliveringTo(executorOf) {
  const { store, log, now } = service.runtime
  const runtime = new Runtime({ store, log, now, retentionDays: 90, executorOf, connections: noConnections() })
  onTestFinished(() => runtime.stop())
  const call = callerOf(createApp(runtime).request)
  return { dispatcher: runtime.dispatcher, newDialog: () => dialogOn(call) }
}

test("each plan goes to its tenant's destination, as it stands at the attempt", async () => {
  const seen = {}
  const { dispatcher, newDialog } = deliveringTo(({ tenantId }, { settings }) => ({
    async deliver({ key, plan }) {
      seen[tenantId] = [key.dialogId, settings.operator_mode, plan.should_respond]
      return SENT
    },
  }))
  const [first, second] = [newDialog(), newDialog()]
  await Promise.all([first.say(), second.say()])
  await second.configure({ operator_mode: 'manual' })
  await dispatcher.drain()
  expect(seen).toEqual({ [first.tenant]: [first.id, 'auto', true], [second.tenant]: [second.id, 'manual', false] })
})

test('a retry that has ended makes room for another, however many there have been', async () => {
  const failures = 70
  let attempts = 0
  const deliver = async () => (++attempts > failures ? SENT : { status: 'failed', error: 'down' })
  const { dispatcher, newDialog } = deliveringTo(() => ({ deliver }))
  const dialog = newDialog()
  await dialog.say()
  for (let round = 0; round <= failures; round++) {
    await dispatcher.drain()
    service.clock.nowMs += 300_000
  }
  expect(attempts).toBe(failures + 1)
  expect((await dialog.read('/deliveries')).items).toEqual([])
})

test('a destination that throws is tried again, and what it threw is not shown', async () => {
  const deliver = vi.fn().mockRejectedValueOnce(new Error('token 123')).mockResolvedValue(SENT)
  const { dispatcher, newDialog } = deliveringTo(() => ({ deliver }))
  const dialog = newDialog()
  await dialog.say()
  await dispatcher.drain()
  expect((await dialog.read('/deliveries')).items).toMatchObject([
    { attempts: 1, last_error: 'the planner could not prepare or record it' },
  ])
  service.clock.nowMs += 500
  await dispatcher.drain()
  expect((await dialog.read('/deliveries')).items).toEqual([])
})
