// A shop with a pipeline, an executor and a payment provider, on the real service.
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { ok, openTestService, QUICKEST, SECRET, startExecutor } from '../support/service.js'

/** Call it at the top of a file. It answers with the function that opens a shop, in a tenant of its own. */
export function usePaymentShops() {
  let service
  let executor
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(QUICKEST, { executorUrl: executor.url, executorSecret: SECRET })
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  return async function openShop(provider, { settings, config, message, ids } = {}) {
    const dialog = await service.dialog(settings, ids)
    const path = `${dialog.tenantPath}/connections/pay`
    const save = (fields) => service.call('PUT', path, { ...provider.config, ...config, ...fields })
    const saved = await save()
    expect(saved.status, saved.text).toBeLessThan(300)
    onTestFinished(async () => {
      await service.call('DELETE', path)
      provider.close()
    })
    await dialog.say(message)
    await service.settle()
    const plans = () =>
      executor.attemptsFor(dialog).flatMap(({ body }) => (body.tenant_id === dialog.tenant ? body.plan : []))
    const post = (body, headers) => service.call('POST', saved.body.hook_path, body, headers)
    const shop = {
      service,
      dialog,
      save,
      post,
      plans,
      hook: (event) => post(...provider.hookOf(event, service.clock.nowMs)),
      /** Posts the provider's events, and carries out what they cause. */
      async hear(...events) {
        for (const event of events) await ok(shop.hook(event))
        await service.settle()
      },
      async ask(request) {
        await dialog.send('operator.request_payment', { description: 'Screen repair', ...request })
        await service.settle()
      },
      async wait(seconds) {
        await service.pass(seconds)
        await service.settle()
      },
      test: () => ok(service.call('POST', `${path}/test`)),
      status: async () => (await ok(service.call('GET', path))).status,
      /** The inputs of one type in the dialog's history. */
      inputs: async (type) => (await dialog.history()).filter((entry) => entry.type === type).map(({ input }) => input),
      links: () => plans().flatMap(({ approved_text }) => approved_text?.match(/https:\S+/g) ?? []),
      thanks: () => plans().filter((plan) => plan.should_respond && plan.response_goal?.type === 'confirm'),
      needs: async () => (await dialog.view()).needs,
    }
    return shop
  }
}
