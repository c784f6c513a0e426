import { setImmediate as nextTurn } from 'node:timers/promises'
import { nextTimer } from '../../../machines/durable.js'
import type { ReplayReport } from '../../contract/answers.js'
import type { Settings } from '../../contract/settings.js'
import { readDialogState } from '../../dialogs/state.js'
import {
  type ActiveDialog,
  type HistoryRange,
  readHistoryRanges,
  scanActiveDialogs,
} from '../../store/dialogs/scan-history.js'
import type { Db } from '../../store/store.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { actionPlanFor, type TenantCache } from '../../tenants/tenant-cache.js'
import { wiringOf } from '../../tenants/wiring.js'
import { Changes } from './changes.js'
import { Comparison } from './comparison.js'
import { DialogReplay, type ReplayScope } from './dialog-replay.js'

const ENTRIES_PER_READ = 200
const MIN_SLICE_MS = 2
/** The longest that the replay keeps live requests waiting. */
const MAX_SLICE_MS = 5

export interface ReplayRequest {
  tenantId: string
  /** With the settings to try. */
  tenant: Tenant
  /** What to compare them with: other settings, or what really happened. Naming one adds the groups to the report. */
  baseline: Settings | 'history' | undefined
  sinceMs: number
  nowMs: number
  maxDialogs: number
  signal: AbortSignal
  onProgress(report: ReplayReport): void
}

/** The dialogs' histories, in reads of a bounded size. */
async function* histories(db: Db, tenantId: string, dialogs: ActiveDialog[]): ReturnType<typeof readHistoryRanges> {
  let ranges: HistoryRange[] = []
  let room = ENTRIES_PER_READ
  for (const { dialogId, version } of dialogs) {
    for (let firstSeq = 1; firstSeq <= version; ) {
      const count = Math.min(room, version - firstSeq + 1)
      ranges.push({ dialogId, firstSeq, lastSeq: firstSeq + count - 1 })
      firstSeq += count
      room -= count
      if (room > 0) continue
      yield* readHistoryRanges(db, tenantId, ranges)
      ranges = []
      room = ENTRIES_PER_READ
    }
  }
  if (ranges.length > 0) yield* readHistoryRanges(db, tenantId, ranges)
}

/** Starts each read while the one before it is being replayed. */
async function* readingAhead<Rows>(reads: AsyncIterator<Rows>): AsyncGenerator<Rows> {
  for (let read = await reads.next(); !read.done; ) {
    const next = reads.next()
    // Nobody awaits it if the replay ends first.
    next.catch(() => {})
    yield read.value
    read = await next
  }
}

/** Lets live requests run, and answers with the end of the replay's next slice: about as long as they just took. */
async function takeTurns(): Promise<number> {
  const pausedMs = performance.now()
  await nextTurn()
  const nowMs = performance.now()
  return nowMs + Math.min(Math.max(nowMs - pausedMs, MIN_SLICE_MS), MAX_SLICE_MS)
}

/** The recorded clock stops short of a timer that the real dialog has yet to fire. */
function recordedUntilMs({ state }: ActiveDialog, nowMs: number): number {
  try {
    const { timers, atMs } = readDialogState(state)
    return Math.max(atMs, Math.min(nowMs, (nextTimer(timers)?.dueMs ?? Infinity) - 1))
  } catch {
    return nowMs
  }
}

async function replayDialogs(
  db: Db,
  dialogs: ActiveDialog[],
  compare: (dialogId: string) => Comparison,
  report: ReplayReport,
  request: ReplayRequest,
): Promise<void> {
  const byId = new Map(dialogs.map((dialog) => [dialog.dialogId, dialog]))
  let current: { dialog: ActiveDialog; comparison: Comparison } | undefined
  for await (const rows of readingAhead(histories(db, request.tenantId, dialogs))) {
    request.signal.throwIfAborted()
    let sliceEndMs = 0
    for (const row of rows) {
      if (performance.now() > sliceEndMs) sliceEndMs = await takeTurns()
      if (current?.dialog.dialogId !== row.dialogId)
        current = { dialog: byId.get(row.dialogId) as ActiveDialog, comparison: compare(row.dialogId) }
      await current.comparison.feed(row)
      if (row.seq === current.dialog.version) current.comparison.end(recordedUntilMs(current.dialog, request.nowMs))
    }
    request.onProgress(report)
  }
}

function scopeOf(cache: TenantCache, tenantId: string, tenant: Tenant): ReplayScope {
  return {
    settings: tenant.settings,
    teamFor: (accountId, recorded) =>
      recorded?.name === actionPlanFor(accountId, tenant.settings)
        ? cache.team(tenantId, recorded.name, recorded.version)
        : cache.teamToStart(tenantId, tenant, accountId),
  }
}

/** Reads only. Memory is bounded by two reads and one dialog, however long the history is. */
export async function replay(db: Db, cache: TenantCache, request: ReplayRequest): Promise<ReplayReport> {
  const { tenantId, tenant, baseline, sinceMs } = request
  const changes = new Changes()
  const replayUnder = (settings: Settings, dialogId: string): DialogReplay => {
    const under = { ...tenant, settings }
    return new DialogReplay(dialogId, scopeOf(cache, tenantId, under), wiringOf(under, dialogId))
  }
  const compare = (dialogId: string): Comparison => {
    const base = typeof baseline === 'object' ? replayUnder(baseline, dialogId) : null
    return new Comparison(dialogId, replayUnder(tenant.settings, dialogId), base, changes)
  }
  let room = request.maxDialogs
  for await (const dialogs of scanActiveDialogs(db, tenantId, sinceMs)) {
    request.signal.throwIfAborted()
    await replayDialogs(db, dialogs.slice(0, room), compare, changes.report, request)
    room -= dialogs.length
    if (room < 0) break
  }
  const report = { ...changes.report, truncated: changes.report.truncated || room < 0 }
  return baseline === undefined ? report : { ...report, groups: changes.groups(), has_more_dialogs: room < 0 }
}
