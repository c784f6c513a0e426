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

/** Each message's actions carry its `seq`, so they can be followed from plan to plan. */
export const stampsOf = (actions = [], type) =>
  actions.filter((action) => action.action_type === type).map((action) => action.action_config.stamp)
