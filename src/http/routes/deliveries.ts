import { z } from 'zod'
import { deliverySchema, pageSchema } from '../../contract/answers.js'
import { id, oneOf, optional } from '../../contract/lenient.js'
import { notFound } from '../../contract/problem.js'
import { listDeliveries } from '../../store/outbox/list-deliveries.js'
import { retryDelivery } from '../../store/outbox/retry-delivery.js'
import { shareOfLane } from '../../tenants/wiring.js'
import { int4, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, json, type Route, route, TENANT } from '../route.js'

export const deliveryRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/deliveries`,
    access: ANY_KEY,
    summary: 'List the plans that have not been delivered',
    query: z.object({ status: optional(oneOf(['pending', 'dead'])), ...paging(z.tuple([id, int4, id.optional()])) }),
    answer: pageSchema(deliverySchema),
    async handle({ runtime, tenantId, query: { status, cursor, limit } }) {
      const rows = await listDeliveries(runtime.store.db, tenantId, status, cursor, limit + 1)
      return json(page(rows, limit, (row) => [row.dialog_id, row.seq, row.lane]))
    },
  }),
  route({
    method: 'POST',
    path: `${TENANT}/deliveries/:plan_id/retry`,
    access: ADMINS,
    summary: 'Try a dead or pending plan again now',
    answer: deliverySchema,
    async handle({ runtime, tenantId, param }) {
      const tenant = await runtime.cache.current(tenantId)
      const delivery = await retryDelivery(runtime.store.db, tenantId, param('plan_id'), runtime.now(), (key) =>
        shareOfLane(tenant, key),
      )
      if (!delivery) throw notFound('undelivered plan')
      runtime.wakeDelivery()
      runtime.changes.add({ tenantId, dialogId: delivery.dialog_id })
      return json(delivery)
    },
  }),
]
