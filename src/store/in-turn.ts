import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Db } from './store.js'

const lastReads = new WeakMap<Db, Promise<unknown>>()

/**
 * Runs one short read of a long scan. All scans together hold one connection, and requests run between their reads:
 * the embedded store answers without ever leaving the main thread. A failure is also that of the reads queued behind
 * it, so that each does not sit out its own deadline on a database that hangs.
 */
export function inTurn<Result>(db: Db, read: () => PromiseLike<Result>): Promise<Result> {
  const result = (lastReads.get(db) ?? Promise.resolve()).then(() => nextTurn()).then(read)
  const forget = (): void => {
    if (lastReads.get(db) === result) lastReads.delete(db)
  }
  lastReads.set(db, result)
  result.then(forget, forget)
  return result
}
