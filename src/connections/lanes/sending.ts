// No channel can drop a repeated send, so each is put on record before it is made, and is never made twice.
import type { PlannedAction } from '../../../machines/vocabulary.js'
import { own } from '../../contract/json.js'
import type { Settings } from '../../contract/settings.js'
import { shownText } from '../../contract/shown.js'
import type { Delivery } from '../../delivery/destination.js'
import { PLAN_NOTES } from '../../store/connections/saved.js'
import { laneOnChannel } from '../../tenants/wiring.js'
import { type Opened, providerError } from '../links.js'
import { type Channel, chatIdOf, ProviderError } from '../provider.js'
import { type Config, PROVIDERS } from '../providers.js'
import { splitText } from './split-text.js'

/** One message of a plan. It has no id until the channel has answered. */
export interface Send {
  id: string | null
  /** How many messages the plan has. */
  of: number
}

function sendsKey({ plan }: Delivery): string {
  return `${PLAN_NOTES}${plan.plan_id}:send:`
}

/** By their places in the plan. */
export async function readSends({ notes }: Opened, delivery: Delivery): Promise<Map<string, Send>> {
  return (await notes.under(sendsKey(delivery))) as Map<string, Send>
}

function textOf({ action_type: type, action_config: config }: PlannedAction, { templates }: Settings): string {
  const name = shownText(config.template_id) ?? ''
  const text = shownText(config.text ?? config.message, Infinity) ?? own(templates, name)
  if (text) return text
  const cause = name ? `the setting templates has no ${JSON.stringify(name)}` : `${type} has no text`
  throw new ProviderError(cause, { isFinal: true })
}

export function textsOf(reply: string | null, actions: PlannedAction[], settings: Settings): string[] {
  const told = actions.filter((action) => laneOnChannel(action) === 'main').map((action) => textOf(action, settings))
  return reply === null ? told : [reply, ...told]
}

/** Sends what is not in `sends` yet, and adds it. Stops at a send whose outcome is unknown, and throws at one that failed. */
export async function sendAll(
  opened: Opened,
  delivery: Delivery,
  texts: string[],
  sends: Map<string, Send>,
): Promise<void> {
  const { saved, notes } = opened
  const { dialogId } = delivery.key
  const channel = PROVIDERS[saved.type].channel as Channel<Config>
  const parts = texts.flatMap((text) => splitText(text, channel.maxLength))
  for (const [place, part] of parts.entries()) {
    if (sends.has(String(place))) continue
    const key = sendsKey(delivery) + place
    const send: Send = { id: null, of: parts.length }
    sends.set(String(place), send)
    if (!(await notes.add(key, send, dialogId))) return
    try {
      send.id = await opened.use('call', (_provider, link) =>
        channel.send(link, chatIdOf(saved, dialogId) as string, part),
      )
    } catch (error) {
      if (providerError(error).fault.isUnknown) return
      await notes.remove(key)
      throw error
    }
    await notes.write(key, send, dialogId)
  }
}

/** Tells the chart what the client has got. Some of a reply is not the reply, so a person should look at that too. */
export async function reportSends(
  { dialogs }: Opened,
  { key, plan }: Delivery,
  sends: Map<string, Send>,
): Promise<void> {
  const all = [...sends.values()]
  const isWhole = all.every(({ id, of }) => id !== null && of <= all.length)
  const about = { plan_id: plan.plan_id }
  if (isWhole) await dialogs.post(key.dialogId, { type: 'reply.sent', ...about, external_id: all[0]?.id ?? undefined })
  else await dialogs.post(key.dialogId, { type: 'reply.unconfirmed', ...about }, { key: `unconfirmed:${plan.plan_id}` })
}
