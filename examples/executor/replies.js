// Turns a plan's goal into words.
const MODEL_TIMEOUT_MS = 8000
/** The planner refuses a longer one. */
const MAX_REPLY_LENGTH = 20_000

const BY_GOAL = new Map([
  ['greeting', 'Hello, and thanks for writing to us!'],
  ['inform', 'Thanks, we have your message and will come back with the details.'],
  ['confirm', 'Thank you, that is confirmed.'],
  ['waiting', 'Take your time.'],
  ['closing', 'All done. Thank you for choosing us!'],
])
const FOR_SEVERAL = 'Thanks, we have all your messages and will come back with the details.'

function fromTemplate({ response_goal: goal, also_answers: earlier }) {
  const isForSeveral = goal?.type === 'inform' && earlier.some(({ type }) => type === 'message')
  const opening = isForSeveral ? FOR_SEVERAL : BY_GOAL.get(goal?.type)
  const question = goal?.field_to_ask && `Could you tell us the ${goal.field_to_ask.replace(/[._]/g, ' ')}?`
  const invitation = goal?.include_cta && 'Shall we go ahead?'
  return [opening, question, invitation].filter(Boolean).join(' ') || 'Could you tell us more?'
}

async function fromModel({ plan, text, event }, { url, name, key }) {
  const brief = { goal: plan.response_goal, agent: plan.agent, operator_feedback: plan.feedback }
  const instructions = `Write one short chat reply for a shop, in the client's language, that also covers any earlier
unanswered messages. Invent no facts. The plan:`
  // What clients wrote stays out of the instructions.
  const inputs = { earlier_unanswered: plan.also_answers, latest_message: text, event }
  const messages = [
    { role: 'system', content: `${instructions} ${JSON.stringify(brief)}` },
    { role: 'user', content: JSON.stringify(inputs) },
  ]
  const response = await fetch(`${url.replace(/\/+$/, '')}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: name, messages }),
    signal: AbortSignal.timeout(MODEL_TIMEOUT_MS),
  })
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  const reply = (await response.json()).choices?.[0]?.message?.content?.trim()
  if (!reply || reply.length > MAX_REPLY_LENGTH) throw new Error('its answer is empty or too long')
  return reply
}

/** `model` is `{url, name, key}` of an OpenAI-compatible endpoint. Without one, or if it fails, a template answers. */
export async function writeReply(delivery, model) {
  try {
    if (model) return await fromModel(delivery, model)
  } catch (error) {
    console.error(`The model failed, so a template answers: ${error.message}`)
  }
  return fromTemplate(delivery.plan)
}
