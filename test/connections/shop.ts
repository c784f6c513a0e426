// A tenant with a Telegram bot and a model, both stand-ins, on a service whose background work the test runs.
import { onTestFinished } from 'vitest'
import { ok } from '../support/service.js'
import { startModel } from './stand-ins/model.js'
import { startTelegram } from './stand-ins/telegram.js'

export const CLIENT = 7_000_000_001

export async function started(starting) {
  const standIn = await starting
  onTestFinished(() => void standIn.close())
  return standIn
}

/** Connections are deleted when the test ends, so that the next test's polls do not meet them. */
export function connector(service, tenantPath) {
  return (name, config) => {
    const path = `${tenantPath}/connections/${name}`
    onTestFinished(async () => void (await service.call('DELETE', path)))
    return ok(service.call('PUT', path, config))
  }
}

export async function openShop(service, settings = {}, { hasModel = true } = {}) {
  const dialog = await service.dialog(settings, { id: `tg:${CLIENT}` })
  const [bot, model] = await Promise.all([started(startTelegram()), started(startModel())])
  const connect = connector(service, dialog.tenantPath)
  await connect('tg', bot.config)
  if (hasModel) await connect('writer', model.config)
  async function hear(text, client = CLIENT) {
    bot.write(client, text)
    await service.poll()
  }
  return {
    dialog,
    bot,
    model,
    connect,
    hear,
    async ask(text, client) {
      await hear(text, client)
      await service.settle()
    },
    async after(seconds) {
      await service.pass(seconds)
      await service.settle()
    },
    /** A message with a funnel, as a pipeline would post to the channel's dialog. */
    async plan(actions) {
      bot.join(CLIENT)
      return dialog.say({ funnel: { actions } })
    },
    received: () => bot.textsTo(CLIENT),
    needs: async () => (await dialog.view()).needs.map(({ kind, reason }) => `${kind}: ${reason}`),
    statuses: async () =>
      (await ok(service.call('GET', `${dialog.path}/transcript`))).items.flatMap(({ status }) => status ?? []),
    status: async (name) => (await dialog.read(`/connections/${name}`)).status,
    deliveries: async () => (await dialog.read('/deliveries')).items,
  }
}
