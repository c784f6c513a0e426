// Whatever ends the benchmark, nothing that it started is left behind.
import { chmodSync, mkdtempSync, rmSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'

const pending = new Set<() => void>()

/** Runs `release` once: when the result is called, or else at exit, newest first. */
export function atExit(release: () => void): () => void {
  const once = (): void => {
    if (pending.delete(once)) release()
  }
  pending.add(once)
  return once
}

export function temporaryFolder(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), 'planner-bench-'))
  return { path, remove: atExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 })) }
}

export function cleanUpAtExit(): void {
  process.on('exit', () => {
    for (const release of [...pending].reverse()) {
      try {
        release()
      } catch (error) {
        console.error(error)
      }
    }
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]))
  }
  // One folder holds all the others, so even a half-made cluster goes. PostgreSQL may run as another user.
  const { path } = temporaryFolder()
  chmodSync(path, 0o711)
  process.env.TMPDIR = path
}
