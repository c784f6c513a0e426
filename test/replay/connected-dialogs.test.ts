// What connections add to a dialog is in no input, so a replay needs the wiring and each entry's record.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { writeRecord } from '../../src/dialogs/record.js'
import { DialogReplay } from '../../src/engine/replay/dialog-replay.js'
import { usePaymentShops } from '../connections/payment-shop.js'
import { startStripe } from '../connections/stand-ins/stripe.js'
import { play } from '../dialogs/promises/play.js'
import { connectionMove, randomSettings, randomStory, randomWiring } from '../support/random-dialogs.js'
import { ok } from '../support/service.js'

const openShop = usePaymentShops()

const REASONS = ['no_writer', 'payment_needs_approval', 'payment_link', 'payment_cancelled', 'reply_unconfirmed']

test('a replay under the same settings and wiring changes and skips nothing', async () => {
  const reached = new Set()
  const story = randomStory({ minLength: 15, maxLength: 45 }, connectionMove, [14, connectionMove])
  await fc.assert(
    fc.asyncProperty(randomSettings, randomWiring, story, async (random, wiring, moves) => {
      const { settings, history, nowMs } = play(random, false, moves, () => {}, wiring)
      const report = { inputs: 0, changed: 0, skipped: 0, changes: [] }
      const replay = new DialogReplay('chat', { settings, report, teamFor: () => null }, wiring)
      for (const entry of history) {
        await replay.feed({ ...entry, record: writeRecord(entry.record) })
        reached.add(entry.plan?.reason_code)
      }
      replay.runTimersUntil(nowMs)
      expect(report).toMatchObject({ changes: [], skipped: 0 })
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 100) },
  )
  expect(REASONS.filter((reason) => !reached.has(reason))).toEqual([])
})

test("the service replays a request, its link and its expiry with the tenant's connections", async () => {
  const stripe = await startStripe()
  const { service, dialog, ask, hear } = await openShop(stripe)
  await ask({ amount: 45, currency: 'EUR' })
  await hear(stripe.expire(stripe.sessions[0]))
  const reasons = (await dialog.history()).map(({ plan }) => plan.reason_code)
  expect(reasons.slice(1)).toEqual(['operator_requested_payment', 'payment_link', 'payment_cancelled'])
  const report = await ok(service.call('POST', `${dialog.tenantPath}/replay`, { settings: {} }))
  expect(report).toMatchObject({ inputs: 4, changes: [], skipped: 0 })
})
