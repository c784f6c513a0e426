import { z } from 'zod'
import { Problem } from '../../contract/problem.js'
import { readBacklog } from '../../store/upkeep/read-backlog.js'
import { assertTenant } from '../access.js'
import { ANY_KEY, json, type Route, route } from '../route.js'

const ok = z.object({ status: z.literal('ok') })

export const operationRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/healthz',
    access: 'public',
    summary: 'The process is up',
    answer: ok,
    handle: () => json({ status: 'ok' }),
  }),
  route({
    method: 'GET',
    path: '/readyz',
    access: 'public',
    summary: 'The database takes writes, background work runs, and the service is not stopping',
    answer: ok,
    async handle({ runtime }) {
      if (runtime.stopping.aborted) throw new Problem(503, 'stopping', 'The service is stopping.')
      await runtime.readiness.assertReady()
      return json({ status: 'ok' })
    },
  }),
  route({
    method: 'GET',
    path: '/metrics',
    access: ANY_KEY,
    summary: 'Prometheus metrics. They cover all tenants, so the key must too',
    answer: 'text/plain',
    async handle({ runtime, caller }) {
      assertTenant(caller, null)
      const backlog = await readBacklog(runtime.store.db).catch(() => null)
      const text = await runtime.metrics.scrape(backlog, runtime.now())
      return new Response(text, { headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' } })
    },
  }),
]
