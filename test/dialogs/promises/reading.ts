// How the witnesses read a plan, a view and a history entry.
import { typesOf } from '../../support/plans.js'

export const has = (plan, pattern) => typesOf(plan?.actions_to_execute).some((type) => pattern.test(type))
export const facesClient = (plan) =>
  has(plan, /^(send_|notify_client|schedule_reminder|book_appointment|request_payment|close_dialog)/)
export const isDraft = (plan) => has(plan, /^notify:draft/)
export const notifies = (plan) => has(plan, /^notify:/)
export const speaks = (plan) => !!plan && !isDraft(plan) && (plan.should_respond || facesClient(plan))
export const isNotice = (plan) => /^(handover|away)_notice$/.test(plan?.reason_code)
export const isLink = (plan) => plan?.reason_code === 'payment_link'
export const waitsForMore = (plan) => plan?.reason_code === 'burst_waits'

export const isEscalated = (view) => view.wait_for_event === 'operator_response'
export const isInBurst = (view) => view.scheduled.some(({ kind }) => kind === 'burst')

export const isDecision = ({ type }) => /^(operator\.approve|timer\.approval)$/.test(type)
export const isNudge = ({ type }) => /^timer\.(follow_up|payment_reminder)$/.test(type)
export const wantsReply = ({ isLatest, input }) => isLatest && input.funnel?.response?.type !== 'skip'
/** An edit of the latest message that has nothing for the client. */
export const retracts = (entry) =>
  entry.isEdit &&
  entry.isLatest &&
  !wantsReply(entry) &&
  (!entry.input.funnel.actions?.some(({ stamp }) => stamp) || entry.rules.includes('invariants.forbidden_actions'))

/** It shows that a call to make a settled payment was not sent, and routes the reply that takes its place. */
export const bringsSuccessor = ({ type, rules }) =>
  /^(reply\.ready|delivery\.failed)$/.test(type) && rules.includes('payment.asks_dropped')

/** Each message's actions carry its `seq`, so they can be followed from plan to plan. */
export const stampsOf = (actions = [], type) =>
  actions.filter((action) => action.action_type === type).map((action) => action.action_config.stamp)
