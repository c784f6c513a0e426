// An escalation's details are read off its history entry, so they go when that is pruned or erased.
import type { EscalationEntry } from '../contract/escalation-entry.js'
import type { DetailedEntry, Details, Handover } from '../contract/handovers.js'
import type { EntryRecord } from '../dialogs/entry.js'
import { seqOfPlan } from '../dialogs/plan-id.js'
import { readRecord } from '../dialogs/record.js'
import { clientOf } from '../dialogs/view.js'
import { type HandoverRow, readContacts } from '../store/dialogs/list-handovers.js'
import { readHistoryRanges } from '../store/dialogs/scan-history.js'
import type { Db } from '../store/store.js'

interface Place {
  dialogId: string
  seq: number
}

type Explanation = Pick<Handover, 'breaches' | 'why'> & { planId: string | undefined }

function explain({ plan, governance }: EntryRecord): Explanation {
  // Each candidate may have failed the same check.
  const breaches = new Map(governance?.rejections.map(({ plan_id: _, ...breach }) => [JSON.stringify(breach), breach]))
  const why = plan && { reason: plan.reason, reason_code: plan.reason_code, reason_params: plan.reason_params }
  return { planId: plan?.plan_id, breaches: [...breaches.values()], why }
}

async function detailsAt(db: Db, tenantId: string, places: Place[]): Promise<(Details & Explanation)[]> {
  const explained = new Map<string, Explanation>()
  const ranges = places.map(({ dialogId, seq }) => ({ dialogId, firstSeq: seq, lastSeq: seq }))
  for await (const rows of readHistoryRanges(db, tenantId, ranges))
    for (const row of rows) explained.set(`${row.seq} ${row.dialogId}`, explain(readRecord(row.record)))
  const rows = await readContacts(
    db,
    tenantId,
    places.map(({ dialogId }) => dialogId),
  )
  const contacts = new Map(rows.map(({ dialogId, contact }) => [dialogId, contact]))
  return places.map(({ dialogId, seq }) => ({
    client: clientOf(JSON.parse(contacts.get(dialogId) ?? '{}')),
    ...(explained.get(`${seq} ${dialogId}`) ?? { planId: undefined, breaches: [], why: null }),
  }))
}

export async function describeHandovers(db: Db, tenantId: string, rows: HandoverRow[]): Promise<Handover[]> {
  return (await detailsAt(db, tenantId, rows)).map(({ client, breaches, why }, at) => {
    const { dialogId, seq, atMs, cause, actor } = rows[at] as HandoverRow
    return {
      dialog_id: dialogId,
      seq,
      at: new Date(Math.round(atMs)).toISOString(),
      cause,
      actor,
      client,
      why,
      breaches,
    }
  })
}

/** A dialog's entry has its plan's id. Another agent's has no dialog, and stays as it is. */
export async function withDetails(db: Db, tenantId: string, entries: EscalationEntry[]): Promise<DetailedEntry[]> {
  const places = entries.map((entry) => ({ dialogId: entry.dialog_id ?? '', seq: seqOfPlan(entry.log_entry_id) ?? 0 }))
  return (await detailsAt(db, tenantId, places)).map(({ client, breaches, planId }, at) => {
    const entry = entries[at] as EscalationEntry
    if (entry.dialog_id === null) return entry
    return { ...entry, client, breaches: planId === entry.log_entry_id ? breaches : [] }
  })
}
