import { playgroundAnswerSchema, playgroundRequestSchema } from '../../contract/playground.js'
import { Problem, validate } from '../../contract/problem.js'
import { json, type Route, route, TENANT } from '../route.js'
import { Slots } from '../slots.js'

const chats = new Slots(8, 'playground chats')

export const playgroundRoutes: Route[] = [
  route({
    method: 'POST',
    path: `${TENANT}/playground`,
    access: ['pipeline'],
    summary: "Try a chat with the saved settings and the tenant's model, storing and sending nothing",
    body: playgroundRequestSchema,
    answer: playgroundAnswerSchema,
    isSlow: true,
    async handle({ runtime, tenantId, body, hono }) {
      const request = validate(playgroundRequestSchema, body().value)
      const signal = AbortSignal.any([hono.req.raw.signal, runtime.stopping])
      const release = chats.take(tenantId)
      const tried = await runtime.connections.tryChat(tenantId, request, signal).finally(release)
      // The model is not to be blamed for that.
      if (signal.aborted) throw new Problem(503, 'overloaded', 'The service is stopping. Post the chat again.')
      return json(tried)
    },
  }),
]
