// A contender while it runs: its process, its own database, and all that it was sent.
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { findUnstored, openEmbeddedData, storedBytes } from './audit.js'
import { buildServer, ROOT } from './build-server.js'
import { temporaryFolder } from './cleanup.js'
import type { Cluster, Database } from './cluster.js'
import type { Contender } from './contenders.js'
import { drive, Ledger, type Load, type LoadResult } from './load.js'
import { traceIdOf } from './messages.js'
import { monotonicUs, printProfile, type Span } from './profile.js'
import { fail } from './report.js'
import { type ServerProcess, startServer } from './server-process.js'
import { Sink } from './sink.js'
import { SETTINGS, TENANT_ID } from './tenant.js'
import { cpuMs, familyCpuMs, machineTicks, memoryMb } from './usage.js'

const DRAIN_STALL_MS = 40_000
const CALL_LIMIT_MS = 280_000

export interface Setup {
  cluster: Cluster
  profile: boolean
}

/** CPU times are for one request. */
export type Measured = LoadResult &
  Record<
    'serverCpuUs' | 'postgresCpuUs' | 'driverCpuUs' | 'deliveriesPerSecond' | 'outboxDepth' | 'stolenPercent',
    number
  >

export interface Totals {
  peakMb: number
  bytesPerMessage: number
  audit: string
}

export function mainOf(root: string): string {
  return resolve(root, 'dist/src/cli/main.js')
}

export class Subject {
  readonly ledger = new Ledger()
  /** Both are set by `start`, the database only on PostgreSQL. */
  server!: ServerProcess
  database!: Database
  sink: Sink | null = null
  #executorFlags: string[] = []
  /** The numbers of answered messages whose plans the sink should not expect. */
  readonly #undeliverable = new Set<number>()
  readonly #folder = temporaryFolder()
  readonly #measuredSpans: Span[] = []
  #measuredRequests = 0
  #emptyBytes = 0

  private constructor(
    readonly contender: Contender,
    readonly name: string,
    private readonly setup: Setup,
  ) {}

  static async start(contender: Contender, setup: Setup, name: string = contender.name): Promise<Subject> {
    console.error(`  starting ${name}`)
    const subject = new Subject(contender, name, setup)
    if (contender.storage === 'postgres') subject.database = await setup.cluster.createDatabase()
    if (contender.hasExecutor) await subject.attachExecutor()
    await subject.restart()
    if (contender.storage === 'postgres') subject.#emptyBytes = await storedBytes(subject.database.query)
    if (contender.kind === 'service') await subject.putSettings({})
    return subject
  }

