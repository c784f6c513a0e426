import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { pageSchema } from '../../contract/answers.js'
import { escalationEntrySchema } from '../../contract/escalation-entry.js'
import { RawJson } from '../../contract/json.js'
import { id, optional, withoutPadding, writtenId } from '../../contract/lenient.js'
import { validate } from '../../contract/problem.js'
import { checkLoop } from '../../governance/check-loop.js'
import { loopCheckSchema } from '../../governance/loop-logs.js'
import type { Db } from '../../store/store.js'
import { checkAgainstLog, listEscalations } from '../../store/tenants/escalation-log.js'
import { storedIds } from '../../store/tenants/padded-ids.js'
import { readTenant } from '../../store/tenants/read-tenant.js'
import { mapItems, order, page, paging } from '../paging.js'
import { ANY_KEY, json, type Route, route, TENANT } from '../route.js'

const EXPORT_BATCH = 500

/** The first read comes before the answer starts, so that a database that is away is still a 503. */
async function exportLog(db: Db, tenantId: string): Promise<ReadableStream<Uint8Array>> {
  let rows = await listEscalations(db, tenantId, { limit: EXPORT_BATCH })
  let opening = '['
  return new ReadableStream({
    async pull(controller) {
      if (rows.length === 0) {
        controller.enqueue(Buffer.from(opening === '[' ? '[]\n' : '\n]\n'))
        return controller.close()
      }
      controller.enqueue(Buffer.from(`${opening}\n${rows.map((row) => row.entry).join(',\n')}`))
      opening = ','
      rows = await listEscalations(db, tenantId, { limit: EXPORT_BATCH, afterPosition: rows.at(-1)?.position })
    },
  })
}

export const escalationRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/escalations`,
    access: ANY_KEY,
    summary: 'List the escalation log',
    query: z.object({ loop_id: optional(id), dialog_id: optional(id), order, ...paging(z.int().min(0)) }),
    answer: pageSchema(escalationEntrySchema),
    async handle({ runtime, tenantId, query }) {
      const { loop_id: loopId, dialog_id: named, cursor: afterPosition, limit } = query
      const dialog = named === undefined ? undefined : writtenId(withoutPadding(named), named)
      const { dialogId } = await storedIds(runtime.store.db, { id: tenantId, padded: null }, dialog)
      const filter = { loopId, dialogId, afterPosition, newestFirst: query.order === 'newest', limit: limit + 1 }
      const rows = await listEscalations(runtime.store.db, tenantId, filter)
      return json(
        mapItems(
          page(rows, limit, (row) => row.position),
          (row) => new RawJson(row.entry),
        ),
      )
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/plan_escalation_log.json`,
    access: ANY_KEY,
    summary: 'Export the whole escalation log',
    answer: z.array(escalationEntrySchema),
    handle: async ({ runtime, tenantId }) =>
      new Response(await exportLog(runtime.store.db, tenantId), {
        headers: { 'content-type': 'application/json' },
      }),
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
      const { fallback } = (await readTenant(db, tenantId)).settings
      return json(
        await checkAgainstLog(db, tenantId, loopId, (logged) =>
          checkLoop(request, { logged, fallback, entryId: randomUUID(), nowMs: runtime.now() }),
        ),
      )
    },
  }),
]
