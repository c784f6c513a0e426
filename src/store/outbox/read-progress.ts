import { sql } from 'drizzle-orm'
import type { Receipt } from '../../../machines/dialog/context.js'
import type { DialogKey } from '../../dialogs/state.js'
import { events, outbox, receipts } from '../schema.js'
import { type Db, statement } from '../store.js'

/** How far a plan's reply has got. */
export interface Progress {
  receipt: Receipt | null
  /** Its main lane has yet to deliver it. */
  isQueued: boolean
  wasMuted: boolean
}

const { placeholder } = sql

const read = statement<
  { tenantId: string; dialogId: string; seq: number; key: string },
  Omit<Progress, 'receipt'> & { receipt: string | null }
>(
  'read_progress',
  sql`
    select was_muted is true as "wasMuted",
      (select receipt from ${receipts} r
        where r.tenant_id = e.tenant_id and r.dialog_id = e.dialog_id and r.key = ${placeholder('key')}) as receipt,
      exists (select from ${outbox} q
        where q.tenant_id = e.tenant_id and q.dialog_id = e.dialog_id and q.seq = e.seq and lane = 'main' and not is_dead
        offset 0) as "isQueued"
    from ${events} e
    where tenant_id = ${placeholder('tenantId')} and dialog_id = ${placeholder('dialogId')} and seq = ${placeholder('seq')}`,
)

/** Null once the dialog has been erased. */
export async function readProgress(db: Db, key: DialogKey, seq: number, planId: string): Promise<Progress | null> {
  const [row] = await read(db, { tenantId: key.tenantId, dialogId: key.dialogId, seq, key: `reply:${planId}` })
  return row ? { ...row, receipt: JSON.parse(row.receipt ?? 'null') } : null
}
