// One copy of the tenant's health, read for as long as anything on screen uses it.
import { useEffect } from 'preact/hooks'
import type { TenantHealth } from '../../contract/health.js'
import { call, tenantPath } from '../api/http.js'
import { Cell, useCell } from '../lib/cell.js'

/** A connection's failures are not on the change stream. */
const REREAD_MS = 5000

class Watch {
  readonly health = new Cell<TenantHealth | undefined>(undefined)
  #users = 0
  #timer: ReturnType<typeof setInterval> | undefined
  #asked = 0
  #shown = 0

  constructor(private readonly tenant: string) {}

  /** A failed read keeps the last answer: the shell already says when the service is away. */
  async read(): Promise<void> {
    const turn = ++this.#asked
    const health = await call<TenantHealth>(tenantPath(this.tenant, 'health')).catch(() => undefined)
    if (!health || turn < this.#shown) return
    this.#shown = turn
    if (JSON.stringify(health) !== JSON.stringify(this.health.value)) this.health.set(health)
  }

  use(): () => void {
    if (this.#users++ === 0) {
      void this.read()
      this.#timer = setInterval(() => document.hidden || this.read(), REREAD_MS)
    }
    return () => {
      if (--this.#users === 0) clearInterval(this.#timer)
    }
  }
}

const watches = new Map<string, Watch>()

function watchOf(tenant: string): Watch {
  const watch = watches.get(tenant) ?? new Watch(tenant)
  watches.set(tenant, watch)
  return watch
}

/** Undefined until it has been read. */
export function useHealth(tenant: string): TenantHealth | undefined {
  const watch = watchOf(tenant)
  useEffect(() => watch.use(), [watch])
  return useCell(watch.health)
}

/** For after a change to it, such as a saved connection. */
export function reloadHealth(tenant: string): Promise<void> {
  return watchOf(tenant).read()
}
