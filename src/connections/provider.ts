// What a provider is, and what it is given. It translates between its own API and the chart's events, and decides nothing.
import type { z } from 'zod'
import type { Plan } from '../../machines/vocabulary.js'
import type { DialogView } from '../contract/answers.js'
import type { ConnectionType } from '../contract/connections.js'
import type { TranscriptItem } from '../contract/conversation.js'
import type { PaymentRequest } from '../contract/payment-request.js'
import type { Settings } from '../contract/settings.js'
import type { Clearance } from '../dialogs/step.js'
import type { ConnectionRole } from '../store/connections/saved.js'
import type { HttpAnswer, HttpRequest } from './http.js'
import type { WriteRequest, Written } from './writer.js'

/** A connection's own durable memory, by keys of up to 300 characters. A value is JSON. */
interface Notes {
  read<Value>(key: string): Promise<Value | undefined>
  /** A note goes with its dialog when that is erased. Any note goes once it has not been written for the retention time. */
  write(key: string, value: unknown, dialogId?: string): Promise<void>
  /** False, with nothing written, if the key is taken. Of two instances that try at once, one gets true. */
  add(key: string, value: unknown, dialogId?: string): Promise<boolean>
  remove(key: string): Promise<void>
}

export interface PostOptions {
  /** A repeat under the same key is a duplicate. Give the provider's id of whatever caused the event. */
  key?: string
}

/** A refusal is an answer, with the code of its 404, 409 or 422. Only a fault of the service throws. */
export type Posted =
  | {
      status: 'applied' | 'duplicate'
      plan: Plan | null
      dialog: DialogView
      clearance?: Clearance | undefined
    }
  | { status: 'refused'; code: string; detail: string }

/** The tenant's dialogs. Each write resolves after its commit. */
export interface Dialogs {
  /** A client's message to `<connection>:<chatId>`. The ids, the account and the `is_new_*` flags are filled in. */
  say(chatId: string, message: Record<string, unknown>): Promise<Posted>
  /** An event as the API takes it. Its `operator_id` is its actor. */
  post(dialogId: string, event: { type: string } & Record<string, unknown>, options?: PostOptions): Promise<Posted>
  view(dialogId: string): Promise<DialogView | null>
  /** The latest items, oldest first. */
  transcript(dialogId: string, limit: number): Promise<TranscriptItem[]>
  /** Whether the words of a draft in this dialog are still to come, from the model or an executor. */
  getsDraftText(dialogId: string): boolean
}

/** One saved connection, for one piece of work. */
export interface Link<Config> {
  tenantId: string
  name: string
  /** With its secrets. */
  config: Config
  settings: Settings
  /** Null without PUBLIC_URL. */
  hookUrl: string | null
  notes: Notes
  dialogs: Dialogs
  /** Ends with this piece of work. Throws a `ProviderError` if no answer comes; any status is an answer. */
  http(url: string, request?: HttpRequest): Promise<HttpAnswer>
  now(): number
}

export interface Hook {
  bytes: Buffer
  header(name: string): string | undefined
}

export interface Channel<Config> {
  /** In UTF-16 units. Longer texts are split. */
  maxLength: number
  /** Answers with the messenger's id for it. Never repeats a call by itself. */
  send(link: Link<Config>, chatId: string, text: string): Promise<string>
  /** For a `media.url` from `mediaPath`. */
  fetchMedia?(link: Link<Config>, fileId: string): Promise<{ bytes: Buffer; type: string | null }>
}

export interface Payment {
  id: string
  url: string
}

export interface Payments<Config> {
  /** The same `key` must give the same payment. Throws a final error for a currency or an amount that it cannot take. */
  create(link: Link<Config>, request: PaymentRequest, about: { key: string; dialog: DialogView }): Promise<Payment>
  /** Ends a link whose wait is over. One that has been paid or has ended is no error. */
  cancel?(link: Link<Config>, paymentId: string): Promise<void>
}

/** Any part may throw a `ProviderError`, which becomes the connection's `last_error`. */
export interface Provider<Config> {
  type: ConnectionType
  role: ConnectionRole
  /** Its fields beside `type`. It must read its own output. */
  config: z.ZodType<Config> & Pick<z.ZodObject, 'shape'>
  secrets: readonly (keyof Config & string)[]
  /** The address that the service calls. If it changes, the secrets must be given again. */
  address(config: Config): string
  /** Names what only one of a tenant's connections may use. It is stored, so it holds no secret. */
  account?(config: Config): string
  /** Checks the credentials with a call that changes nothing, and names what answered. */
  test(link: Link<Config>): Promise<string>

  /** It cannot work without PUBLIC_URL. */
  needsPublicUrl?(config: Config): boolean
  /** After each save, until it succeeds. */
  setUp?(link: Link<Config>): Promise<void>
  /** Tried once, when the connection is deleted. */
  tearDown?(link: Link<Config>): Promise<void>

  hook?: {
    /** Throws `Unproven` before it stores anything. Returning means 200, so all must be committed by then. */
    receive(link: Link<Config>, hook: Hook): Promise<void>
    /** Even what it ignores is proven to be the provider's, and so shows that the connection works. */
    isSigned: boolean
  }

  /** One long poll. While `polls` holds, one instance calls it over and over, with a pause after a failure. */
  poll?(link: Link<Config>): Promise<void>
  polls?(config: Config): boolean

  /**
   * Brings the provider in line with a dialog whose draft, needs, assignee, status or payment has changed. It runs
   * after the commit, once at a time for a dialog, and again until it succeeds. Several changes may come as one.
   */
  watch?(link: Link<Config>, dialog: DialogView): Promise<void>
  /** Which of the tenant's dialogs: all, or those of this channel. */
  watches?(config: Config): 'all' | 'own' | null

  channel?: Channel<Config>
  payments?: Payments<Config>
  /** One call to a model. An answer that may not be sent throws. */
  write?(link: Link<Config>, request: WriteRequest): Promise<Written>
}

interface Fault {
  /** Trying again will not help. */
  isFinal?: boolean
  /** The request may have taken effect, as after a timeout. */
  isUnknown?: boolean
  /** It is about one dialog, such as a client who has blocked the bot, and the connection is sound. */
  isAboutDialog?: boolean
  retryAfterMs?: number | undefined
}

/** Its message is for the owner, and holds nothing that a client wrote. Secrets are taken out of it. */
export class ProviderError extends Error {
  constructor(
    message: string,
    readonly fault: Fault = {},
  ) {
    super(message)
  }
}

/** A hook came without the provider's proof. Whoever sent it reads the message. */
export class Unproven extends Error {}

export function dialogIdOf({ name }: Pick<Link<unknown>, 'name'>, chatId: string | number): string {
  return `${name}:${chatId}`
}

/** Null for a dialog that is not on this channel. */
export function chatIdOf({ name }: Pick<Link<unknown>, 'name'>, dialogId: string): string | null {
  return dialogId.startsWith(`${name}:`) ? dialogId.slice(name.length + 1) : null
}

/** Where a key of this tenant fetches an attachment through the service. */
export function mediaPath({ tenantId, name }: Pick<Link<unknown>, 'tenantId' | 'name'>, fileId: string): string {
  return `/v1/tenants/${encodeURIComponent(tenantId)}/connections/${name}/media/${encodeURIComponent(fileId)}`
}
