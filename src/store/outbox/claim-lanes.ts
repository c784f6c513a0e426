import { sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { lanes } from '../schema.js'
import { fromMs, statement } from '../store.js'

const due = (isFailing: boolean, limit: string): ReturnType<typeof sql> => sql`
  select tenant_id, dialog_id from ${lanes}
  where queued > 0 and is_failing = ${sql.raw(String(isFailing))} and due_at <= ${fromMs(sql.placeholder('nowMs'))}
  order by due_at limit ${sql.placeholder(limit)}::int for update skip locked`

/** Leases due lanes. Failing ones have a limit of their own, so that they cannot crowd out the rest. */
export const claimLanes = statement<
  { nowMs: number; untilMs: number; lease: string; healthy: number; failing: number },
  DialogKey & { isFailing: boolean }
>(
  'claim_lanes',
  sql`
    with healthy as materialized (${due(false, 'healthy')}), failing as materialized (${due(true, 'failing')})
    update ${lanes} lane set due_at = ${fromMs(sql.placeholder('untilMs'))}, lease = ${sql.placeholder('lease')}::uuid
    from (table healthy union all table failing) due
    where ${sameDialog('lane', 'due')}
    returning lane.tenant_id as "tenantId", lane.dialog_id as "dialogId", lane.is_failing as "isFailing"`,
)
