import { setImmediate as nextTurn } from 'node:timers/promises'
import { nextTimer } from '../../../machines/durable.js'
import type { ReplayReport } from '../../contract/answers.js'
import { readDialogState } from '../../dialogs/state.js'
import {
  type ActiveDialog,
  type HistoryRange,
  listActiveDialogs,
  readHistoryRanges,
} from '../../store/dialogs/scan-history.js'
import type { Db } from '../../store/store.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { actionPlanFor, type TenantCache } from '../../tenants/tenant-cache.js'
import { wiringOf } from '../../tenants/wiring.js'
import { DialogReplay, type ReplayScope } from './dialog-replay.js'

const DIALOGS_PER_READ = 200
const ENTRIES_PER_READ = 200
const MIN_SLICE_MS = 2
/** The longest that the replay keeps live requests waiting. */
const MAX_SLICE_MS = 5

export interface ReplayRequest {
  tenantId: string
  /** With the settings to try. */
  tenant: Tenant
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
  scope: ReplayScope,
  request: ReplayRequest,
): Promise<void> {
  const byId = new Map(dialogs.map((dialog) => [dialog.dialogId, dialog]))
  let current: { dialog: ActiveDialog; replay: DialogReplay } | undefined
  for await (const rows of readingAhead(histories(db, request.tenantId, dialogs))) {
    request.signal.throwIfAborted()
    let sliceEndMs = 0
    for (const row of rows) {
      if (performance.now() > sliceEndMs) sliceEndMs = await takeTurns()
      if (current?.dialog.dialogId !== row.dialogId) {
        const replay = new DialogReplay(row.dialogId, scope, wiringOf(request.tenant, row.dialogId))
        current = { dialog: byId.get(row.dialogId) as ActiveDialog, replay }
      }
      await current.replay.feed(row)
      if (row.seq !== current.dialog.version) continue
      current.replay.runTimersUntil(recordedUntilMs(current.dialog, request.nowMs))
      scope.report.dialogs++
    }
    request.onProgress(scope.report)
  }
}

/** Reads only. Memory is bounded by two reads and one dialog, however long the history is. */
export async function replay(db: Db, cache: TenantCache, request: ReplayRequest): Promise<ReplayReport> {
  const { tenantId, tenant, sinceMs } = request
  const scope: ReplayScope = {
    settings: tenant.settings,
    report: { dialogs: 0, inputs: 0, changed: 0, skipped: 0, truncated: false, changes: [] },
    teamFor: (accountId, recorded) =>
      recorded?.name === actionPlanFor(accountId, tenant.settings)
        ? cache.team(tenantId, recorded.name, recorded.version)
        : cache.teamToStart(tenantId, tenant, accountId),
  }
  for (let afterId = '', room = request.maxDialogs; ; ) {
    const dialogs = await listActiveDialogs(db, tenantId, sinceMs, afterId, Math.min(room + 1, DIALOGS_PER_READ))
    await replayDialogs(db, dialogs.slice(0, room), scope, request)
    room -= dialogs.length
    if (room < 0) scope.report.truncated = true
    if (room < 0 || dialogs.length === 0) return scope.report
    afterId = (dialogs.at(-1) as ActiveDialog).dialogId
  }
}
