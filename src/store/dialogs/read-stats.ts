import { sql } from 'drizzle-orm'
import type { Stats } from '../../contract/answers.js'
import { events } from '../schema.js'
import { type Db, fromMs, query } from '../store.js'
import { readTenant } from '../tenants/read-tenant.js'
import { LATEST_SPOT_CHECKS, suggestionsFrom } from './suggestions.js'

interface Row {
  drafts: string | null
  spot_checks: string | null
  escalations: string | null
  total: number
  alone: number
  waits: number
  median_ms: number | null
  p90_ms: number | null
}

function toSeconds(ms: number | null): number | null {
  return ms === null ? null : Math.round(ms) / 1000
}

export async function readStats(db: Db, tenantId: string, sinceMs: number): Promise<Stats> {
  const rows = await query<Row>(
    db,
    sql`
      with recent as materialized (
        select type = 'message' as is_message, replied, answered_earlier, draft_goal, draft_outcome, escalation_cause, waited_ms,
          case when was_spot_check then at end as checked_at, seq
        from ${events} where tenant_id = ${tenantId} and seq > 0 and at >= ${fromMs(sinceMs)}
      )
      select
        (select json_agg(d order by goal)::text from (
          select draft_goal as goal,
            count(*) filter (where draft_outcome = 'approved') as approved,
            count(*) filter (where draft_outcome = 'edited') as edited,
            count(*) filter (where draft_outcome = 'rejected') as rejected,
            count(*) filter (where draft_outcome = 'timed_out') as timed_out
          from recent where draft_outcome is not null group by 1) d) as drafts,
        (select json_agg(s)::text from (
          select draft_goal as goal, count(*) as decided, count(*) filter (where draft_outcome = 'approved') as unchanged
          from (
            select draft_goal, draft_outcome,
              row_number() over (partition by draft_goal order by checked_at desc, seq desc, draft_outcome) as age
            from recent where checked_at is not null and draft_outcome <> 'timed_out') checks
          where age <= ${LATEST_SPOT_CHECKS}::int group by 1) s) as spot_checks,
        (select json_agg(e order by count desc, cause)::text from (
          select escalation_cause as cause, count(*) from recent where escalation_cause is not null group by 1) e) as escalations,
        count(*) filter (where is_message)::int as total,
        least(count(*) filter (where is_message),
          greatest(0, count(*) filter (where is_message and replied) + coalesce(sum(answered_earlier), 0)))::int as alone,
        count(waited_ms)::int as waits,
        percentile_cont(0.5) within group (order by waited_ms) as median_ms,
        percentile_cont(0.9) within group (order by waited_ms) as p90_ms
      from recent`,
  )
  const { drafts, spot_checks, escalations, total, alone, waits, median_ms, p90_ms } = rows[0] as Row
  const { settings } = await readTenant(db, tenantId)
  const byGoal: Stats['drafts'] = JSON.parse(drafts ?? '[]')
  return {
    since: new Date(sinceMs).toISOString(),
    drafts: byGoal,
    suggestions: suggestionsFrom(byGoal, JSON.parse(spot_checks ?? '[]'), settings.approval),
    messages: { total, answered_alone: alone, answered_alone_share: total === 0 ? null : alone / total },
    escalations: JSON.parse(escalations ?? '[]'),
    operator_wait: { count: waits, median_seconds: toSeconds(median_ms), p90_seconds: toSeconds(p90_ms) },
  }
}
