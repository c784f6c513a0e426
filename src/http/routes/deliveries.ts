import { z } from 'zod'
import { faultCodeOf } from '../../connections/fault-code.js'
import { detailsOf } from '../../connections/lanes/details.js'
import { type Delivery, deliverySchema, pageSchema } from '../../contract/answers.js'
import {
  type DetailedDelivery,
  detailedDeliverySchema,
  type Retried,
  retriedSchema,
} from '../../contract/deliveries.js'
import { boolean, id, oneOf, optional, withoutPadding, writtenId } from '../../contract/lenient.js'
import { notFound, Problem } from '../../contract/problem.js'
import { findDeliveries, listDeliveries, type OutboxRow, positionOf } from '../../store/outbox/list-deliveries.js'
import { discardDeliveries, retryDeliveries } from '../../store/outbox/retry-delivery.js'
import { storedIds } from '../../store/tenants/padded-ids.js'
import { shareOfLane } from '../../tenants/wiring.js'
import { int4, mapItems, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, type Call, json, noContent, type Route, route, TENANT } from '../route.js'

const RETRY_BATCH = 100

function toDelivery(row: OutboxRow): Delivery {
  return {
    plan_id: row.planId,
    dialog_id: row.dialogId,
    seq: row.seq,
    lane: row.lane,
    status: row.isDead ? 'dead' : 'pending',
    attempts: row.attempts,
    last_error: row.lastError,
    error_code: row.lastError === null ? null : faultCodeOf(row.lastError),
    queued_at: row.queuedAt.toISOString(),
  }
}

/** One at a time, so that only one dialog's state is in memory. */
async function withDetails({ runtime, tenantId }: Call, rows: OutboxRow[]): Promise<DetailedDelivery[]> {
  const tenant = await runtime.cache.current(tenantId)
  const items: DetailedDelivery[] = []
  for (const row of rows) items.push({ ...toDelivery(row), details: await detailsOf(runtime, tenant, row) })
  return items
}

async function rowsOfPlan({ runtime, tenantId, param }: Call): Promise<OutboxRow[]> {
  const rows = await findDeliveries(runtime.store.db, tenantId, param('plan_id'))
  if (rows.length === 0) throw notFound('undelivered plan')
  return rows
}

function announce({ runtime }: Call, rows: OutboxRow[]): void {
  for (const { tenantId, dialogId } of rows) runtime.changes.add({ tenantId, dialogId })
}

async function retry(call: Call, rows: OutboxRow[]): Promise<void> {
  const { runtime, tenantId } = call
  const tenant = await runtime.cache.current(tenantId)
  await retryDeliveries(runtime.store.db, rows, runtime.now(), (key) => shareOfLane(tenant, key))
  runtime.wakeDelivery()
  announce(call, rows)
}

/** In the list's order, so that each plan is tried once, and a dialog's earlier plans first. */
async function retryStuck(call: Call): Promise<Retried> {
  const { runtime, tenantId } = call
  const result = { retried: 0, muted: 0 }
  for (let last: OutboxRow | undefined; ; ) {
    if (runtime.stopping.aborted)
      throw new Problem(503, 'interrupted', 'The service is stopping. Retry the rest later.')
    const filter = { status: 'stuck', after: last && positionOf(last), limit: RETRY_BATCH } as const
    const rows = await listDeliveries(runtime.store.db, tenantId, filter)
    if (rows.length === 0) return result
    result.muted += (await withDetails(call, rows)).filter(({ details }) => details?.for_client === 'muted').length
    await retry(call, rows)
    result.retried += rows.length
    last = rows.at(-1)
  }
}

export const deliveryRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/deliveries`,
    access: ANY_KEY,
    summary: 'List the plans that have not been delivered',
    query: z.object({
      status: optional(oneOf(['pending', 'dead', 'stuck'])).meta({
        description: '`stuck` is the dead, and the pending that have failed or wait behind one that has',
      }),
      dialog_id: optional(id),
      details: optional(boolean),
      ...paging(z.tuple([id, int4, id.optional()])),
    }),
    answer: pageSchema(detailedDeliverySchema),
    async handle(call) {
      const { runtime, tenantId, query } = call
      const { status, dialog_id: named, cursor: after, limit } = query
      const dialog = named === undefined ? undefined : writtenId(withoutPadding(named), named)
      const { dialogId } = await storedIds(runtime.store.db, { id: tenantId, padded: null }, dialog)
      const filter = { status, dialogId: dialog && dialogId, after, limit: limit + 1 }
      const rows = page(await listDeliveries(runtime.store.db, tenantId, filter), limit, positionOf)
      return json(query.details ? { ...rows, items: await withDetails(call, rows.items) } : mapItems(rows, toDelivery))
    },
  }),
  route({
    method: 'POST',
    path: `${TENANT}/deliveries/retry`,
    access: ADMINS,
    summary: 'Try every stuck plan again now',
    answer: retriedSchema,
    isSlow: true,
    handle: async (call) => json(await retryStuck(call)),
  }),
  route({
    method: 'POST',
    path: `${TENANT}/deliveries/:plan_id/retry`,
    access: ADMINS,
    summary: 'Try a dead or pending plan again now',
    answer: deliverySchema,
    async handle(call) {
      const rows = await rowsOfPlan(call)
      await retry(call, rows)
      const dead = rows.find(({ isDead }) => isDead)
      const revived = dead && { ...dead, isDead: false, attempts: 0, queuedAt: new Date(call.runtime.now()) }
      return json(toDelivery(revived ?? (rows[0] as OutboxRow)))
    },
  }),
  route({
    method: 'DELETE',
    path: `${TENANT}/deliveries/:plan_id`,
    access: ADMINS,
    summary: 'Give a dead plan up for good',
    status: 204,
    async handle(call) {
      const rows = await rowsOfPlan(call)
      if (!(await discardDeliveries(call.runtime.store.db, rows)))
        throw new Problem(409, 'not_dead', 'This plan is still being tried. Only a dead one can be given up.')
      announce(call, rows)
      return noContent()
    },
  }),
]
