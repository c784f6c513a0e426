// Why a plan is as it is. The code and its parameters are for programs and translations, and the sentence for people.

export const REASONS = {
  needs_operator: 'The dialog needs an operator',
  action_calls_operator: 'The action {action} calls an operator',
  funnel_ended: 'The funnel has reached its end',
  stage_offers: 'Stage sends an offer',
  client_chose_something: 'The client chose a call to action',
  client_chose: 'The client chose {choice}',
  stage_awaits_choice: 'Stage waits for the client to choose',
  stage_requires_something: 'Stage requires a field',
  stage_requires: 'Stage requires {field} field',
  stage_asks_something: 'Stage asks for optional extra field',
  stage_asks: 'Stage asks for optional {field} field',
  stage_needs_no_reply: 'Stage needs no reply',
  stage_presents_offer: 'Stage presents the offer for confirmation',
  stage_asks_confirmation: 'Stage asks the client to confirm',
  stage_begins: 'A new stage begins',
  fields_collected: 'Every required field is collected',
  no_stage_rule: 'No stage rule applies, so the bot just answers',
  new_client: 'A new client is greeted',
  reply_proposed: 'Auto mode: send response directly',
  no_reply_proposed: 'No reply is proposed',

  client_unhappy: 'The client is unhappy, so the reply does not sell',
  value_doubtful: 'The value of {field} is doubtful, so it is checked first',
  fallback: 'Fallback: {check} rejected every plan, so a holding reply waits for approval',
  all_rejected: 'Governance rejected every plan: {checks}',

  semi_auto: 'Semi-auto: generate draft, wait for approval',
  draft_pending: 'A draft is pending, so this reply waits too',
  goal_needs_approval: 'A rule requires approval for the goal {goal}',
  stage_needs_approval: 'A rule requires approval in the stage {stage}',
  price_needs_approval: 'A rule requires approval for prices',
  word_needs_approval: 'A rule requires approval for "{word}"',
  payment_needs_approval: 'The bot asks the client to pay {amount}, which needs approval',
  payment_forbidden:
    'The bot asks the client to pay {amount}, but request_payment is forbidden, so no link will follow',
  no_writer: 'No model is connected, so an operator writes the reply',
  spot_check: 'A spot check of a goal that needs no approval',
  approved: 'An operator approved the draft',
  redraft: 'An operator asked for another draft',
  redrafts_used_up: 'Operators rejected every draft',
  draft_overdue: 'No operator answered the draft in time',
  draft_overdue_sent: 'No operator answered in time, so the draft goes out',
  draft_overdue_dropped: 'No operator answered in time, so the draft was dropped',

  manual: 'Manual mode: operator handles everything',
  manual_escalation: 'Manual mode: operator handles escalation',
  escalated: 'Escalated: an operator has this dialog',
  escalation_requested: 'Escalation requested: {cause}',
  unclaimed: 'No operator has taken this dialog yet',
  reply_overdue: 'The operator has not answered the client',
  operator_replied: 'An operator wrote this reply',
  operator_closed: 'An operator closed the dialog',
  released: 'An operator gave the dialog back to the bot',
  released_idle: 'The client was answered and the dialog went quiet',
  released_unclaimed: 'No operator took the dialog, so it goes back to the bot',

  burst_waits: 'The client may still be writing, so the reply waits',
  asked_for_person: 'The client asked for a person: "{phrase}"',
  message_edited: 'The client edited an earlier message',
  handover_notice: 'The client is told that a person will answer',
  away_notice: 'The client is told that the shop is closed',
  follow_up: 'The client has gone quiet, so follow-up {number} is due',
  follow_up_waits: 'The client has gone quiet, so a follow-up is due',
  closed_by_silence: 'The client has gone quiet, so the dialog is closed',

  draft_waits: 'A draft waits for approval',
  taken_over: 'An operator took the dialog, and has yet to reply',
  client_wrote: 'The client wrote while a person has the dialog',
  answer_owed: 'An operator gave the dialog back, with the client still to be answered',

  delivery_failing: 'The next plan has not been taken for over a minute',
  reply_not_sent: 'A reply was not sent, since the mode became stricter',
  reply_unconfirmed: 'A reply may not have reached the client, and will not be sent again',
  muted: 'Muted: the dialog moved on before this plan was delivered',
  superseded: 'Superseded: this reply is no longer needed',
  not_delivered: 'A plan was not delivered',
  not_delivered_because: 'A plan was not delivered: {cause}',
  plan_dead: 'A plan was not delivered: {cause}',

  operator_requested_payment: 'An operator asked the client to pay',
  payment_link: 'The client is sent the link to pay',
  payment_cancelled: 'Payment {id} expired or was cancelled',
  payment_confirmed: 'The payment was confirmed',
  payment_marked: 'An operator marked the payment as made',
  paid_twice: 'Payment {id} arrived after an operator had marked it as made: the client paid twice',
  payment_mismatch: 'The client paid {paid}, but {requested} was requested',
  payment_failed: 'The payment failed',
  payment_reminder: 'The payment has not arrived yet, so the client is reminded',
  payment_refunded: 'Payment {id} was refunded',
  payment_refunded_amount: 'Payment {id} was refunded: {amount}',
  payment_overdue: 'The payment did not arrive in time',
  payment_unawaited: 'A payment arrived that nothing was waiting for: {id}',
  payment_conflict: 'Payment {id} is on record as {recorded}, and came again as {repeated}',
  callback_received: 'The callback arrived',
  callback_overdue: 'The callback did not arrive in time',
  callback_unawaited: 'A callback arrived that nothing was waiting for: {id}',

  agent_turn: '{agent} takes its turn',
  agent_to_operator: 'The last agent handed the dialog to an operator',
  agent_reply_limit: 'The agent has used its {limit} replies in a row',
  agent_handoff_limit: 'Agents handed off more than {limit} times with no message from the client',

  /** A stored sentence that none of the above gives. */
  other: '{text}',
} as const

export type ReasonCode = keyof typeof REASONS
export type ReasonParams = Record<string, string | number>

type NamesIn<Sentence> = Sentence extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never
type ParamsOf<Code extends ReasonCode> = [NamesIn<(typeof REASONS)[Code]>] extends [never]
  ? []
  : [Record<NamesIn<(typeof REASONS)[Code]>, string | number>]

/** The codes that take no parameters. */
export type PlainReasonCode = { [Code in ReasonCode]: ParamsOf<Code> extends [] ? Code : never }[ReasonCode]

/** As a plan has it. */
export interface Reason {
  reason: string
  reason_code: ReasonCode
  reason_params: ReasonParams
}

export function fillIn(sentence: string, params: ReasonParams): string {
  // Not `replace` with a function, which took four times as long as choosing the goal.
  let [filled = '', ...rest] = sentence.split('{')
  for (const part of rest) {
    const end = part.indexOf('}')
    filled += (params[part.slice(0, end)] ?? '') + part.slice(end + 1)
  }
  return filled
}

export function because<Code extends ReasonCode>(code: Code, ...[params]: ParamsOf<Code>): Reason {
  return {
    reason: params ? fillIn(REASONS[code], params) : REASONS[code],
    reason_code: code,
    reason_params: params ?? {},
  }
}
