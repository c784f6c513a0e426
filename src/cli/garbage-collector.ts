import { setFlagsFromString } from 'node:v8'

/** For the command's own process only: a library must leave its host's settings alone. */
export function tuneGarbageCollector(): void {
  // V8 lets a small heap grow fourfold between collections. Half as much again costs no speed, and keeps memory level.
  setFlagsFromString('--heap-growing-percent=50')
  // A batch waits for the database, so V8 would take its objects for long-lived and make later ones in the old heap.
  setFlagsFromString('--no-allocation-site-pretenuring')
  // Little survives a scavenge, so helper threads cost more to wake than they save.
  setFlagsFromString('--no-parallel-scavenge')
}
