// One read, every step, one commit. A dialog that fails does so alone.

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
import type { Job, Outcome } from './job.js'
import { type ReadDialog, WorkingCopy } from './working-copy.js'

export interface BatchOptions {
  db: Db
  cache: TenantCache
  metrics: Metrics
  now(): number
  /** EXECUTOR_URL is set. Without it, only connections get plans. */
  hasExecutor: boolean
  onCommit(key: DialogKey, entries: Entry[], write: DialogWrite): void
}

/** One dialog's jobs, in the order they came. */
export type Group = [Job, ...Job[]]

interface Worked {
  group: Group
  answers: ({ outcome: Outcome } | { error: unknown })[]
  entries: Entry[]
  write: DialogWrite | null
}

function fail(group: Group, error: unknown): void {
  for (const job of group) job.reject(error)
}

async function work(group: Group, found: LookupResult[], options: BatchOptions, time: Stopwatch): Promise<Worked> {
  const { cache, hasExecutor } = options
  const [{ key }] = group
  const { state: stored, contact, failing_since_ms: failingSinceMs, revision } = found[0] as LookupResult
  const state = stored === null ? NEW_DIALOG : readDialogState(stored)
  const tenant = await cache.tenant(key.tenantId, revision)
  const team = state.memory.team && (await cache.teamOf(key.tenantId, state))
  const isOld = stored !== null && contact === null
  const nowMs = options.now()
  const dialog: ReadDialog = {
    state,
    team,
    contact: isOld ? (await contactsInHistory(options.db, [key]))[0] : JSON.parse(contact ?? '{}'),
    failingSinceMs: overGrace(failingSinceMs, nowMs),
    isListed: contact !== null,
  }
  const copy = new WorkingCopy(key, dialog, { db: options.db, tenant, cache, nowMs, time, hasExecutor })
  const answers: Worked['answers'] = []
  for (const [index, job] of group.entries()) {
    try {
      answers.push({ outcome: await copy.run(job, found[index] as LookupResult) })
    } catch (error) {
      answers.push({ error })
    }
  }
  const write = group.every((job) => job.isDryRun) ? null : copy.toWrite()
  return { group, answers, entries: copy.entries, write }
}

function answer({ group, answers }: Worked): void {
  for (const [index, result] of answers.entries()) {
    if ('outcome' in result) group[index]?.resolve(result.outcome)
    else group[index]?.reject(result.error)
  }
}

async function commit(all: Worked[], options: BatchOptions): Promise<Group[]> {
  const startMs = performance.now()
  let won: Set<DialogWrite>
  try {
    won = await commitBatch(
      options.db,
      all.map(({ write }) => write as DialogWrite),
      options.now(),
    )
  } catch (error) {
    if (all.length === 1 || isUnavailable(error)) {
      for (const { group } of all) fail(group, error)
      return []
    }
    // The database refused some row, and the whole statement with it. Halving finds that row.
    const half = all.length >> 1
    return [...(await commit(all.slice(0, half), options)), ...(await commit(all.slice(half), options))]
  }
  options.metrics.observeStep('commit', startMs)
  const conflicts: Group[] = []
  for (const worked of all) {
    if (won.has(worked.write as DialogWrite)) {
      answer(worked)
      options.onCommit(worked.group[0].key, worked.entries, worked.write as DialogWrite)
    } else conflicts.push(worked.group)
  }
  return conflicts
}

/** Answers every job, except those of the groups it returns: they met a newer version, and must run again. */
export async function runBatch(groups: Group[], options: BatchOptions): Promise<Group[]> {
  const startMs = performance.now()
  let found: LookupResult[]
  try {
    found = await readBatch(
      options.db,
      groups.flatMap((group) => group.map((job) => job.lookup)),
    )
  } catch (error) {
    for (const group of groups) fail(group, error)
    return []
  }
  options.metrics.observeStep('read', startMs)
  const changed: Worked[] = []
  for (const group of groups) {
    try {
      // Timing costs as much as a planner does, so under load it is a sample: one dialog of each batch.
      const time = group === groups[0] ? options.metrics.time : UNTIMED
      const worked = await work(group, found.splice(0, group.length), options, time)
      if (worked.write) changed.push(worked)
      else answer(worked)
    } catch (error) {
      fail(group, error)
    }
  }
  return changed.length === 0 ? [] : commit(changed, options)
}
