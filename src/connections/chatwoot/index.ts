// Chatwoot, as an agent bot. Its agents keep their own inbox.
import type { Provider } from '../provider.js'
import { checkToken, sendReply } from './api.js'
import { type ChatwootConfig, configSchema } from './config.js'
import { receive } from './hook.js'
import { watch } from './watch.js'

/** Instagram's. Chatwoot takes far more, and a messenger's refusal comes later, where only agents see it. */
const MAX_LENGTH = 1000

export const chatwoot: Provider<ChatwootConfig> = {
  type: 'chatwoot',
  role: 'channel',
  config: configSchema,
  secrets: ['token', 'webhook_secret'],
  address: ({ url }) => url,
  test: checkToken,
  // Chatwoot does not retry a 503.
  hook: { receive, isSigned: true },
  watch,
  watches: () => 'own',
  channel: { maxLength: MAX_LENGTH, send: sendReply },
}
