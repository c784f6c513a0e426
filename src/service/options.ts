import { z } from 'zod'
import { baseUrlField, executorSecret } from '../contract/connections.js'
import { boolean, number, oneOf, optional, withDefault } from '../contract/lenient.js'
import { isLoopback } from '../http/access.js'
import { LOG_LEVELS } from '../telemetry/log.js'

const trimmed = z.string().trim()

function url(schemes: string[]): z.ZodType<string> {
  const hasScheme = (value: string): boolean => schemes.some((scheme) => value.toLowerCase().startsWith(`${scheme}://`))
  // A PostgreSQL URL may list several hosts, or none, which is no URL by the web's rules.
  const parses = (value: string): boolean => value.startsWith('postgres') || URL.canParse(value)
  return trimmed.refine(
    (value) => hasScheme(value) && parses(value),
    `must be a URL that starts with ${schemes.join(':// or ')}://`,
  )
}

/** No message here repeats a value, since some are secrets. */
export const serviceOptionsSchema = z
  .object({
    host: withDefault(trimmed, '127.0.0.1'),
    port: withDefault(number({ integer: true, min: 0, max: 65_535 }), 3000),
    databaseUrl: optional(url(['postgres', 'postgresql'])),
    dataDir: withDefault(z.string(), './.data'),
    executorUrl: optional(url(['http', 'https'])),
    executorSecret: optional(executorSecret),
    secretKey: optional(trimmed.min(32, 'must be at least 32 characters, as from: openssl rand -hex 32')),
    publicUrl: optional(baseUrlField),
    allowPrivateUrls: withDefault(boolean, false),
    adminKey: optional(
      trimmed.regex(
        /^[!-~]{16,}$/,
        'must be at least 16 ASCII characters with no spaces, as from: openssl rand -hex 24',
      ),
    ),
    retentionDays: withDefault(number({ above: 0 }), 90),
    logLevel: withDefault(oneOf(LOG_LEVELS), 'info'),
  })
  .refine(({ host, adminKey }) => adminKey !== undefined || isLoopback(host), {
    path: ['host'],
    message: 'must be a loopback address unless ADMIN_KEY is set',
  })

export type ServiceOptions = z.output<typeof serviceOptionsSchema>
