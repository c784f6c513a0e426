// At most one read, every step, one commit. A dialog that fails does so alone.
import type { Entry } from '../../dialogs/entry.js'
import { overGrace } from '../../dialogs/needs.js'
import { type DialogKey, NEW_DIALOG, readDialogState } from '../../dialogs/state.js'
import { type Stopwatch, UNTIMED } from '../../planning/propose.js'
import { commitBatch } from '../../store/dialogs/commit-batch.js'
import type { DialogWrite } from '../../store/dialogs/dialog-write.js'
import { type LookupResult, readBatch } from '../../store/dialogs/read-batch.js'
import { isUnavailable } from '../../store/errors.js'
import type { Db } from '../../store/store.js'
import type { Metrics } from '../../telemetry/metrics.js'
import type { TenantCache } from '../../tenants/tenant-cache.js'
import { contactsInHistory } from '../contacts.js'
import { LARGE_CHARS, LONG_MS, type ThreadShares } from '../thread-shares.js'
import { charsOf, type Group, type Job, MAX_BATCH_CHARS, type Outcome } from './job.js'
import type { RecentDialogs } from './recent-dialogs.js'
import { type ReadDialog, WorkingCopy } from './working-copy.js'

export interface BatchOptions {
  db: Db
  cache: TenantCache
  metrics: Metrics
  shares: ThreadShares
  now(): number
  /** EXECUTOR_URL is set. Without it, only connections get plans. */
  hasExecutor: boolean
  onCommit(key: DialogKey, entries: Entry[], write: DialogWrite): void
  /** The commit failed, but may have been stored. */
  onDoubt(key: DialogKey): void
}

/** One dialog's part in a batch. */
interface Part {
  group: Group
  /** For as many of its jobs as there was room for. */
  found: LookupResult[]
  isGuess: boolean
}

interface Worked {
  part: Part
  answers: ({ outcome: Outcome } | { error: unknown })[]
  entries: Entry[]
  write: DialogWrite | null
}

function largestRead({ group, found }: Part): number {
  return Math.max(found[0]?.state?.length ?? 0, ...group.map(charsOf))
}

export class Batch {
  /** Groups that met a newer version than the one they read. */
  readonly conflicts = new Set<Group>()
  readonly #answeredJobs = new Map<Group, number>()
  #writtenChars = 0

  constructor(
    private readonly options: BatchOptions,
    private readonly recent: RecentDialogs,
  ) {}

