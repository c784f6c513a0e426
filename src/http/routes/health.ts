import { healthSchema } from '../../contract/health.js'
import { ANY_KEY, json, type Route, route, TENANT } from '../route.js'

export const healthRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/health`,
    access: ANY_KEY,
    summary: 'Read what is set up to send, what is failing, and how many plans wait',
    answer: healthSchema,
    handle: async ({ runtime, tenantId }) => json(await runtime.connections.health(tenantId)),
  }),
]
