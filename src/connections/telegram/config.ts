import { z } from 'zod'
import { baseUrlField, secretField } from '../../contract/connections.js'
import { number, oneOf, optional, optionalStructured, trimmedId, withDefault } from '../../contract/lenient.js'
import type { Link } from '../provider.js'

const TELEGRAM_ORIGIN = 'https://api.telegram.org'

// It is often copied out of a URL, where "bot" stands before it.
const token = secretField
  .transform((written) => written.replace(/^bot(?=\d)/i, ''))
  .pipe(z.string().regex(/^\d+:[\w-]+$/, 'must be as @BotFather gave it: digits, a colon and a code'))
  .meta({ writeOnly: true })

const operators = z
  .record(z.string(), trimmedId)
  .transform((names) => Object.fromEntries(Object.entries(names).map(([userId, name]) => [userId.trim(), name])))
  .refine(
    (names) => Object.keys(names).every((userId) => /^[1-9]\d*$/.test(userId)),
    'must give a name for each numeric user id, as in {"123456789": "owner"}. The bot tells the id for /id.',
  )

export const configSchema = z.strictObject({
  token,
  receive: withDefault(oneOf(['polling', 'webhook']), 'polling'),
  operator_chat_id: optional(number({ integer: true }).refine((id) => id !== 0, 'must be a chat id')),
  operators: optionalStructured(operators),
  api_url: optional(baseUrlField),
})

export type TelegramConfig = z.output<typeof configSchema>
export type Bot = Link<TelegramConfig>

export function originOf({ api_url }: TelegramConfig): string {
  return api_url ?? TELEGRAM_ORIGIN
}

/** Each bot counts its updates and messages by itself, and a connection may be given another bot's token. */
export function botIdOf({ config }: Bot): string {
  return config.token.slice(0, config.token.indexOf(':'))
}

/** Undefined for someone who may not act. */
export function operatorNamed({ config }: Bot, userId: number): string | undefined {
  return config.operators?.[userId]
}
