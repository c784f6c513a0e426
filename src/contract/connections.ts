// What is common to every connection on the wire. Each provider's own fields are in its folder.
import { z } from 'zod'
import { text } from './lenient.js'

export const CONNECTION_TYPES = ['telegram', 'chatwoot', 'stripe', 'yookassa', 'model', 'executor'] as const
export type ConnectionType = (typeof CONNECTION_TYPES)[number]

/** A dialog's plans go in order within each lane, and no lane holds up another. */
export const LANES = ['main', 'actions', 'payments'] as const
export type LaneName = (typeof LANES)[number]

const BASE64 = '[A-Za-z0-9+/]'
const SECRET = `whsec_${BASE64}{22,}={0,2}`
const STRICT_SECRET = new RegExp(`^whsec_(?:${BASE64}{4})*(?:${BASE64}[AQgw]==|${BASE64}{2}[AEIMQUYcgkosw048]=)?$`)

/** One secret, or two while one replaces the other. */
export const executorSecret = z
  .string()
  .trim()
  .regex(new RegExp(`^${SECRET}(?:[\\s,]+${SECRET})?$`), {
    message: 'must be whsec_ and at least 16 bytes in base64, as from: echo whsec_$(openssl rand -base64 32)',
    abort: true,
  })

export function secretsIn(setting: string): string[] {
  return setting.split(/[\s,]+/)
}

export const LOOSE_SECRET = 'is cut short or lacks the "=" at its end, and Standard Webhooks libraries refuse it'

/** Node decodes any base64, but the libraries that executors verify with take only its exact form. */
export function isStrictSecret(setting: string): boolean {
  return secretsIn(setting).every((secret) => STRICT_SECRET.test(secret))
}

const NAME = 'must be 1 to 40 Latin letters, digits, "-" or "_"'

/** It starts dialog ids and ends a hook's path, so it holds nothing that either would have to escape. */
export const connectionName = z.string().regex(/^[\w-]{1,40}$/, NAME)

/** Pasted, so space around it is dropped. It goes into headers and paths, which take nothing else. */
export const secretField = text
  .pipe(
    z
      .string()
      .trim()
      .regex(/^[!-~]{1,2000}$/, 'must be ASCII with no spaces'),
  )
  .meta({ writeOnly: true })

function isWebAddress(value: string): boolean {
  return /^https?:\/\//i.test(value) && URL.canParse(value)
}

/** A page that a client is sent to. */
export const pageUrlField = text.pipe(
  z.string().trim().max(2000).refine(isWebAddress, 'must be a URL that starts with http:// or https://'),
)

/** An address that the service calls. It is answered and shown, so it may hold no password. */
const urlField = pageUrlField.refine((value) => {
  const url = URL.canParse(value) ? new URL(value) : null
  return !url?.username && !url?.password
}, 'must not hold a user name or a password')

/** An address to which paths are added. */
export const baseUrlField = urlField
  .refine((value) => !/[?#]/.test(value), 'must have no query')
  .transform((value) => value.replace(/\/+$/, ''))

export const connectionSchema = z
  .looseObject({
    name: z.string(),
    type: z.enum(CONNECTION_TYPES),
    hook_path: z.string().nullable().meta({ description: 'Where the provider posts, if it does' }),
    hook_url: z.string().nullable().meta({ description: 'The same under PUBLIC_URL, if that is set' }),
    secrets: z.array(z.string()).meta({ description: 'The names of the secret fields that are saved' }),
    status: z.object({
      ok: z.boolean(),
      last_error: z.string().nullable(),
      last_event_at: z.iso.datetime().nullable(),
    }),
  })
  .meta({ description: "With the type's own fields, less its secrets" })

export const connectionListSchema = z.object({
  items: z.array(connectionSchema),
  next_cursor: z.null(),
  public_url: z.string().nullable(),
  has_default_executor: z.boolean().meta({ description: 'EXECUTOR_URL is set' }),
})

export const connectionTestSchema = z.object({
  ok: z.boolean(),
  error: z.string().nullable(),
  found: z.string().nullable().meta({ description: "What answered, such as the bot's name" }),
})

export type Connection = z.output<typeof connectionSchema>
export type ConnectionList = z.output<typeof connectionListSchema>
export type ConnectionTest = z.output<typeof connectionTestSchema>
