// A tenant's own executor. Its plans go out as those for EXECUTOR_URL do.
import { unescape as unescapeQuery } from 'node:querystring'
import { z } from 'zod'
import { executorSecret, isStrictSecret, LOOSE_SECRET, pageUrlField } from '../../contract/connections.js'
import { optional, text } from '../../contract/lenient.js'
import { type Provider, ProviderError } from '../provider.js'

const fields = z.strictObject({
  url: pageUrlField,
  secret: optional(executorSecret.refine(isStrictSecret, LOOSE_SECRET).meta({ writeOnly: true })),
  password: optional(text.meta({ writeOnly: true, description: "For Basic auth, with the URL's user name" })),
})

export type ExecutorConfig = z.output<typeof fields>

/** The URL is answered and shown, so a password in it is kept as a secret. */
function withPasswordApart(config: ExecutorConfig): ExecutorConfig {
  const url = URL.canParse(config.url) ? new URL(config.url) : null
  if (!url?.password) return config
  const password = unescapeQuery(url.password)
  url.password = ''
  return { ...config, url: url.href, password }
}

export function urlOf({ url, password = '' }: ExecutorConfig): string {
  return Object.assign(new URL(url), { password: encodeURIComponent(password) }).href
}

export const executor: Provider<ExecutorConfig> = {
  type: 'executor',
  role: 'executor',
  config: fields.overwrite(withPasswordApart),
  secrets: ['secret', 'password'],
  address: ({ url }) => url,
  // A plan would be carried out, so a test can only knock.
  async test(link) {
    const { status } = await link.http(urlOf(link.config))
    if (status >= 300 && status < 400) throw new ProviderError(`HTTP ${status}: redirects are not followed`)
    // A server that takes only POST answers 404, 405 or 501.
    if (status === 401 || (status >= 500 && status !== 501)) throw new ProviderError(`HTTP ${status}`)
    return `A server, with HTTP ${status} to a GET. No plan was sent.`
  },
}
