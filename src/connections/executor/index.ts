// A tenant's own executor. Its plans go out as those for EXECUTOR_URL do.
import { z } from 'zod'
import { executorSecret, urlField } from '../../contract/connections.js'
import { optional } from '../../contract/lenient.js'
import { type Provider, ProviderError } from '../provider.js'

const config = z.strictObject({ url: urlField, secret: optional(executorSecret.meta({ writeOnly: true })) })

export type ExecutorConfig = z.output<typeof config>

export const executor: Provider<ExecutorConfig> = {
  type: 'executor',
  role: 'executor',
  config,
  secrets: ['secret'],
  address: ({ url }) => url,
  // A plan would be carried out, so a test can only knock.
  async test(link) {
    const { status } = await link.http(link.config.url)
    if (status >= 300 && status < 400) throw new ProviderError(`HTTP ${status}: redirects are not followed`)
    if (status >= 502) throw new ProviderError(`HTTP ${status}`)
    return `A server, with HTTP ${status} to a GET. No plan was sent.`
  },
}
