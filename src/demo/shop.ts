// The sample repair shop: its settings, and its funnel.
import type { Message } from '../client/index.js'

export const TENANT_ID = 'repair-shop'
export const TENANT_PATH = `/v1/tenants/${TENANT_ID}`
export const MINUTE_MS = 60_000
export const CHANNEL_NAME = 'demo-chat'

const KNOWLEDGE = [
  'We fix phones and tablets, usually the same day.',
  'A new screen costs €129.',
  'A new battery costs €59.',
  'A new charging port costs €49.',
  'Our opening hours are 9:00 to 19:00, and on Sundays 11:00 to 16:00.',
  'Here is where to find us: our address is the north exit of the central station.',
  'Every repair has a 90-day warranty.',
]

/** The timeouts are long, so that nothing in the inbox expires while someone looks around. */
export const SETTINGS = {
  operator_mode: 'semi_auto',
  channel_accounts: { 'web-chat': { operator_mode: 'auto' }, [CHANNEL_NAME]: { operator_mode: 'auto' } },
  bot: { instructions: 'You answer for a phone repair shop.', knowledge: KNOWLEDGE.join('\n') },
  stages: {
    quote: { template_id: 'repair_quote', on_enter_actions: [{ type: 'send_template', template_id: 'price_list' }] },
    booking: { on_enter_actions: [{ type: 'schedule_reminder', hours_before: 2 }] },
  },
  prompts: { repair_quote: 'Give the price with parts and labour, how long it takes, and the 90-day warranty.' },
  templates: {
    price_list: 'Screens from €89, batteries from €49, charging ports from €39. Every repair has a 90-day warranty.',
    opening_hours: 'We are open from 9:00 to 19:00, and on Sundays from 11:00 to 16:00.',
    ready: 'Your device is ready. You can collect it until 19:00 today.',
    backup: 'Please back up your data and switch off the screen lock before you come.',
  },
  approval: { timeout_seconds: 8 * 3600, required_for: { prices: true } },
  burst: { window_seconds: 3 },
  escalation: { remind_after_seconds: 3600 },
  payment: { timeout_seconds: 24 * 3600 },
  callback: { timeout_seconds: 24 * 3600 },
  governance: { enabled: true },
}

export type Fields = Partial<Message>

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
