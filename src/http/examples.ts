// The requests that /docs offers. Each runs as it stands, on a tenant of its own, in the order of the page.
import { TENANT } from './route.js'

export const EXAMPLE_PARAMETERS: Record<string, string> = {
  tenant_id: 'example',
  dialog_id: 'chat-1',
  loop_id: 'loop-1',
  name: 'front-desk',
  version: '1',
  file: 'plan_escalation_log.schema.json',
}

const { tenant_id, dialog_id, loop_id } = EXAMPLE_PARAMETERS
const message = { tenant_id, dialog_id, text: 'How much is a new screen?' }
const goal = { type: 'inform', include_price: true }
const settings = { operator_mode: 'semi_auto', tone: 'friendly' }
const actionPlan = {
  WorkflowStrategy: {
    workflow_name: 'Front desk',
    workflow_description: 'Finds out what is broken.',
    modules: [{ module_index: 0, module_name: 'Intake', pattern_name: 'Pipeline', agents_needed: ['Receptionist'] }],
  },
  ModuleAgents: [
    {
      module_index: 0,
      agents: [
        {
          agent_name: 'Receptionist',
          agent_type: 'worker',
          human_interaction: 'context',
          objective: 'Ask what is broken.',
        },
      ],
    },
  ],
}
const rejected = (planId: string): object => ({
  loop_id,
  comparison_set_id: 'set-1',
  plan_id: planId,
  rejection_reason: 'Trust 0.3 is below 0.5',
  triggering_metric: 'trust.score',
})

/** By route, then by the title that /docs shows. */
export const EXAMPLE_BODIES: Record<string, Record<string, object>> = {
  'POST /elo-block3-planner': {
    "A client's message": { ...message, client: { name: 'Anna' } },
    'With a funnel stage': {
      ...message,
      funnel: { current_stage: 'quote', behavior_type: 'SEND_PROMO', actions: ['send_template'] },
    },
  },
  'POST /elo-response-planner': { "A client's message": message },
  'POST /elo-action-planner': { 'A goal': { ...message, response_goal: goal } },
  'POST /elo-mode-router': { 'A proposal': { ...message, response_goal: goal, actions_to_execute: [] } },
  [`POST ${TENANT}/dialogs/:dialog_id/events`]: {
    'Take the dialog over': { type: 'operator.takeover' },
    'Reply, once it is taken over': { type: 'operator.reply', text: 'A new screen is 120 EUR.' },
    'Give it back to the bot': { type: 'operator.release' },
    'Wait for a payment': { type: 'payment.requested', payment_id: 'order-1', amount: '120', currency: 'EUR' },
    'Confirm the payment': { type: 'payment.confirmed', payment_id: 'order-1', amount: '120', currency: 'EUR' },
  },
  [`PUT ${TENANT}/settings`]: { 'Approve every reply': settings },
  [`PUT ${TENANT}/connections/:name`]: {
    'A model on this machine': { type: 'model', url: 'http://127.0.0.1:11434/v1', model: 'llama3.2' },
  },
  [`POST ${TENANT}/replay`]: { 'What auto would change': { settings: { ...settings, operator_mode: 'auto' } } },
  [`POST ${TENANT}/playground`]: {
    'A message, then an hour of silence': {
      steps: [{ message: { text: message.text } }, { wait_seconds: 3600 }],
      asks_model: false,
    },
  },
  [`POST ${TENANT}/loops/:loop_id/check`]: {
    'Both plans were rejected': {
      comparisons: [
        {
          comparison_set_id: 'set-1',
          loop_id,
          timestamp: '2026-01-04T10:00:00Z',
          candidate_plans: [{ plan_id: 'offer_discount' }, { plan_id: 'confirm_booking' }],
        },
      ],
      rejections: [rejected('offer_discount'), rejected('confirm_booking')],
    },
  },
  'POST /v1/action-plans/check': { 'One agent': actionPlan },
  [`PUT ${TENANT}/action-plans/:name`]: { 'One agent': actionPlan },
  [`POST ${TENANT}/action-plans/:name/events`]: {
    'Approve version 1, once it is submitted': { type: 'review', version: 1, message: 'approve' },
  },
  [`POST ${TENANT}/action-plans/:name/author`]: {
    'A request, once a model is connected': { message: 'We repair phones. Find out what is broken, then quote.' },
  },
  'POST /v1/keys': { "An operator's key": { name: 'example-operator', role: 'operator', tenant_id } },
}