  /** Those that lost, were planned on a wrong guess, or found no room. They must run again. */
  unanswered(group: Group): Job[] {
    return group.slice(this.#answeredJobs.get(group))
  }

  async run(groups: Group[]): Promise<void> {
    const parts = await this.#find(groups)
    const changed: Worked[] = []
    for (const part of parts) {
      if (this.#writtenChars > MAX_BATCH_CHARS) break
      const stop = this.options.shares.stopwatch()
      const writtenBefore = this.#writtenChars
      try {
        // Timing costs as much as a planner does, so under load it is a sample: one dialog of each batch.
        const worked = await this.#work(part, part === parts[0] ? this.options.metrics.time : UNTIMED)
        if (worked.write) changed.push(worked)
        else if (part.isGuess) this.recent.forget(part.group[0])
        else this.#answer(worked)
      } catch (error) {
        this.#fail(part.group, error)
      }
      const writtenEach = (this.#writtenChars - writtenBefore) / part.found.length
      stop(part.group[0].key.tenantId, Math.max(largestRead(part), writtenEach))
    }
    if (changed.length > 0) await this.#commit(changed)
  }

  async #find(groups: Group[]): Promise<Part[]> {
    const parts: Part[] = []
    const unknown: Group[] = []
    for (const group of groups) {
      const guess = this.recent.guess(group)
      if (guess) parts.push({ group, found: [guess], isGuess: true })
      else unknown.push(group)
    }
    if (unknown.length === 0) return parts
    const startMs = performance.now()
    try {
      const lookups = unknown.map((group) => group.map((job) => job.lookup))
      for (const [index, found] of (await readBatch(this.options.db, lookups, MAX_BATCH_CHARS)).entries()) {
        const group = unknown[index] as Group
        this.recent.compare(group[0], found[0] as LookupResult)
        parts.push({ group, found, isGuess: false })
      }
    } catch (error) {
      for (const group of groups) this.#fail(group, error)
      return []
    }
    this.options.metrics.observeStep('read', startMs)
    return parts
  }

  async #work(part: Part, time: Stopwatch): Promise<Worked> {
    const { db, cache, hasExecutor, now, shares } = this.options
    const { group, found, isGuess } = part
    const [{ key, lookup }] = group
    const { state: stored, contact, failing_since_ms: failingSinceMs, revision, stamp } = found[0] as LookupResult
    const state = stored === null ? NEW_DIALOG : readDialogState(stored)
    const tenant = await cache.tenant(key.tenantId, revision)
    const team = state.memory.team && (await cache.teamOf(key.tenantId, state))
    const isOld = stored !== null && contact === null
    const nowMs = now()
    const dialog: ReadDialog = {
      state,
      team,
      contact: isOld ? (await contactsInHistory(db, [key]))[0] : JSON.parse(contact ?? '{}'),
      failingSinceMs: overGrace(failingSinceMs, nowMs),
      isListed: contact !== null,
    }
    const copy = new WorkingCopy(key, dialog, { db, tenant, cache, nowMs, time, hasExecutor })
    const answers: Worked['answers'] = []
    const untilMs = (stored?.length ?? 0) > LARGE_CHARS ? shares.clock.busyMs() + LONG_MS : null
    for (const [index, result] of found.entries()) {
      try {
        answers.push({ outcome: await copy.run(group[index] as Job, result) })
      } catch (error) {
        answers.push({ error })
      }
      // Settings can make a plan far larger than its input.
      if (this.#writtenChars + copy.recordedChars > MAX_BATCH_CHARS) break
      // Each step of a fat dialog may be slow, however small its input.
      if (untilMs !== null && shares.clock.busyMs() > untilMs) break
    }
    this.#writtenChars += copy.recordedChars
    const write = group.every((job) => job.isDryRun) ? null : copy.toWrite()
    if (write && isGuess)
      Object.assign(write.dialog, { stamp, revision, message_key: lookup.message_key, request_key: lookup.request_key })
    return { part, answers, entries: copy.entries, write }
  }

  async #commit(all: Worked[]): Promise<void> {
    const { db, now, metrics, onCommit, onDoubt } = this.options
    const startMs = performance.now()
    const writes = all.map(({ write }) => write as DialogWrite)
    let stamps: Map<DialogWrite, string>
    try {
      stamps = await commitBatch(db, writes, now())
    } catch (error) {
      if (all.length === 1 || isUnavailable(error)) {
        for (const { part } of all) {
          this.#fail(part.group, error)
          onDoubt(part.group[0].key)
        }
        return
      }
      // The database refused some row, and the whole statement with it. Halving finds that row.
      const half = all.length >> 1
      await this.#commit(all.slice(0, half))
      return this.#commit(all.slice(half))
    }
    metrics.observeStep('commit', startMs)
    for (const worked of all) {
      const { group, found, isGuess } = worked.part
      const write = worked.write as DialogWrite
      const stamp = stamps.get(write)
      if (isGuess) this.recent.score(stamp !== undefined)
      if (stamp === undefined) {
        this.recent.forget(group[0])
        if (!isGuess) this.conflicts.add(group)
        continue
      }
      this.recent.keep(group[0], found[0] as LookupResult, write, stamp)
      this.#answer(worked)
      onCommit(group[0].key, worked.entries, write)
    }
  }

  #answer({ part: { group }, answers }: Worked): void {
    this.#answeredJobs.set(group, answers.length)
    for (const [index, result] of answers.entries()) {
      if ('outcome' in result) group[index]?.resolve(result.outcome)
      else group[index]?.reject(result.error)
    }
  }

  #fail(group: Group, error: unknown): void {
    this.#answeredJobs.set(group, group.length)
    this.recent.forget(group[0])
    for (const job of group) job.reject(error)
  }
}
