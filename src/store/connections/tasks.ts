import { and, isNotNull, isNull, type SQL, sql } from 'drizzle-orm'
import { sameDialog } from '../dialogs/of-dialog.js'
import { marks, connectionTasks as tasks } from '../schema.js'
import { roomLeft, sharesOf } from '../shares.js'
import { type Db, fromMs, jsonParam, statement } from '../store.js'
import { type ConnectionKey, ofConnection, type SavedConnection, shareOf } from './saved.js'

export type Work = 'set_up' | 'poll' | 'watch'

export interface Task extends ConnectionKey {
  dialogId: string
  work: Work
  share: string
  wanted: number
  attempts: number
  lease: string
}

const MAX_CAUGHT_UP = 50
const { placeholder } = sql

/** For an insert `as task`. One that is failing keeps its pause. */
export const WANT_AGAIN: SQL = sql`on conflict (tenant_id, dialog_id, name) do update set wanted = task.wanted + 1`

export async function queueWatch(db: Db, key: ConnectionKey, dialogId: string, nowMs: number): Promise<void> {
  await db.execute(sql`
    insert into ${tasks} as task (tenant_id, dialog_id, name, share, work, due_at)
    values (${key.tenantId}, ${dialogId}, ${key.name}, ${shareOf(key)}, 'watch', ${fromMs(nowMs)}) ${WANT_AGAIN}`)
}

/** Of the dialogs that need a person. Only the latest, so that a new operators' chat is not flooded. */
export async function watchWaiting(db: Db, watcher: SavedConnection, nowMs: number): Promise<void> {
  const { tenantId, name, watches } = watcher
  if (watches !== 'all' && watches !== 'own') return
  await db.execute(sql`
    insert into ${tasks} as task (tenant_id, dialog_id, name, share, work, due_at)
    select ${tenantId}, dialog_id, ${name}, ${shareOf(watcher)}, 'watch', ${fromMs(nowMs)} from (
      select dialog_id from ${marks}
      where tenant_id = ${tenantId} and kind = 'any' and since > '-infinity' order by since desc limit ${MAX_CAUGHT_UP}
    ) waiting
    where starts_with(dialog_id, ${watches === 'own' ? `${name}:` : ''}) order by dialog_id ${WANT_AGAIN}`)
}

/** After a save: the connection is set up anew. */
export async function queueSetUp(tx: Db, key: ConnectionKey, nowMs: number): Promise<void> {
  await tx.execute(sql`
    insert into ${tasks} as task (tenant_id, dialog_id, name, share, work, due_at)
    values (${key.tenantId}, '', ${key.name}, ${shareOf(key)}, 'set_up', ${fromMs(nowMs)})
    ${WANT_AGAIN}, work = excluded.work,
      attempts = 0, due_at = case when task.lease is null then excluded.due_at else task.due_at end`)
}

/** What was failing is tried at once. Not within a transaction: commits would wait for the rows that it locks. */
export async function hurryTasks(db: Db, key: ConnectionKey, nowMs: number): Promise<void> {
  const idle = db
    .select({ dialogId: tasks.dialogId })
    .from(tasks)
    .where(and(ofConnection(tasks, key), isNull(tasks.lease)))
    .for('update', { skipLocked: true })
  await db
    .update(tasks)
    .set({ attempts: 0, dueAt: new Date(nowMs) })
    .where(and(ofConnection(tasks, key), sql`${tasks.dialogId} in ${idle}`))
}

/** `limits` gives the most of each kind of work that a connection may have in progress. */
export const claimTasks = statement<
  { nowMs: number; untilMs: number; lease: string; limits: string; busy: string },
  Task
>(
  'claim_tasks',
  sql`
    with ${sharesOf(tasks, sql`wanted > 0`)}, due as materialized (
      select due.* from shares s, json_each_text(${jsonParam('limits')}) kind, lateral (
        select tenant_id, dialog_id, name from ${tasks}
        where wanted > 0 and share = s.share and work = kind.key collate "C" and due_at <= ${fromMs(placeholder('nowMs'))}
        order by due_at limit ${roomLeft(sql`kind.value::int`, sql`kind.key || s.share`)} for update skip locked
      ) due
    )
    update ${tasks} task set due_at = ${fromMs(placeholder('untilMs'))}, lease = ${placeholder('lease')}::uuid
    from due where ${sameDialog('task', 'due')} and task.name = due.name
    returning task.tenant_id as "tenantId", task.dialog_id as "dialogId", task.name, work, share, wanted, attempts, lease::text`,
)

