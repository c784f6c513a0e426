// Short ways to write a message and to read a plan.

/** A message whose funnel has this response. */
export const responding = (type, response = {}, funnel = {}) => ({
  funnel: { response: { type, ...response }, ...funnel },
})
export const asking = (field) => responding('ask_field', { field })
export const withActions = (...actions) => ({ funnel: { actions } })
export const silentWith = (...actions) => responding('skip', {}, { actions })
export const ESCALATING = { context: { requires_escalation: true } }

/** Action types in order. A notification is written with its kind, as `notify:escalation`. */
export function typesOf(actions = []) {
  return actions.map(({ action_type: type, action_config: config }) => {
    if (type === 'notify_operator_with_draft') return 'notify:draft'
    return type === 'notify_operator' ? `notify:${config.type}` : type
  })
}

/** A plan in one line: whether it replies, its goal, its actions and what the dialog then waits for. */
export function gist(plan) {
  if (!plan) return 'no plan'
  const head = `${plan.should_respond ? 'reply' : 'silent'} ${plan.response_goal?.type ?? '-'}`
  return `${head} [${typesOf(plan.actions_to_execute).join(' ')}]${plan.wait_for_event ? ` ${plan.wait_for_event}` : ''}`
}