  get #isProfiled(): boolean {
    return this.setup.profile && this.contender.kind === 'service'
  }

  /** Answered messages whose plans have yet to reach the sink. */
  get outboxDepth(): number {
    return this.ledger.answered.length - this.#undeliverable.size - (this.sink?.delivered.size ?? Number.NaN)
  }

  /** It takes effect at the next start. */
  async attachExecutor(): Promise<Sink> {
    this.sink = new Sink(this.ledger)
    this.#executorFlags = await this.sink.listen()
    this.expectNoDeliveriesSoFar()
    return this.sink
  }

  expectNoDeliveriesSoFar(): void {
    for (const number of this.ledger.answered) if (!this.sink?.delivered.has(number)) this.#undeliverable.add(number)
  }

  async restart(): Promise<void> {
    await this.server?.stop('SIGTERM')
    const { kind, name, storage } = this.contender
    const store = storage === 'postgres' ? ['--database-url', this.database.url] : ['--data-dir', 'data']
    const args =
      kind === 'service'
        ? [mainOf(this.contender.root ?? ROOT), 'serve', '--port', '0', ...store, ...this.#executorFlags]
        : [buildServer(name), this.database?.url ?? '']
    const profiling = this.#isProfiled ? ['--cpu-prof', '--cpu-prof-name=cpu.json'] : []
    this.server = await startServer([...profiling, ...args], this.#folder.path)
  }

  async call<Answer>(method: string, path: string, body: object, tenantId: string = TENANT_ID): Promise<Answer> {
    const url = `http://127.0.0.1:${this.server.port}/v1/tenants/${tenantId}${path}`
    const response = await fetch(url, {
      method,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(CALL_LIMIT_MS),
    })
    if (response.status !== 200)
      throw new Error(`${method} ${path} was answered ${response.status} ${await response.text()}`)
    return (await response.json()) as Answer
  }

  async putSettings(changes: object, tenantId: string = TENANT_ID): Promise<void> {
    await this.call('PUT', '/settings', { ...SETTINGS, ...changes }, tenantId)
  }

  /** Load that is audited, but not profiled. */
  send(load: Load): Promise<LoadResult> {
    return drive(this.server.port, this.ledger, load)
  }

  async measure(load: Load): Promise<Measured> {
    const read = (): Record<'server' | 'postgres' | 'driver' | 'delivered' | 'all' | 'stolen', number> => ({
      ...machineTicks(),
      server: cpuMs(this.server.pid),
      postgres: this.contender.storage === 'postgres' ? familyCpuMs(this.setup.cluster.pid) : Number.NaN,
      driver: cpuMs(process.pid),
      delivered: this.sink?.delivered.size ?? Number.NaN,
    })
    const before = read()
    const startUs = monotonicUs()
    const result = await this.send(load)
    this.#measuredSpans.push([startUs, monotonicUs()])
    this.#measuredRequests += result.answered
    const after = read()
    const cpuUs = (of: keyof typeof before): number => ((after[of] - before[of]) * 1000) / result.answered
    return {
      ...result,
      serverCpuUs: cpuUs('server'),
      postgresCpuUs: cpuUs('postgres'),
      driverCpuUs: cpuUs('driver'),
      deliveriesPerSecond: (after.delivered - before.delivered) / result.seconds,
      outboxDepth: Math.max(0, this.outboxDepth),
      stolenPercent: (100 * (after.stolen - before.stolen)) / (after.all - before.all),
    }
  }

  /** Waits for the outbox to empty, so that its work does not fall into the next measurement. */
  async drain(): Promise<void> {
    let depth = this.outboxDepth
    for (let movedMs = performance.now(); this.outboxDepth > 0; await sleep(10)) {
      if (this.outboxDepth < depth) [depth, movedMs] = [this.outboxDepth, performance.now()]
      if (performance.now() - movedMs > DRAIN_STALL_MS)
        throw new Error(`${this.name}: ${depth} plans were never delivered`)
    }
  }

  /** Ends the server and audits what it left. It is killed, so that it cannot store anything late. */
  async finish(): Promise<Totals> {
    const peakMb = memoryMb(this.server.pid).peak
    await this.drain()
    // Node writes a profile only on a clean exit.
    await this.server.stop(this.#isProfiled ? 'SIGTERM' : 'SIGKILL')
    this.sink?.close()
    if (this.#isProfiled)
      printProfile(this.name, join(this.#folder.path, 'cpu.json'), this.#measuredSpans, this.#measuredRequests)
    const { refused, firstRefusal } = this.ledger
    if (refused > 0) fail(`${this.name}: ${refused} answers were not 200, the first being ${firstRefusal}`)
    if (this.sink?.outOfOrder) fail(`${this.name}: ${this.sink.outOfOrder} plans were delivered out of order`)
    if (this.sink?.badSignatures) fail(`${this.name}: ${this.sink.badSignatures} deliveries had a wrong signature`)
    const stored = await this.#auditStore()
    this.#folder.remove()
    return { peakMb, ...stored }
  }

  async #auditStore(): Promise<Omit<Totals, 'peakMb'>> {
    const { storage, storedSql } = this.contender
    if (storedSql === undefined) return { bytesPerMessage: Number.NaN, audit: '-' }
    const { query, close } =
      storage === 'embedded' ? await openEmbeddedData(join(this.#folder.path, 'data')) : this.database
    const { answered } = this.ledger
    const lost = await findUnstored(query, storedSql, answered)
    const bytes = (await storedBytes(query)) - this.#emptyBytes
    await close()
    if (answered.length === 0) fail(`${this.name}: no message was answered, so there is nothing to audit`)
    if (lost[0] !== undefined)
      fail(`${this.name}: ${lost.length} answered messages are not stored, such as trace ${traceIdOf(lost[0])}`)
    return { bytesPerMessage: bytes / answered.length, audit: `${answered.length - lost.length} of ${answered.length}` }
  }
}
