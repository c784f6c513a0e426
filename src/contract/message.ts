import { z } from 'zod'
import { MODES } from '../../machines/vocabulary.js'
import { writtenActions } from './action.js'
import type { Body } from './body.js'
import { withoutMembers } from './json.js'
import {
  boolean,
  extracted,
  fromJsonString,
  id,
  isBlank,
  list,
  number,
  oneOf,
  openEnum,
  optional,
  optionalStructured,
  structured,
  text,
  trimmedId,
} from './lenient.js'
import { type FieldError, invalidInput, validate } from './problem.js'

/** The service's own fields: any that a collector sends are removed. */
const OWN_FIELDS = ['plan', 'planner', 'event', 'operator_response', 'block3_duration_ms']

const funnel = z.object({
  previous_stage: optional(text),
  current_stage: optional(text),
  changed: optional(boolean),
  behavior_type: optional(openEnum),
  behavior_config: optionalStructured(z.object({ template_id: optional(text) })),
  masks: optionalStructured(z.object({ complete: optional(boolean) })),
  response: optionalStructured(
    z.object({ type: optional(openEnum), field: optional(text), action: optional(text), template_id: optional(text) }),
  ),
  actions: writtenActions,
})

const entity = z.looseObject({
  type: text.refine((type) => type.trim() !== '', 'must name the entity'),
  value: z.unknown().optional(),
  confidence: z.unknown().optional().meta({ description: '0 to 1' }),
})

// Loose, since a stage's fields may be anywhere in it.
// Governance reads its signals through signals.ts, so a tenant without it is free to use these names otherwise.
const context = z.looseObject({
  requires_escalation: extracted(boolean),
  priority: extracted(
    z.unknown().transform((value) => typeof value === 'string' && value.trim().toLowerCase() === 'high'),
  ),
  emotion: z.unknown().optional().meta({ description: '{valence: -1 to 1, arousal: 0 to 1}' }),
  sentiment: z.unknown().optional().meta({ description: 'positive, neutral or negative' }),
  trust_score: z.unknown().optional().meta({ description: '0 to 1' }),
})

export const messageSchema = z
  .object({
    tenant_id: optional(trimmedId),
    dialog_id: optional(trimmedId),
    message_id: optional(id),
    trace_id: optional(id),
    client_id: optional(id),
    client: z.unknown().optional().meta({ description: '{name, phone, email, username}. Any other shape is ignored.' }),
    client_name: z.unknown().optional(),
    client_phone: z.unknown().optional(),
    channel: optional(text),
    channel_id: optional(number().refine(Number.isInteger, 'must be an integer')),
    // Spaces stay until it is looked up in the settings.
    channel_account_id: optional(
      z.preprocess((value) => (typeof value === 'string' && /\p{Cc}/u.test(value) ? value.trim() : value), id),
    ),
    external_chat_id: optional(text),
    text: text.nullish(),
    media: z.preprocess((value) => (isBlank(value) ? undefined : fromJsonString(value)), z.unknown()).optional(),
    context: optionalStructured(context),
    extracted: optionalStructured(z.object({ entities: optionalStructured(list(structured(entity))) })),
    funnel: optionalStructured(funnel),
    operator_mode: optional(oneOf(MODES)),
    is_new_client: optional(boolean),
    is_new_dialog: optional(boolean),
    block2_duration_ms: optional(number()),
  })
  .meta({ description: 'Needs tenant_id, dialog_id and one of text, media and funnel. Other fields pass through.' })

/** The same checks as generated code, which is several times faster. */
const compiledSchema = z.compile(messageSchema)

export type Message = z.output<typeof messageSchema>
export type Entity = z.output<typeof entity>

export interface ReadMessage {
  message: Message
  /** What was sent, less the service's own fields and an empty `trace_id`. */
  passthrough: string
  isDryRun: boolean
}

/** A funnel with nothing that only a real client's message has. */
function isScenario(message: Message): boolean {
  const { tenant_id, dialog_id, message_id, client_id, trace_id, text: clientText, media } = message
  const realParts = [tenant_id, dialog_id, message_id, client_id, trace_id, clientText, media]
  return message.funnel !== undefined && realParts.every(isBlank)
}

export function parseMessage(value: unknown): Message {
  return validate(compiledSchema, value)
}

export function readMessage({ value, text: bodyText }: Body, dryRunAsked: boolean): ReadMessage {
  const message = parseMessage(value)
  const isDryRun = dryRunAsked || isScenario(message)
  const errors: FieldError[] = []
  for (const path of isDryRun ? [] : (['tenant_id', 'dialog_id'] as const)) {
    if (message[path] === undefined) errors.push({ path, message: 'is required: an id of 1 to 128 characters' })
  }
  if (message.text == null && message.media == null && message.funnel === undefined) {
    errors.push({ path: 'text', message: 'one of text, media and funnel is required' })
  }
  if (errors.length > 0) throw invalidInput(errors)
  const dropped = message.trace_id === undefined ? [...OWN_FIELDS, 'trace_id'] : OWN_FIELDS
  const passthrough = dropped.some((key) => key in value) ? withoutMembers(bodyText, dropped) : bodyText
  return { message, passthrough, isDryRun }
}