const isLeased = sql`${sameDialog('task', 'i')} and task.name = i.name and task.lease = i.lease`

/** Of the parameter `tasks`, those whose lease still holds: `held` if their row was free, or else `locked`. Nothing waits. */
const held = sql`
  input as materialized (
    select i.*, free.wanted <> i.wanted as is_wanted_again
    from json_to_recordset(${jsonParam('tasks')}) as i(
      n int, tenant_id text collate "C", dialog_id text collate "C", name text collate "C", lease uuid, wanted int,
      next_work text, due_ms float8, attempts int)
    left join lateral (select wanted from ${tasks} task where ${isLeased} for update skip locked) free on true
  ), held as (
    select * from input where is_wanted_again is not null
  ), locked as (
    select n from input i, lateral (select from ${tasks} task where ${isLeased} limit 1) still where is_wanted_again is null
  )`
const isHeld = sql`${sameDialog('task', 'i')} and task.name = i.name`

function rowOf({ tenantId, dialogId, name, lease, wanted }: Task): object {
  return { tenant_id: tenantId, dialog_id: dialogId, name, lease, wanted }
}

const renew = statement<{ tasks: string; untilMs: number }, { n: number; is_wanted_again: boolean }>(
  'renew_tasks',
  sql`
    with ${held}, renewed as (
      update ${tasks} task set due_at = ${fromMs(placeholder('untilMs'))} from held i where ${isHeld}
    )
    select n, is_wanted_again from held union all select n, false from locked`,
)

/** Answers with those that are still held, and whether each has been asked for again. */
export async function renewTasks(db: Db, running: Task[], untilMs: number): Promise<Map<Task, boolean>> {
  const rows = running.map((task, n) => ({ ...rowOf(task), n }))
  const renewed = await renew(db, { tasks: JSON.stringify(rows), untilMs })
  return new Map(renewed.map((row) => [running[row.n] as Task, row.is_wanted_again]))
}

export interface TaskEnd {
  task: Task
  /** Null when nothing is left to do. */
  next: { work: Work; dueMs: number; attempts: number } | null
}

// A save restarts the connection's own task. A dialog's next change does not end its pause, which the provider may have asked for.
const restarts = sql`i.is_wanted_again and (i.next_work is null or i.dialog_id = '')`
const settle = statement<{ tasks: string; nowMs: number }, { n: number }>(
  'settle_tasks',
  sql`
    with ${held}, done as (
      delete from ${tasks} task using held i where i.next_work is null and not i.is_wanted_again and ${isHeld}
    ), moved as (
      update ${tasks} task set lease = null,
        work = case when i.is_wanted_again then task.work else i.next_work end,
        attempts = case when ${restarts} then 0 else i.attempts end,
        due_at = ${fromMs(sql`(case when ${restarts} then ${placeholder('nowMs')}::float8 else i.due_ms end)`)}
      from held i where (i.next_work is not null or i.is_wanted_again) and ${isHeld}
    )
    select n from locked`,
)

/** Answers with those whose row was locked, which must be settled again. */
export async function settleTasks(db: Db, ends: TaskEnd[], nowMs: number): Promise<TaskEnd[]> {
  const rows = ends.map(({ task, next }, n) => ({
    ...rowOf(task),
    n,
    next_work: next?.work,
    due_ms: next?.dueMs,
    attempts: next?.attempts,
  }))
  const locked = await settle(db, { tasks: JSON.stringify(rows), nowMs })
  return locked.map(({ n }) => ends[n] as TaskEnd)
}

/** Only for the embedded store, where any lease found at start is a dead process's. */
export async function releaseTaskLeases(db: Db, nowMs: number): Promise<void> {
  await db
    .update(tasks)
    .set({ lease: null, dueAt: new Date(nowMs) })
    .where(isNotNull(tasks.lease))
}
