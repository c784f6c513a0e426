// A shop on Chatwoot, in a tenant of its own, for the tests of whole stories.
import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { dialogOn, ok, openTestService, QUICKEST } from '../support/service.js'
import { startChatwoot } from './stand-ins/chatwoot.js'
import { startModel } from './stand-ins/model.js'

export const REPLY = 'We fix phones.'
export const reversed = (events) => events.toReversed()
export const twice = (events) => [...events, ...events]
export const lost = () => []

/** Call it once in a file. It gives the function that opens a shop. */
export function shopsOnChatwoot() {
  let service
  beforeAll(async () => {
    service = await openTestService(QUICKEST, { publicUrl: 'https://planner.example' })
  })
  afterAll(() => service.close())

  return async ({ settings = {}, hasModel = true } = {}) => {
    const tenant = randomUUID()
    const path = `/v1/tenants/${tenant}/connections/desk`
    const chatwoot = await startChatwoot({ now: () => service.clock.nowMs })
    const model = await startModel(() => ({ reply: REPLY }))
    onTestFinished(async () => {
      await service.call('DELETE', path)
      chatwoot.close()
      model.close()
    })
    async function save(name, config) {
      const saved = await service.call('PUT', `/v1/tenants/${tenant}/connections/${name}`, config)
      expect(saved.status, saved.text).toBeLessThan(300)
      return saved.body
    }
    await ok(service.call('PUT', `/v1/tenants/${tenant}/settings`, { operator_mode: 'auto', ...settings }))
    if (hasModel) await save('model', model.config)
    const { hook_path: hookPath } = await save('desk', chatwoot.config)
    chatwoot.postHook = (body, headers) => service.call('POST', hookPath, body, headers)

    /** Until both sides are quiet. `arrange` is for the webhooks that wait now. */
    async function settle(arrange) {
      await chatwoot.deliver(arrange)
      for (await service.settle(); chatwoot.queue.length > 0; await service.settle()) await chatwoot.deliver()
    }

    function conversation(options) {
      const chat = chatwoot.conversation(options)
      const dialog = dialogOn(service.call, { tenant, id: `desk:${chat.id}` })
      return {
        ...chat,
        dialog,
        exists: async () => (await service.call('GET', dialog.path)).status === 200,
        /** The history, less the steps of sending. */
        events: async () =>
          (await dialog.history()).map(({ type }) => type).filter((type) => !/^(reply|draft)\./.test(type)),
        async asks(text = 'Do you fix phones?', fields = {}) {
          chat.clientWrites(text, fields)
          await settle()
        },
      }
    }

    return {
      service,
      chatwoot,
      model,
      save,
      settle,
      conversation,
      status: async () => (await ok(service.call('GET', path))).status,
      test: () => ok(service.call('POST', `${path}/test`)),
      async pass(seconds) {
        await service.pass(seconds)
        await settle()
      },
    }
  }
}
