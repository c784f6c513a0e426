import { responding } from './plans.js'

export const feeling = (valence, arousal) => ({ context: { emotion: { valence, arousal } } })
export const lastEntry = async (dialog) => (await dialog.history()).at(-1)
export const logOf = async (dialog) => (await dialog.read('/escalations')).items
export const PROMO = responding('send_promo', { template_id: 'offer' }, { actions: ['send_template', 'notify_client'] })
export const FURIOUS = feeling(-0.9)
export const ESCALATES = 'silent escalate [notify:escalation] operator_response'
export const governedBy = (governance, settings) => ({
  pricing_action: 'fetch_price',
  governance: { enabled: true, ...governance },
  ...settings,
})
