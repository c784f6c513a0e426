// The sample repair shop, and the means to act out its dialogs through the API at any time of the past.
import type { DialogEvent, Message, Plan } from '../client/index.js'
import type { Service } from '../service/service.js'

export const TENANT_ID = 'repair-shop'
export const TENANT_PATH = `/v1/tenants/${TENANT_ID}`
export const MINUTE_MS = 60_000

/** The timeouts are long, so that nothing in the inbox expires while someone looks around. */
export const SETTINGS = {
  operator_mode: 'semi_auto',
  channel_accounts: { 'web-chat': { operator_mode: 'auto' } },
  stages: {
    quote: { template_id: 'repair_quote', on_enter_actions: [{ type: 'send_template', template_id: 'price_list' }] },
    booking: { on_enter_actions: [{ type: 'schedule_reminder', hours_before: 2 }] },
  },
  prompts: { repair_quote: 'Give the price with parts and labour, how long it takes, and the 90-day warranty.' },
  approval: { timeout_seconds: 8 * 3600 },
  escalation: { remind_after_seconds: 3600 },
  payment: { timeout_seconds: 24 * 3600 },
  callback: { timeout_seconds: 24 * 3600 },
  governance: { enabled: true },
}

type Fields = Partial<Message>

function entering(stage: string, funnel: Message['funnel']): Fields {
  return { funnel: { current_stage: stage, changed: true, ...funnel } }
}

/** What a collector adds to a message at each stage of the shop's funnel. */
export const STAGES = {
  hello: { is_new_client: true, is_new_dialog: true, ...entering('welcome', {}) },
  ask: (field: string): Fields => entering('details', { response: { type: 'ask_field', field } }),
  quote: entering('quote', { response: { type: 'send_promo' } }),
  question: { funnel: { current_stage: 'questions' } },
  booking: entering('booking', { response: { type: 'cta_detected', action: 'book_visit' } }),
  done: entering('done', { response: { type: 'terminal_success' }, actions: ['close_dialog'] }),
  person: { context: { requires_escalation: true } },
  upset: { context: { emotion: { valence: -0.85, arousal: 0.7 } } },
} satisfies Record<string, Fields | ((field: string) => Fields)>

export class Shop {
  constructor(
    private readonly service: Service,
    readonly clock: { nowMs: number },
  ) {}

  async call<Answer>(method: string, path: string, body: string | object): Promise<Answer> {
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    const response = await this.service.app.request(path, { method, body: text })
    if (!response.ok) throw new Error(`The sample data was refused at ${path}: ${await response.text()}`)
    return (await response.json()) as Answer
  }

  /** Sets the clock to the dialog's start. */
  open(dialogId: string, startMs: number): Chat {
    this.clock.nowMs = Math.round(startMs)
    return new Chat(this, dialogId)
  }
}

const CHANNELS = new Map([
  ['tg', { channel: 'telegram', channel_account_id: 'telegram-bot' }],
  ['wa', { channel: 'whatsapp', channel_account_id: 'whatsapp-line' }],
  ['web', { channel: 'web', channel_account_id: 'web-chat' }],
])

export class Chat {
  constructor(
    private readonly shop: Shop,
    readonly id: string,
  ) {}

  wait(minutes: number): void {
    this.shop.clock.nowMs += Math.round(minutes * MINUTE_MS)
  }

  /** The client writes. If the plan is held for approval, `draft` is the executor's text for it. */
  async say(text: string, fields: Fields, draft?: string): Promise<Plan> {
    const channel = CHANNELS.get(this.id.replace(/-.*/, ''))
    const message = { tenant_id: TENANT_ID, dialog_id: this.id, ...channel, text, ...fields }
    const { plan } = await this.shop.call<{ plan: Plan }>('POST', '/elo-block3-planner', message)
    if (draft) await this.writeDraft(plan, draft)
    return plan
  }

  async send(event: DialogEvent): Promise<Plan | null> {
    const path = `${TENANT_PATH}/dialogs/${this.id}/events`
    return (await this.shop.call<{ plan: Plan | null }>('POST', path, event)).plan
  }

  async writeDraft(plan: Plan | null, text: string): Promise<void> {
    if (!isDraft(plan)) return
    this.wait(0.05)
    await this.send({ type: 'draft.ready', plan_id: plan.plan_id, text })
  }

  /** A message, its draft, an approval a minute later, and a pause. Gives the plan that went out. */
  async exchange(text: string, fields: Fields, draft: string): Promise<Plan | null> {
    const { plan_id } = await this.say(text, fields, draft)
    this.wait(1)
    const approved = await this.send({ type: 'operator.approve', plan_id, operator_id: 'operator-1' })
    this.wait(1)
    return approved
  }
}

export function isDraft(plan: Plan | null): plan is Plan {
  return plan?.actions_to_execute.some((action) => action.action_type === 'notify_operator_with_draft') ?? false
}
