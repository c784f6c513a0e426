// The inputs that wait for a batch. Tenants take turns, and so do a tenant's dialogs.
import { overloaded } from '../../contract/problem.js'
import { charsOf, type Group, type Job, MAX_BATCH_CHARS, MAX_WAIT_MS } from './job.js'

const MAX_BATCH_JOBS = 128

type JobsByDialog = Map<string, Job[]>

interface Room {
  jobs: number
  chars: number
}

export class JobQueue {
  #tenants = new Map<string, JobsByDialog>()
  /** Dialogs that are in a batch. */
  readonly #busy = new Set<string>()

  get hasWaiting(): boolean {
    return this.#tenants.size > 0
  }

  get isIdle(): boolean {
    return !this.hasWaiting && this.#busy.size === 0
  }

  add(job: Job): void {
    const dialogs = this.#dialogsOf(job)
    const jobs = dialogs.get(job.name)
    if (jobs) jobs.push(job)
    else dialogs.set(job.name, [job])
  }

  /** Frees a group's dialog. Its jobs that must run again go before any that came meanwhile. */
  release([first]: Group, again: Job[]): void {
    this.#busy.delete(first.name)
    if (again.length === 0) return
    const dialogs = this.#dialogsOf(first)
    dialogs.set(first.name, [...again, ...(dialogs.get(first.name) ?? [])])
  }

  /** Its tenant goes behind the other tenants, and its dialog behind the tenant's others. */
  sendBack([{ key, name }]: Group): void {
    const dialogs = this.#tenants.get(key.tenantId)
    if (!dialogs) return
    this.#tenants.delete(key.tenantId)
    this.#tenants.set(key.tenantId, dialogs)
    const jobs = dialogs.get(name)
    if (jobs && dialogs.delete(name)) dialogs.set(name, jobs)
  }

  /** The next batch, in which each waiting tenant has an equal part, unless it rests. */
  take(isResting: (tenantId: string) => boolean): Group[] {
    const groups: Group[] = []
    const room: Room = { jobs: MAX_BATCH_JOBS, chars: MAX_BATCH_CHARS }
    const part = Math.ceil(MAX_BATCH_JOBS / this.#tenants.size)
    this.#tenants = inTurn(this.#tenants, (dialogs, tenantId) => {
      if (room.jobs <= 0 || room.chars <= 0) return undefined
      const jobsForOthers = Math.max(0, room.jobs - part)
      const hasRoom = (): boolean => room.jobs > jobsForOthers && room.chars > 0
      const rests = isResting(tenantId)
      const left = inTurn(dialogs, (jobs, name) => {
        if (!hasRoom() || this.#busy.has(name)) return undefined
        refuseExpired(jobs)
        if (jobs.length === 0) return null
        // One loop fires the timers of every tenant, and waits for each.
        if (rests && !jobs.some(({ input }) => input.kind === 'timer')) return undefined
        this.#busy.add(name)
        groups.push(takeFrom(jobs, room, hasRoom))
        return jobs.length > 0 ? jobs : null
      })
      return left.size > 0 ? left : null
    })
    return groups
  }

  #dialogsOf({ key: { tenantId } }: Job): JobsByDialog {
    const dialogs = this.#tenants.get(tenantId) ?? new Map()
    this.#tenants.set(tenantId, dialogs)
    return dialogs
  }
}

/**
 * `serve` answers with what is left of an entry, which goes to the back; with null if nothing is; or with undefined if
 * it had no turn. The map is a fresh one: a map that is deleted from keeps its old entries reachable until they are old.
 */
function inTurn<T>(waiting: Map<string, T>, serve: (value: T, key: string) => T | null | undefined): Map<string, T> {
  const next = new Map<string, T>()
  const unfinished: [string, T][] = []
  for (const [key, value] of waiting) {
    const left = serve(value, key)
    if (left === undefined) next.set(key, value)
    else if (left !== null) unfinished.push([key, left])
  }
  for (const [key, value] of unfinished) next.set(key, value)
  return next
}

function refuseExpired(jobs: Job[]): void {
  const expiredMs = performance.now() - MAX_WAIT_MS
  while (jobs[0] && jobs[0].receivedMs < expiredMs) jobs.shift()?.reject(overloaded())
}

/** There is room for the first. */
function takeFrom(jobs: Job[], room: Room, hasRoom: () => boolean): Group {
  const taken: Job[] = []
  while (jobs.length > 0 && hasRoom()) {
    const job = jobs.shift() as Job
    taken.push(job)
    room.jobs--
    room.chars -= charsOf(job)
  }
  return taken as Group
}
