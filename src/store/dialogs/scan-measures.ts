// What the stats count, in reads that are each short however long the history is.
import { sql } from 'drizzle-orm'
import type { GoalType } from '../../../machines/vocabulary.js'
import type { DraftOutcome } from '../../dialogs/entry.js'
import type { ReplyTrail } from '../../dialogs/transcript.js'
import { inTurn } from '../in-turn.js'
import { dialogs, events, marks, outbox, receipts } from '../schema.js'
import { type Db, fromMs, query, toMs } from '../store.js'
import { someStates, textsOf } from './read-states.js'

const ENTRIES_PER_READ = 500
const DIALOGS_PER_READ = 50

export interface BotReply extends ReplyTrail {
  dialogId: string
  seq: number
  /** How many of the client's messages it answers. */
  messages: number
  /** Its dialog's executor reports replies, but has not reported this one. */
  isUnreported: boolean
}

interface Stated {
  dialogId: string
  state: string
}

export interface Measured {
  messages: number
  /** In the order in which they ended. */
  drafts: { goal: GoalType | null; outcome: DraftOutcome; isSpotCheck: boolean }[]
  causes: string[]
  waitsMs: number[]
  replies: BotReply[]
}

/** A record begins `{"plan":{"plan_id":"`. Parsing it would fetch the whole of it. */
const PLAN_ID = sql`substr(record, 21, 36)`
/** A reply's words are not needed, and may hold what PostgreSQL's JSON functions refuse. */
const GIST = sql`json_build_object('status', substring(receipt from '"status":"([a-z_]+)"'), 'seq', substring(receipt from '"seq":([0-9]+)')::int)`
const OF_ENTRY = sql`tenant_id = e.tenant_id and dialog_id = e.dialog_id`

/** A read ends with all the entries of its last millisecond, so the time alone is its position. */
async function readFrom(db: Db, tenantId: string, fromAtMs: number): Promise<Measured & { lastMs: number | null }> {
  const recent = sql`tenant_id = ${tenantId} and seq > 0 and at >= ${fromMs(fromAtMs)}::timestamptz(3)`
  const [row] = await query<{ measured: string }>(
    db,
    sql`
      with last as materialized (
        select (select at from ${events} where ${recent} order by at offset ${ENTRIES_PER_READ - 1} limit 1) as at
      ), found as materialized (
        select tenant_id, dialog_id, seq, at, type, was_dead, was_muted, draft_goal, draft_outcome, was_spot_check,
          escalation_cause, waited_ms, answers, case when answers > 0 then ${PLAN_ID} end as plan_id
        from ${events}, lateral (select (type = 'message' and replied)::int + coalesce(answered_earlier, 0) as answers) a
        where ${recent} and at <= (select coalesce(at, 'infinity') from last)
      ), replies as (
        select e.dialog_id as "dialogId", e.seq, answers as messages, was_dead as "wasDead", was_muted is true as "wasMuted",
          o.attempts, o.is_dead as "isDead", told.receipt,
          (select ${GIST} from ${receipts} where ${OF_ENTRY} and key = 'delivery:' || e.plan_id) as failure,
          told.receipt is null and exists (
            select from ${receipts} where ${OF_ENTRY} and key > 'reply:' and key < 'reply;' offset 0) as "isUnreported"
        from found e left join lateral (
          select attempts, is_dead from ${outbox} where ${OF_ENTRY} and seq = e.seq and lane = 'main' limit 1
        ) o on true left join lateral (
          select ${GIST} as receipt from ${receipts} where ${OF_ENTRY} and key = 'reply:' || e.plan_id limit 1
        ) told on true
        where answers > 0
      )
      select json_build_object(
        'lastMs', (select ${toMs(sql`at`)} from last),
        'messages', count(*) filter (where type = 'message'),
        'drafts', coalesce(json_agg(
          json_build_object('goal', draft_goal, 'outcome', draft_outcome, 'isSpotCheck', was_spot_check is true)
          order by at, seq) filter (where draft_outcome is not null), '[]'),
        'causes', coalesce(json_agg(escalation_cause) filter (where escalation_cause is not null), '[]'),
        'waitsMs', coalesce(json_agg(waited_ms) filter (where waited_ms is not null), '[]'),
        'replies', (select coalesce(json_agg(replies), '[]') from replies))::text as measured
      from found`,
  )
  return JSON.parse((row as { measured: string }).measured)
}

/** The oldest first. */
export async function* scanMeasures(db: Db, tenantId: string, sinceMs: number): AsyncGenerator<Measured> {
  for (let fromAtMs = sinceMs; ; ) {
    const { lastMs, ...measured } = await inTurn(db, () => readFrom(db, tenantId, fromAtMs))
    yield measured
    if (lastMs === null) return
    fromAtMs = Math.round(lastMs) + 1
  }
}

/** The states of the dialogs in which a person must act. */
export async function* scanNeeding(db: Db, tenantId: string): AsyncGenerator<string[]> {
  for (let after = { sinceMs: 0, dialogId: '' }; ; ) {
    const found = sql`
      select dialog_id as "dialogId", ${toMs(sql`since`)} as "sinceMs", (select state from ${dialogs} where ${OF_ENTRY}) as state
      from ${marks} e
      where tenant_id = ${tenantId} and kind = 'any' and since > '-infinity'
        and (since, dialog_id) > (${fromMs(after.sinceMs)}::timestamptz(3), ${after.dialogId})
      order by since, dialog_id limit ${DIALOGS_PER_READ}`
    const read = someStates(found, sql`"sinceMs", "dialogId"`)
    const rows = await inTurn(db, () => query<typeof after & { state: string }>(db, read))
    const last = rows.at(-1)
    if (!last) return
    yield rows.map(({ state }) => state)
    after = last
  }
}

export async function* scanStates(db: Db, tenantId: string, dialogIds: string[]): AsyncGenerator<Stated> {
  for (let afterId = ''; dialogIds.length > 0; ) {
    const found = sql`
      select dialog_id as "dialogId", state from ${dialogs}
      where tenant_id = ${tenantId} and dialog_id = any(${textsOf(dialogIds)}) and dialog_id > ${afterId}`
    const rows = await inTurn(db, () => query<Stated>(db, someStates(found, sql`"dialogId"`)))
    const last = rows.at(-1)
    if (!last) return
    yield* rows
    afterId = last.dialogId
  }
}
