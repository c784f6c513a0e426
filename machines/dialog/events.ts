// What the chart takes. Every field beside `type` may be missing, since a person who tries the chart types no more.
import type { ExternalWait, Proposal } from '../vocabulary.js'
import type { Wiring } from './context.js'
import type { PostedEvent } from './event-table.js'
import type { LatestMessage } from './memory.js'
import type { Policy } from './policy.js'

export interface MessageEvent {
  type: 'message'
  message?: LatestMessage
  /** All of its words, those of its attachments too. */
  text?: string | undefined
  proposal?: Partial<Proposal>
  /** The waits that the message's stage and CTA start. */
  waits?: ExternalWait[]
}

/** An edit of a message that is not the latest. */
export interface OlderEditEvent {
  type: 'message.edited'
  firstSeq?: number | undefined
  words?: string | null
}

/** The tenant's settings are not those of the last input. The service has them among the facts already. */
export interface SettingsEvent {
  type: 'settings.changed'
  settings?: { [Key in keyof Policy]?: Partial<Policy[Key]> }
  /** Stands for opening hours in an ordinary actor, which nobody tells the time. */
  opens_in_seconds?: number
  /** Stands for the tenant's connections there. */
  wiring?: Partial<Wiring>
}

/** What the chart sends to itself. They carry nothing: what they are about is in the context. */
export const RAISED = [
  'proposal',
  'plan.released',
  'turn.changed',
  'reply.lost',
  'person.called',
  'client.left_waiting',
  'client.answered',
  'bot.resumed',
  'reply.caught',
  'burst.grew',
  'client.handed_over',
  'client.kept_waiting',
  'person.stepped_in',
  'payment.settled',
] as const

export type RaisedType = (typeof RAISED)[number]

type Bare<Event> = Event extends { type: infer Type } ? { type: Type } & Partial<Event> : never

export type DialogEvent =
  | Bare<PostedEvent>
  | MessageEvent
  | OlderEditEvent
  | SettingsEvent
  | { [Type in RaisedType]: { type: Type } }[RaisedType]

type Holding<Event, Name extends string> = Event extends unknown
  ? Name extends keyof Event
    ? Event[Name]
    : never
  : never

/** A field that several events have. */
export function fieldOf<Name extends string>(event: DialogEvent, name: Name): Holding<DialogEvent, Name> | undefined {
  return (event as unknown as Record<string, never>)[name]
}

export function operatorOf(event: DialogEvent): string {
  return fieldOf(event, 'operator_id') ?? 'local'
}

/** A reply that staff sent from another app. It has happened, so it cannot be refused for whose dialog it is. */
export function isReport(event: DialogEvent): boolean {
  return event.type === 'operator.reply' && event.already_sent === true
}
