// One tenant's changes, read and rendered once for all of its streams.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { stringifyJson } from '../contract/json.js'
import { MAX_LISTED_CHANGES } from '../engine/changes.js'
import { readableViews } from '../engine/views.js'
import { readStatesInTurn } from '../store/dialogs/read-states.js'
import { type FeedReader, RESYNC, sseEvent } from './feed-reader.js'
import type { HttpRuntime } from './runtime.js'

const HEARTBEAT_MS = 15_000
const HEARTBEAT = Buffer.from(': still here\n\n')
const DIALOGS_PER_READ = 50
const CHUNK_CHARS = 32 * 1024
/** A feed rests this many times as long as it worked, so a costly one sends less often and leaves the process to others. */
const REST_FACTOR = 4
const LONGEST_REST_MS = 1000

export class Feed {
  readonly #readers = new Set<FeedReader>()
  readonly #changed = new Set<string>()
  readonly #unsubscribe: () => void
  readonly #heartbeat = setInterval(() => this.#hear([]), HEARTBEAT_MS)
  #missedSome = false
  #isDue = false
  #isSending = false

  constructor(
    private readonly runtime: HttpRuntime,
    private readonly tenantId: string,
    private readonly onEmpty: () => void,
  ) {
    this.#unsubscribe = runtime.changes.subscribe(tenantId, (dialogIds) => this.#hear(dialogIds))
    runtime.stopping.addEventListener('abort', this.#endAll)
  }

  add(reader: FeedReader): void {
    this.#readers.add(reader)
    void reader.ended.then(() => this.#remove(reader))
    if (this.runtime.stopping.aborted) reader.end()
  }

  #remove(reader: FeedReader): void {
    this.#readers.delete(reader)
    if (this.#readers.size > 0) return
    this.#unsubscribe()
    clearInterval(this.#heartbeat)
    this.runtime.stopping.removeEventListener('abort', this.#endAll)
    this.onEmpty()
  }

  readonly #endAll = (): void => {
    for (const reader of this.#readers) reader.end()
  }

  #hear(dialogIds: readonly string[] | null): void {
    this.#missedSome ||= dialogIds === null || this.#changed.size > MAX_LISTED_CHANGES
    if (!this.#missedSome) for (const dialogId of dialogIds ?? []) this.#changed.add(dialogId)
    this.#isDue = true
    if (!this.#isSending) void this.#sendWhileDue()
  }

  async #sendWhileDue(): Promise<void> {
    this.#isSending = true
    while (this.#isDue && this.#readers.size > 0) {
      const startMs = performance.now()
      // The database is away. Readers reconnect, and are then told so.
      await this.#send().catch(this.#endAll)
      await sleep(Math.min((performance.now() - startMs) * REST_FACTOR, LONGEST_REST_MS))
    }
    this.#isSending = false
  }

  async #send(): Promise<void> {
    const [dialogIds, mustResync] = [[...this.#changed], this.#missedSome]
    this.#changed.clear()
    this.#missedSome = false
    this.#isDue = false
    await this.#endRevoked()
    if (mustResync) return this.#write(RESYNC)
    if (dialogIds.length === 0) return this.#write(HEARTBEAT)
    while (dialogIds.length > 0) await this.#sendViews(dialogIds.splice(0, DIALOGS_PER_READ))
  }

  /** Each key once, and one at a time. */
  async #endRevoked(): Promise<void> {
    const isValid = new Map<string, boolean>()
    for (const reader of this.#readers) {
      if (!isValid.has(reader.key)) isValid.set(reader.key, await reader.isStillAllowed())
      if (!isValid.get(reader.key)) reader.end()
    }
  }

  async #sendViews(dialogIds: string[]): Promise<void> {
    const { runtime, tenantId } = this
    const erased = new Set(dialogIds)
    for await (const rows of readStatesInTurn(runtime.store.db, tenantId, dialogIds)) {
      for (const { dialogId } of rows) erased.delete(dialogId)
      const views = await readableViews(runtime, tenantId, rows)
      await this.#writeEvents(views.map((view) => sseEvent('dialog', stringifyJson(view))))
    }
    await this.#writeEvents([...erased].map((dialogId) => sseEvent('erased', JSON.stringify({ dialog_id: dialogId }))))
  }

  /** In chunks, between which readers that keep up empty their queues. */
  async #writeEvents(events: string[]): Promise<void> {
    let chunk = ''
    for (const [n, event] of events.entries()) {
      chunk += event
      if (chunk.length < CHUNK_CHARS && n < events.length - 1) continue
      this.#write(Buffer.from(chunk))
      chunk = ''
      await nextTurn()
    }
  }

  #write(chunk: Uint8Array): void {
    for (const reader of this.#readers) reader.write(chunk)
  }
}
