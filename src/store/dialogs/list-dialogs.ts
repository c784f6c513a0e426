// Each order starts from the narrowest index that its filters allow.
import { and, type SQL, sql } from 'drizzle-orm'
import type { Search } from '../../dialogs/search-terms.js'
import type { Continued } from '../one-read.js'
import { dialogs, events } from '../schema.js'
import { matching } from '../search/matching.js'
import { type Db, fromMs, query, type Store, toMs } from '../store.js'
import { markedAs, markedSince } from './marked.js'
import { STATE_COLUMNS, type StateRow, someStates } from './read-states.js'

export interface DialogListing {
  tenantId: string
  /** Each must hold. */
  waitingFor: string[]
  onlyWaiting: boolean
  /** Each must hold, and the first gives the order. */
  marks: string[]
  failingByMs: number
  mode?: string | undefined
  status?: string | undefined
  assignee?: string | undefined
  search?: Search | undefined
  recentFirst: boolean
  /** Retention may have taken the whole history of a dialog that was last active before this. */
  retainedSinceMs: number
  after: [sinceMs: number | null, dialogId: string] | undefined
  limit: number
}

export interface ListedDialog extends StateRow, Continued {
  /** The time that it is ordered by. */
  sinceMs: number | null
}

/** Where those that wait for nothing go, when a search is ordered by waiting. */
const LAST = sql`'4000-01-01Z'::timestamptz`

function read(db: Db, { recentFirst }: DialogListing, rows: SQL): Promise<ListedDialog[]> {
  return query(db, someStates(rows, recentFirst ? sql`"sinceMs" desc, "dialogId" desc` : sql`"sinceMs", "dialogId"`))
}

/** It has as many rows as were asked for, or as many bytes as one read takes. */
function isFull(rows: ListedDialog[], { limit }: DialogListing): boolean {
  return rows.length === limit || rows.at(-1)?.hasNext === true
}

function isOnlyWaiting({ onlyWaiting, waitingFor, assignee }: DialogListing): boolean {
  return onlyWaiting || waitingFor.length > 0 || assignee !== undefined
}

function filters(listing: DialogListing, marks = listing.marks): SQL {
  const { tenantId, waitingFor, mode, status, assignee, failingByMs } = listing
  return and(
    sql`d.tenant_id = ${tenantId}`,
    isOnlyWaiting(listing) ? sql`d.waiting_since is not null` : undefined,
    ...waitingFor.map((kind) => sql`d.waiting_for = ${kind}`),
    ...marks.map((kind) => sql`${markedSince(kind, failingByMs)} is not null`),
    mode ? sql`d.operator_mode = ${mode}` : undefined,
    status ? sql`d.status = ${status}` : undefined,
    assignee ? sql`d.assignee = ${assignee}` : undefined,
  ) as SQL
}

/** Joins `found`, whose rows have a `dialog_id`, to the dialogs that pass the filters, one lookup each. */
function lookedUp(found: SQL, where: SQL, more: SQL = sql`true`): SQL {
  return sql`(${found}) found, lateral (select * from ${dialogs} d where d.dialog_id = found.dialog_id and ${where} and ${more} limit 1) d`
}

function pageOf({ after, limit, recentFirst }: DialogListing, from: SQL, time: SQL, id: SQL = sql`d.dialog_id`): SQL {
  const [beyond, direction] = recentFirst ? [sql`<`, sql`desc`] : [sql`>`, sql`asc`]
  const last = after?.[0] == null ? null : sql`${fromMs(after[0])}::timestamptz(3)`
  const later = last
    ? sql`${time} ${beyond}= ${last} and (${time}, ${id}) ${beyond} (${last}, ${after?.[1]})`
    : sql`true`
  return sql`
    select ${STATE_COLUMNS}, ${toMs(sql`d.place`)} as "sinceMs" from (
      select d.tenant_id, d.dialog_id, d.state, d.contact, ${time} as place from ${from} where ${later}
      order by ${time} ${direction}, ${id} ${direction} limit ${limit}
    ) d order by d.place ${direction}, d.dialog_id ${direction}`
}

function byMark(listing: DialogListing): SQL {
  const {
    tenantId,
    marks: [kind = '', ...others],
    failingByMs,
    limit,
    recentFirst,
  } = listing
  const walks = markedAs(tenantId, kind, failingByMs)
  const where = filters(listing, others)
  if (recentFirst) return pageOf(listing, lookedUp(sql.join(walks, sql` union all `), where), sql`d.updated_at`)
  const pages = walks.map(
    (walk) => sql`(${pageOf(listing, lookedUp(walk, where), sql`found.since`, sql`found.dialog_id`)})`,
  )
  return sql`select * from (${sql.join(pages, sql` union all `)}) merged order by "sinceMs", "dialogId" limit ${limit}`
}

function bySearch(listing: DialogListing, search: Search): SQL {
  const {
    tenantId,
    marks: [kind],
    failingByMs,
    recentFirst,
  } = listing
  const waited = kind ? markedSince(kind, failingByMs) : sql`coalesce(d.waiting_since, ${LAST})`
  return pageOf(
    listing,
    lookedUp(matching(tenantId, search), filters(listing)),
    recentFirst ? sql`d.updated_at` : waited,
  )
}

/** An index on `updated_at` would be rewritten by every message, so the history's is walked for each dialog's last entry. */
async function byActivity({ db, slowDb }: Store, listing: DialogListing): Promise<ListedDialog[]> {
  const where = filters(listing)
  if (isOnlyWaiting(listing))
    return read(slowDb, listing, pageOf(listing, sql`(select * from ${dialogs} d where ${where}) d`, sql`d.updated_at`))
  const entries = sql`select dialog_id, seq, at from ${events} where tenant_id = ${listing.tenantId} and seq > 0`
  const from = lookedUp(entries, where, sql`d.version = found.seq`)
  const active = await read(db, listing, pageOf(listing, from, sql`found.at`, sql`found.dialog_id`))
  if (isFull(active, listing) && (active.at(-1)?.sinceMs ?? -1) >= listing.retainedSinceMs) return active
  // The page reaches back to dialogs that may have no entry left, which only a scan finds.
  return read(slowDb, listing, pageOf(listing, sql`(select * from ${dialogs} d where ${where}) d`, sql`d.updated_at`))
}

/** Longest waiting first, then those that wait for nothing, by id. */
async function byWait(db: Db, listing: DialogListing): Promise<ListedDialog[]> {
  const { after, limit } = listing
  const where = filters(listing)
  const isPastWaiting = after?.[0] === null
  const from = sql`(select * from ${dialogs} d where ${where} and d.waiting_since is not null) d`
  const waiting = isPastWaiting ? [] : await read(db, listing, pageOf(listing, from, sql`d.waiting_since`))
  if (isFull(waiting, listing) || isOnlyWaiting(listing)) return waiting
  const rest = await read(
    db,
    listing,
    sql`
      select ${STATE_COLUMNS}, null::float8 as "sinceMs" from ${dialogs} d
      where ${where} and d.waiting_since is null and d.dialog_id > ${isPastWaiting ? after[1] : ''}
      order by d.dialog_id limit ${limit - waiting.length}`,
  )
  return [...waiting, ...rest]
}

export function listDialogs(store: Store, listing: DialogListing): Promise<ListedDialog[]> {
  if (listing.search) return read(store.db, listing, bySearch(listing, listing.search))
  if (listing.marks.length > 0) return read(store.db, listing, byMark(listing))
  return listing.recentFirst ? byActivity(store, listing) : byWait(store.db, listing)
}
