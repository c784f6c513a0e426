// What the model is asked, for the interview and for each section.
import type { AuthoringStep } from '../../machines/authoring.js'
import { mayAsk } from '../../machines/model-author.js'
import type { AuthorContext } from '../../machines/model-author-context.js'
import { sectionJsonSchemas } from '../action-plans/json-schemas.js'
import { type ChatMessage, type ChatRequest, type JsonSchema, objectSchema, orNull } from '../connections/model/chat.js'
import { withoutTemplateTokens } from '../connections/model/turns.js'
import { isRecord, stringifyJson } from '../contract/json.js'
import { interviewOrders, sectionOrders } from './orders.js'
import { authorOf, type PlanState } from './state.js'

const SECTION_MAX_TOKENS = 8192
/** What every provider takes. The check applies the bounds and patterns that are left out. */
const PORTABLE = ['type', 'description', 'enum', 'anyOf', 'items', 'properties', 'required', 'additionalProperties']

function portable(schema: JsonSchema): JsonSchema {
  const kept = Object.fromEntries(Object.entries(schema).filter(([keyword]) => PORTABLE.includes(keyword)))
  const { anyOf, items, properties } = kept
  if (Array.isArray(anyOf)) kept.anyOf = anyOf.map(portable)
  if (isRecord(items)) kept.items = portable(items)
  if (isRecord(properties))
    kept.properties = Object.fromEntries(
      Object.entries(properties).map(([name, inner]) => [name, portable(inner as JsonSchema)]),
    )
  return kept
}

function mending({ rejected }: AuthorContext): ChatMessage[] {
  if (!rejected) return []
  const findings = rejected.findings.map(({ path, message }) => `- ${path && `${path}: `}${message}`)
  return [
    { role: 'assistant', content: rejected.answer },
    { role: 'user', content: ['That answer has errors. Mend them, and give all of it again.', ...findings].join('\n') },
  ]
}

/** Many chat templates demand that roles alternate. */
function messagesOf(orders: string, turns: ChatMessage[]): ChatMessage[] {
  const messages: ChatMessage[] = [{ role: 'system', content: orders }]
  for (const { role, content } of turns) {
    const [last, words] = [messages.at(-1), withoutTemplateTokens(content)]
    if (last?.role === role) last.content += `\n\n${words}`
    else messages.push({ role, content: words })
  }
  return messages
}

export function interviewRequest(author: AuthorContext): ChatRequest {
  const turns = author.interview.map(
    ({ from, text }): ChatMessage =>
      from === 'owner'
        ? { role: 'user', content: text }
        : { role: 'assistant', content: JSON.stringify({ question: text, requirements: null }) },
  )
  return {
    name: 'Interview',
    schema: objectSchema({ question: orNull({ type: 'string' }), requirements: orNull({ type: 'string' }) }),
    messages: messagesOf(interviewOrders(mayAsk(author)), [...turns, ...mending(author)]),
  }
}

export function sectionRequest(state: PlanState, step: AuthoringStep, lastVersion: object | null): ChatRequest {
  const { requirements, feedback, document } = state.context
  const author = authorOf(state).context
  const schema = sectionJsonSchemas()[step.schema] as JsonSchema
  const content = stringifyJson({
    requirements,
    conversation: author.interview,
    last_version: lastVersion,
    feedback,
    written_so_far: document,
  })
  return {
    name: step.schema,
    schema: portable(schema),
    messages: messagesOf(sectionOrders(step, schema), [{ role: 'user', content }, ...mending(author)]),
    maxTokens: SECTION_MAX_TOKENS,
  }
}
