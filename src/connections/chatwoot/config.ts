import { z } from 'zod'
import { baseUrlField, secretField } from '../../contract/connections.js'
import { number } from '../../contract/lenient.js'
import type { Link } from '../provider.js'

/** The address bar's copy, or the API's base, ends with a path that is not the installation's. */
const PASTED_PATH = /(?<!\/)\/(?:app(?:\/(?:accounts|login)\b.*)?|api\/v1(?:\/.*)?)$/

export const configSchema = z.strictObject({
  url: baseUrlField.transform((url) => url.replace(PASTED_PATH, '')),
  account_id: number({ integer: true, min: 1 }),
  token: secretField,
  webhook_secret: secretField,
})

export type ChatwootConfig = z.output<typeof configSchema>
export type ChatwootLink = Link<ChatwootConfig>
