// The means to act out the shop's dialogs through the API, at any time of the past.
import type { DialogEvent, EventAnswer, Plan } from '../client/index.js'
import type { Service } from '../service/service.js'
import { type Fields, MINUTE_MS, SETTINGS, TENANT_ID, TENANT_PATH } from './shop.js'

export class Shop {
  #clients = 0

  constructor(
    private readonly service: Service,
    readonly clock: { nowMs: number },
    /** Where the sample photo and voice note are served. */
    readonly mediaUrl: string,
  ) {}

  async call<Answer>(method: string, path: string, body?: string | object): Promise<Answer> {
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    const response = await this.service.app.request(path, { method, body: text })
    if (!response.ok) throw new Error(`The sample data was refused at ${path}: ${await response.text()}`)
    return (await response.json()) as Answer
  }

  async fireTimers(): Promise<void> {
    while (await this.service.runtime.fireTimers());
  }

  /** Sets the clock to the dialog's start. Each dialog has a client of its own. */
  open(dialogId: string, startMs: number): Chat {
    this.clock.nowMs = Math.round(startMs)
    return new Chat(this, dialogId, ++this.#clients)
  }
}

/** What each channel knows of its client. Phones from 555-0100 to 555-0199 are kept for fiction. */
function senderOf(dialogId: string, number: number): Fields {
  const name = `Demo Client ${number}`
  const phone = `+1 202 555 01${String(number).padStart(2, '0')}`
  const sender = (channel: string, channel_account_id: string, client: object): Fields => ({
    channel,
    channel_account_id,
    client_id: `client-${number}`,
    client: { name, ...client },
  })
  if (dialogId.startsWith('tg-'))
    return sender('telegram', 'telegram-bot', { phone, username: `demo_client_${number}` })
  if (dialogId.startsWith('wa-')) return sender('whatsapp', 'whatsapp-line', { phone })
  return sender('web', 'web-chat', { email: `client${number}@example.com` })
}

/** Plays the client, the operators and the executor. */
export class Chat {
  constructor(
    readonly shop: Shop,
    readonly id: string,
    private readonly clientNumber: number,
  ) {}

  wait(minutes: number): void {
    this.shop.clock.nowMs += Math.round(minutes * MINUTE_MS)
  }

  /** The client writes, and falls silent. `words` are the bot's for the plan: a draft, or a reply that goes out. */
  async say(text: string | null, fields: Fields, words?: string): Promise<Plan> {
    const first = await this.write(text, fields)
    const plan = first.reason_code === 'burst_waits' ? await this.#endBurst() : first
    if (words) await this.execute(plan, words)
    return plan
  }

  /** The client writes, and may have more to say. */
  async write(text: string | null, fields: Fields): Promise<Plan> {
    const message = {
      tenant_id: TENANT_ID,
      dialog_id: this.id,
      ...senderOf(this.id, this.clientNumber),
      text,
      ...fields,
    }
    return (await this.shop.call<{ plan: Plan }>('POST', '/elo-block3-planner', message)).plan
  }

  /** Leaves the event's plan in the outbox. */
  async send(event: DialogEvent): Promise<Plan | null> {
    return (await this.#post(event)).plan
  }

  /** An operator's event, whose reply then reaches the client. */
  async answer(event: DialogEvent): Promise<void> {
    await this.execute(await this.send(event))
  }

  /** The executor's rule: ask, and confirm what was sent. */
  async execute(plan: Plan | null, text?: string): Promise<void> {
    if (!plan?.should_respond) return
    const { plan_id } = plan
    this.wait(0.05)
    const { send } = await this.#post({ type: 'reply.ready', plan_id, text })
    if (send) await this.#post({ type: 'reply.sent', plan_id })
  }

  /** A message, its draft, and an approval a minute later. Gives the approved plan, which nobody has sent yet. */
  async approved(text: string, fields: Fields, draft: string): Promise<Plan> {
    const { plan_id } = await this.say(text, fields, draft)
    this.wait(1)
    return (await this.send({ type: 'operator.approve', plan_id, operator_id: 'operator-1' })) as Plan
  }

  /** The same, then the send and a pause. */
  async exchange(text: string, fields: Fields, draft: string): Promise<void> {
    await this.execute(await this.approved(text, fields, draft))
    this.wait(1)
  }

  async #endBurst(): Promise<Plan> {
    this.wait(SETTINGS.burst.window_seconds / 60)
    await this.shop.fireTimers()
    const path = `${TENANT_PATH}/dialogs/${this.id}/events?order=newest&limit=1`
    const { items } = await this.shop.call<{ items: [{ plan: Plan }] }>('GET', path)
    return items[0].plan
  }

  #post(event: DialogEvent): Promise<EventAnswer> {
    return this.shop.call('POST', `${TENANT_PATH}/dialogs/${this.id}/events`, event)
  }
}
