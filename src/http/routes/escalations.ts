import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { pageSchema } from '../../contract/answers.js'
import { escalationEntrySchema } from '../../contract/escalation-entry.js'
import { detailedEntrySchema, handoverSchema } from '../../contract/handovers.js'
import { RawJson } from '../../contract/json.js'
import { boolean, id, instant, optional, withoutPadding, writtenId } from '../../contract/lenient.js'
import { validate } from '../../contract/problem.js'
import { describeHandovers, withDetails } from '../../engine/handovers.js'
import { checkLoop, setsOf } from '../../governance/check-loop.js'
import { loopCheckSchema } from '../../governance/loop-logs.js'
import { listHandovers } from '../../store/dialogs/list-handovers.js'
import { checkAgainstLog, listEscalations } from '../../store/tenants/escalation-log.js'
import { storedIds } from '../../store/tenants/padded-ids.js'
import { exportLog } from '../export-log.js'
import { int4, mapItems, order, page, paging } from '../paging.js'
import { ANY_KEY, json, type Route, route, TENANT } from '../route.js'

const MAX_TIME_MS = Date.UTC(9999, 0)

export const escalationRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/escalations`,
    access: ANY_KEY,
    summary: 'List the escalation log',
    query: z.object({
      loop_id: optional(id),
      dialog_id: optional(id),
      details: optional(boolean).meta({ description: "Adds a dialog's client and breaches to its entries" }),
      order,
      ...paging(z.int().min(0)),
    }),
    answer: pageSchema(detailedEntrySchema),
    async handle({ runtime, tenantId, query }) {
      const { loop_id: loopId, dialog_id: named, cursor: afterPosition, limit } = query
      const dialog = named === undefined ? undefined : writtenId(withoutPadding(named), named)
      const { dialogId } = await storedIds(runtime.store.db, { id: tenantId, padded: null }, dialog)
      const filter = { loopId, dialogId, afterPosition, newestFirst: query.order === 'newest', limit: limit + 1 }
      const rows = await listEscalations(runtime.store.db, tenantId, filter)
      const found = page(rows, limit, (row) => row.position)
      if (!query.details) return json(mapItems(found, (row) => new RawJson(row.entry)))
      const entries = found.items.map((row) => JSON.parse(row.entry))
      return json({ ...found, items: await withDetails(runtime.store.db, tenantId, entries) })
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/handovers`,
    access: ANY_KEY,
    summary: 'List the escalations that the stats count, whatever their cause, the newest first',
    query: z.object({ since: optional(instant), ...paging(z.tuple([z.int().min(0).max(MAX_TIME_MS), id, int4])) }),
    answer: pageSchema(handoverSchema),
    async handle({ runtime, tenantId, query: { since, cursor, limit } }) {
      const { db } = runtime.store
      const rows = await listHandovers(db, tenantId, { sinceMs: since, before: cursor, limit: limit + 1 })
      const found = page(rows, limit, ({ atMs, dialogId, seq }) => [Math.round(atMs), dialogId, seq])
      return json({ ...found, items: await describeHandovers(db, tenantId, found.items) })
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/plan_escalation_log.json`,
    access: ANY_KEY,
    summary: 'Export the whole escalation log',
    answer: z.array(escalationEntrySchema),
    isSlow: true,
    async handle({ runtime, tenantId, hono }) {
      // Nobody would ever read, or close, the body of an answer to HEAD.
      const body = hono.req.method === 'HEAD' ? null : await exportLog(runtime.store.db, tenantId, hono.req.raw.signal)
      return new Response(body, { headers: { 'content-type': 'application/json' } })
    },
  }),
  route({
    method: 'POST',
    path: `${TENANT}/loops/:loop_id/check`,
    access: ['pipeline'],
    summary: "Check whether every plan of another agent's loop was rejected",
    body: loopCheckSchema,
    answer: z.object({
      escalated: z.boolean(),
      entry: escalationEntrySchema.nullable(),
      adjusted_weights: z.record(z.string(), z.number()).nullable(),
    }),
    async handle({ runtime, tenantId, param, body }) {
      const { db } = runtime.store
      const loopId = param('loop_id')
      const request = { loopId, ...validate(loopCheckSchema, body().value) }
      const { fallback } = (await runtime.cache.current(tenantId)).settings
      const setId = setsOf(request).at(-1)?.comparison_set_id ?? ''
      return json(
        await checkAgainstLog(db, { tenantId, loopId, setId }, (logged) =>
          checkLoop(request, { logged, fallback, entryId: randomUUID(), nowMs: runtime.now() }),
        ),
      )
    },
  }),
]
