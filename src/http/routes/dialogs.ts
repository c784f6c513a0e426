import { z } from 'zod'
import { MODES, WAITS } from '../../../machines/vocabulary.js'
import {
  dialogViewSchema,
  historyEntrySchema,
  inboxSchema,
  pageSchema,
  planStatusSchema,
  WAITING_KINDS,
} from '../../contract/answers.js'
import { RawJson } from '../../contract/json.js'
import { id, oneOf, optional } from '../../contract/lenient.js'
import { notFound } from '../../contract/problem.js'
import { maySend } from '../../dialogs/may-send.js'
import { seqOfPlan } from '../../dialogs/plan-id.js'
import { readRecord } from '../../dialogs/record.js'
import { type DialogKey, readDialogState } from '../../dialogs/state.js'
import { readableViews, viewOf } from '../../engine/views.js'
import { countWaiting } from '../../store/dialogs/count-waiting.js'
import { eraseDialog } from '../../store/dialogs/erase-dialog.js'
import { listDialogs } from '../../store/dialogs/list-dialogs.js'
import { type HistoryRow, listHistory } from '../../store/dialogs/list-history.js'
import { readPlan } from '../../store/dialogs/read-plan.js'
import { readStates, type StateRow } from '../../store/dialogs/read-states.js'
import { int4, mapItems, order, page, pageOf, paging } from '../paging.js'
import { ADMINS, ANY_KEY, type Call, json, noContent, type Route, route, TENANT } from '../route.js'

export const DIALOG = `${TENANT}/dialogs/:dialog_id`
/** Counting stops here, so that the inbox costs the same however many wait. */
const COUNT_LIMIT = 1000

export function dialogKey({ tenantId, dialogId }: Call): DialogKey {
  return { tenantId, dialogId }
}

async function readExisting(call: Call): Promise<StateRow> {
  const { tenantId, dialogId } = dialogKey(call)
  const [row] = await readStates(call.runtime.store.db, tenantId, [dialogId])
  if (!row) throw notFound('dialog')
  return row
}

function historyEntry({ seq, type, atMs, actor, traceId, input, record }: HistoryRow): object {
  const at = new Date(atMs).toISOString()
  return { ...readRecord(record), seq, type, at, actor, trace_id: traceId, input: input && new RawJson(input) }
}

export const dialogRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/dialogs`,
    access: ANY_KEY,
    summary: 'List dialogs, longest waiting first',
    query: z.object({
      wait_for_event: optional(oneOf(WAITS)),
      waiting_for: optional(oneOf([...WAITING_KINDS, 'any'])),
      operator_mode: optional(oneOf(MODES)),
      status: optional(oneOf(['open', 'closed'])),
      assignee: optional(id),
      ...paging(z.tuple([z.number().min(0).max(1e14).nullable(), id])),
    }),
    answer: pageSchema(dialogViewSchema),
    async handle({ runtime, tenantId, query }) {
      const { wait_for_event: event, waiting_for: kind, operator_mode: mode, status, assignee, cursor, limit } = query
      const waitingFor = [event, kind].filter((value) => value !== undefined && value !== 'any') as string[]
      const filter = { waitingFor, onlyWaiting: kind === 'any', mode, status, assignee }
      const rows = await listDialogs(runtime.store.db, tenantId, filter, cursor, limit + 1)
      const { items, next_cursor } = page(rows, limit, (row) => [row.sinceMs, row.dialogId])
      return json({ items: await readableViews(runtime, tenantId, items), next_cursor })
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/inbox`,
    access: ANY_KEY,
    summary: 'Count the dialogs in each kind of wait',
    answer: inboxSchema,
    handle: async ({ runtime, tenantId }) =>
      json({ counts: await countWaiting(runtime.store.db, tenantId, COUNT_LIMIT), count_limit: COUNT_LIMIT }),
  }),
  route({
    method: 'GET',
    path: DIALOG,
    access: ANY_KEY,
    summary: 'Read a dialog',
    answer: dialogViewSchema,
    handle: async (call) => json(await viewOf(call.runtime, call.tenantId, await readExisting(call))),
  }),
  route({
    method: 'DELETE',
    path: DIALOG,
    access: ADMINS,
    summary: 'Erase a dialog with its history, deliveries and log entries',
    status: 204,
    async handle(call) {
      if (!(await eraseDialog(call.runtime.store.db, dialogKey(call)))) throw notFound('dialog')
      call.runtime.changes.add(dialogKey(call))
      return noContent()
    },
  }),
  route({
    method: 'GET',
    path: `${DIALOG}/events`,
    access: ANY_KEY,
    summary: "Read a dialog's history",
    query: z.object({ order, ...paging(int4) }),
    answer: pageSchema(historyEntrySchema),
    async handle(call) {
      const { cursor: afterSeq, limit, order: direction } = call.query
      const rows = await listHistory(call.runtime.store.db, dialogKey(call), {
        afterSeq,
        limit,
        newestFirst: direction === 'newest',
      })
      if (rows.length === 0) await readExisting(call)
      return json(
        mapItems(
          pageOf(rows, rows.at(-1)?.hasNext === true, (row) => row.seq),
          historyEntry,
        ),
      )
    },
  }),
  route({
    method: 'GET',
    path: `${DIALOG}/plans/:plan_id`,
    access: ANY_KEY,
    summary: 'Read a plan, and whether it may still be sent',
    answer: planStatusSchema,
    async handle(call) {
      const { store, cache } = call.runtime
      const key = dialogKey(call)
      const planId = call.param('plan_id')
      const seq = seqOfPlan(planId) ?? 0
      const [row] = await readPlan(store.db, { ...key, seq })
      const plan = row && readRecord(row.record).plan
      if (!row || plan?.plan_id !== planId) throw notFound('plan')
      const { settings } = await cache.tenant(key.tenantId, row.revision)
      const stored = { seq, plan, author: row.author, isOvertaken: row.is_overtaken }
      return json({ plan, may_send: maySend(stored, readDialogState(row.state), settings) })
    },
  }),
]
