// The shape in which a reply is asked for, and the check of what comes back.
import { cut, enumForm, MAX_PROSE_LENGTH, type PaymentRequest } from '../../../machines/vocabulary.js'
import { wordMeaning } from '../../action-plans/rules.js'
import { isRecord } from '../../contract/json.js'
import { boolean, text } from '../../contract/lenient.js'
import { paymentRequestSchema } from '../../contract/payment-request.js'
import { ProviderError } from '../provider.js'
import type { WriteRequest, Written } from '../writer.js'
import { type JsonSchema, objectSchema, orNull } from './chat.js'
import { type Content, hasModelMarks } from './content.js'

const MAX_HANDOVER_LENGTH = 300
const STRING = { type: 'string' }
const NOTHING: Written = { reply: null, handover: null, payment: null, handoffTo: null, isDone: false }
/** The answer's own keys, as JSON within the reply. */
const QUOTED_KEY = /["'](?:reply|handover|handoff_to)["'] ?:/
/** The same, written as lines in place of JSON. */
const KEY_LINE = /^[ *-]{0,8}(?:reply|handover|handoff_to)\*{0,2} ?:/m

/** A key that could have no effect in this dialog is not offered. */
export function replySchema({ plan, takesPayments, handoffs }: WriteRequest): JsonSchema {
  return objectSchema({
    // Given the choice, a small model may answer with nothing but nulls.
    reply: handoffs.length > 0 ? orNull(STRING) : STRING,
    handover: orNull(STRING),
    ...(takesPayments && { payment: orNull(objectSchema({ amount: STRING, currency: STRING, description: STRING })) }),
    ...(handoffs.length > 0 && { handoff_to: orNull({ ...STRING, enum: handoffs }) }),
    ...(plan.agent && { done: { type: 'boolean' } }),
  })
}

/** Small models spell null in several ways. */
function isUnset(value: unknown): boolean {
  return (
    value == null ||
    value === false ||
    (typeof value === 'string' && /^(?:null|none|false|no|n\/a)?$/i.test(value.trim()))
  )
}

function wordsOf(value: unknown): string | null {
  if (value == null) return null
  const words = text.safeParse(value).data?.trim()
  if (words === undefined || hasModelMarks(words) || QUOTED_KEY.test(words))
    throw new ProviderError("The model's reply was not plain text")
  if (words.length > MAX_PROSE_LENGTH)
    throw new ProviderError(`The model's reply was over ${MAX_PROSE_LENGTH} characters long`)
  return words === '' || words === 'null' ? null : words
}

// Neither a payment nor a handoff is dropped in silence, since the reply beside it has promised it.
function paymentOf(value: unknown): PaymentRequest | null {
  if (isUnset(value) || (isRecord(value) && Object.values(value).every(isUnset))) return null
  const { data, error } = paymentRequestSchema.safeParse(value)
  if (data) return data
  const faults = error.issues.map(({ path, message }) => (path.length ? `${path.join('.')} ${message}` : 'no object'))
  throw new ProviderError(`The model asked for an invalid payment: ${faults.join('; ')}`)
}

/** Never both a handoff and done: each would pass the turn, and the second would be refused as stale. */
function moveOf(
  { handoff_to: to, done }: Record<string, unknown>,
  { plan: { agent }, handoffs, isTurnOver }: WriteRequest,
): Pick<Written, 'handoffTo' | 'isDone'> {
  const name = typeof to === 'string' ? to : ''
  const known = handoffs.includes(name) ? name : handoffs.find((each) => name && enumForm(each) === enumForm(name))
  if (known !== undefined && !isTurnOver) return { handoffTo: known, isDone: false }
  if (isTurnOver || isUnset(to))
    return { handoffTo: null, isDone: agent !== null && boolean.safeParse(done).data === true }
  // A model may name a rule's target that is no agent, as the plan itself does.
  const meaning = agent && wordMeaning(name)
  if (meaning === 'client') return { handoffTo: null, isDone: false }
  if (meaning === 'end' && agent?.handoff_rules?.some(({ action }) => action === 'finish'))
    return { handoffTo: null, isDone: true }
  const allowed = handoffs.length > 0 ? `only ${handoffs.join(', ')}` : 'nobody'
  throw new ProviderError(`The model handed off to an agent that it may not: ${allowed} can take the turn`)
}

export function readReply(content: Content, request: WriteRequest): Written {
  if ('text' in content && KEY_LINE.test(content.text)) throw new ProviderError("The model's reply was not plain text")
  const answer = 'object' in content ? content.object : { reply: content.text }
  if (!isUnset(answer.handover)) {
    const reason = typeof answer.handover === 'string' ? answer.handover.trim() : 'The model asked for a person'
    return { ...NOTHING, handover: cut(reason, MAX_HANDOVER_LENGTH) }
  }
  const reply = wordsOf(answer.reply)
  const payment = paymentOf(answer.payment)
  const { handoffTo, isDone } = moveOf(answer, request)
  const passesTurn = handoffTo !== null || (isDone && !request.isTurnOver)
  if (reply === null && (!passesTurn || payment !== null))
    throw new ProviderError("The model's answer had no reply in it")
  return { ...NOTHING, reply, payment, handoffTo, isDone }
}
