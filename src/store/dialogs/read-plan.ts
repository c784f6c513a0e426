import { sql } from 'drizzle-orm'
import type { Author } from '../../../machines/dialog/outputs.js'
import { dialogs, events, outbox, tenants } from '../schema.js'
import { statement } from '../store.js'

export interface PlanRow {
  state: string
  revision: string | null
  record: string
  author: Author
  is_overtaken: boolean
}

/** For the entry `e`: its plan has been dead, and a later reply has left the outbox. */
export const isOvertaken = sql`
  case when e.was_dead then exists (
    select from ${events} later
    where later.tenant_id = e.tenant_id and later.dialog_id = e.dialog_id and later.seq > e.seq and later.replied
      and not exists (
        select from ${outbox} q where q.tenant_id = later.tenant_id and q.dialog_id = later.dialog_id and q.seq = later.seq
          and q.lane = 'main')
  ) else false end`

export const readPlan = statement<{ tenantId: string; dialogId: string; seq: number }, PlanRow>(
  'read_plan',
  sql`
    select d.state, t.revision::text, e.record, e.author, ${isOvertaken} as is_overtaken
    from ${events} e
    join ${dialogs} d using (tenant_id, dialog_id)
    left join ${tenants} t using (tenant_id)
    where e.tenant_id = ${sql.placeholder('tenantId')} and e.dialog_id = ${sql.placeholder('dialogId')}
      and e.seq = ${sql.placeholder('seq')}`,
)
