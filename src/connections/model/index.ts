// A model behind the OpenAI-compatible API, as the writer of replies.
import type { Provider } from '../provider.js'
import { complete, objectSchema } from './chat.js'
import { type ModelConfig, modelConfig } from './config.js'
import { readReply, replySchema } from './reply.js'
import { systemMessage } from './system-message.js'
import { turnsOf } from './turns.js'

export const model: Provider<ModelConfig> = {
  type: 'model',
  role: 'model',
  config: modelConfig,
  secrets: ['key'],
  address: ({ url }) => url,

  // Not `GET /models`, which some servers answer without a key, and which says nothing of credit or of schemas.
  async test(link) {
    const answer = await complete(link, {
      messages: [{ role: 'user', content: 'This is a connection test. Answer with the JSON {"ok": true}.' }],
      name: 'connection_test',
      schema: objectSchema({ ok: { type: 'boolean' } }),
    })
    return answer.model
  },

  async write(link, request) {
    const { content } = await complete(link, {
      messages: [{ role: 'system', content: systemMessage(request, link.settings, link.now()) }, ...turnsOf(request)],
      name: 'reply',
      schema: replySchema(request),
    })
    return readReply(content, request)
  },
}
