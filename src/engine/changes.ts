// Tells every instance's streams which dialogs changed. It is a hint sent after the commit: NOTIFY within it
// would make all commits queue for one lock.
import { randomUUID } from 'node:crypto'
import { sql } from 'drizzle-orm'
import type { DialogKey } from '../dialogs/state.js'
import type { Store } from '../store/store.js'

const CHANNEL = 'dialog_planner_changes'
/** NOTIFY takes 8,000 bytes. */
const MAX_PAYLOAD_BYTES = 7000
/** Past this many changes in one round, readers are told to read everything again. */
export const MAX_LISTED_CHANGES = 200

/** By then, a commit whose answer was lost has ended one way or the other. */
const DOUBT_MS = 5000

/** The dialogs that changed, or null when any may have. */
export type ChangeListener = (dialogIds: readonly string[] | null) => void

type Notice = [instance: string, tenantId: string, dialogIds: string[] | null]

export class Changes {
  readonly #instance = randomUUID()
  readonly #listeners = new Map<string, Set<ChangeListener>>()
  #unsent = new Map<string, Set<string>>()
  /** Tenants whose last notice may not have reached the other instances. */
  #unannounced: string[] = []

  constructor(private readonly store: Store) {}

  listen(): Promise<void> {
    return this.store.listen({
      channel: CHANNEL,
      onMessage: (payload) => {
        const [instance, tenantId, dialogIds] = readNotice(payload)
        if (instance !== this.#instance) this.#tell(tenantId, dialogIds)
      },
      onGap: () => {
        for (const tenantId of this.#listeners.keys()) this.#tell(tenantId, null)
      },
    })
  }

  subscribe(tenantId: string, listener: ChangeListener): () => void {
    const listeners = this.#listeners.get(tenantId) ?? new Set()
    this.#listeners.set(tenantId, listeners.add(listener))
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(tenantId)
    }
  }

  add({ tenantId, dialogId }: DialogKey): void {
    const changed = this.#unsent.get(tenantId) ?? new Set()
    if (changed.size <= MAX_LISTED_CHANGES) this.#unsent.set(tenantId, changed.add(dialogId))
  }

  /** For a commit with no answer, which may have been stored, or may yet be. */
  addInDoubt(key: DialogKey): void {
    this.add(key)
    setTimeout(() => this.add(key), DOUBT_MS).unref()
  }

  async publish(): Promise<void> {
    const payloads = this.#unannounced.flatMap((tenantId) => this.#payloads(tenantId, null))
    const tenantIds = [...new Set([...this.#unannounced, ...this.#unsent.keys()])]
    for (const [tenantId, changed] of this.#unsent) {
      const dialogIds = changed.size > MAX_LISTED_CHANGES ? null : [...changed]
      this.#tell(tenantId, dialogIds)
      payloads.push(...this.#payloads(tenantId, dialogIds))
    }
    this.#unsent = new Map()
    if (payloads.length === 0 || this.store.kind === 'embedded') return
    this.#unannounced = tenantIds
    await this.store.db.execute(
      sql`select pg_notify(${CHANNEL}, p) from json_array_elements_text(${JSON.stringify(payloads)}::text::json) p`,
    )
    this.#unannounced = []
  }

  #payloads(tenantId: string, dialogIds: string[] | null): string[] {
    const payload = JSON.stringify([this.#instance, tenantId, dialogIds] satisfies Notice)
    if (dialogIds === null || Buffer.byteLength(payload) <= MAX_PAYLOAD_BYTES) return [payload]
    const half = dialogIds.length >> 1
    return [dialogIds.slice(0, half), dialogIds.slice(half)].flatMap((part) => this.#payloads(tenantId, part))
  }

  #tell(tenantId: string, dialogIds: readonly string[] | null): void {
    for (const listener of this.#listeners.get(tenantId) ?? []) listener(dialogIds)
  }
}

/** Anyone who shares the database can notify on the channel. */
function readNotice(payload: string): Notice {
  try {
    const [instance, tenantId, dialogIds] = JSON.parse(payload)
    return [instance, tenantId, Array.isArray(dialogIds) ? dialogIds : null]
  } catch {
    return ['', '', null]
  }
}
