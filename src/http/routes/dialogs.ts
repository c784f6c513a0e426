import { z } from 'zod'
import { dialogViewSchema, historyEntrySchema, pageSchema, planStatusSchema } from '../../contract/answers.js'
import { transcriptItemSchema } from '../../contract/conversation.js'
import { RawJson, stringifyJson } from '../../contract/json.js'
import { notFound } from '../../contract/problem.js'
import { shownEntry } from '../../dialogs/entry.js'
import { maySend, storedPlan } from '../../dialogs/may-send.js'
import { seqOfPlan } from '../../dialogs/plan-id.js'
import { readRecord } from '../../dialogs/record.js'
import { type DialogKey, readDialogState } from '../../dialogs/state.js'
import { readSpoken } from '../../engine/transcript.js'
import { viewOf } from '../../engine/views.js'
import { eraseDialog } from '../../store/dialogs/erase-dialog.js'
import { charsIn, type HistoryRow, listHistory } from '../../store/dialogs/list-history.js'
import { readPlan } from '../../store/dialogs/read-plan.js'
import { readStates, type StateRow } from '../../store/dialogs/read-states.js'
import { int4, mapItems, order, pageOf, paging } from '../paging.js'
import { ADMINS, ANY_KEY, type Call, jsonFromStored, noContent, type Route, route, TENANT } from '../route.js'

export const DIALOG = `${TENANT}/dialogs/:dialog_id`

export function dialogKey({ tenantId, dialogId }: Call): DialogKey {
  return { tenantId, dialogId }
}

async function readExisting(call: Call): Promise<StateRow> {
  const { tenantId, dialogId } = dialogKey(call)
  const [row] = await readStates(call.runtime.store.db, tenantId, [dialogId])
  if (!row) throw notFound('dialog')
  return row
}

/** As text, so that only one record of a page is parsed at a time. */
function historyEntry(row: HistoryRow): RawJson {
  return new RawJson(stringifyJson(shownEntry(row, readRecord(row.record))))
}

export const dialogRoutes: Route[] = [
  route({
    method: 'GET',
    path: DIALOG,
    access: ANY_KEY,
    summary: 'Read a dialog',
    answer: dialogViewSchema,
    async handle(call) {
      const row = await readExisting(call)
      return jsonFromStored(call, row.state.length, () => viewOf(call.runtime, call.tenantId, row))
    },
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
      return jsonFromStored(call, charsIn(rows), () =>
        mapItems(
          pageOf(rows, rows.at(-1)?.hasNext === true, (row) => row.seq),
          historyEntry,
        ),
      )
    },
  }),
  route({
    method: 'GET',
    path: `${DIALOG}/transcript`,
    access: ANY_KEY,
    summary: 'Read who said what, with the status of each reply',
    query: z.object({ order, ...paging(z.tuple([int4, int4])) }),
    answer: pageSchema(transcriptItemSchema),
    async handle(call) {
      const { cursor: from, limit, order: direction } = call.query
      const { state: storedState } = await readExisting(call)
      const { db } = call.runtime.store
      const { settings } = await call.runtime.cache.current(call.tenantId)
      const { chars, build } = await readSpoken(
        db,
        dialogKey(call),
        { storedState, settings },
        {
          from,
          limit,
          newestFirst: direction === 'newest',
        },
      )
      return jsonFromStored(call, chars, () => {
        const { items, next } = build()
        return pageOf(items, next !== null, () => next)
      })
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
      if (!row) throw notFound('plan')
      const { settings } = await cache.tenant(key.tenantId, row.revision)
      return jsonFromStored(call, row.record.length + row.state.length, () => {
        const record = readRecord(row.record)
        if (record.plan?.plan_id !== planId) throw notFound('plan')
        const stored = storedPlan(seq, record, row.author, row.is_overtaken)
        return { plan: stored.plan, may_send: maySend(stored, readDialogState(row.state), settings) }
      })
    },
  }),
]
