// Read, change and replace a file while other processes do the same, or are killed doing it.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { lock } from 'proper-lockfile'

/** A killed run's lock is taken over at this age. */
const STALE_LOCK_MS = 5000
/** Waits one to two minutes in all. */
const LOCK_RETRIES = { retries: 600, factor: 1.5, minTimeout: 10, maxTimeout: 150, randomize: true }
const MAX_ROUNDS = 20
const DRAFT_SUFFIX = /^\.[\da-f-]{36}\.tmp$/

export interface Rewrite<Result> {
  /** Null leaves the file as it is. */
  text: string | null
  result: Result
}

/** The file behind any links, so that a link stays a link and every name of the file shares one lock. */
function realTarget(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path)
  fs.mkdirSync(dirname(path), { recursive: true })
  const folder = fs.realpathSync(dirname(path))
  const isDanglingLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
  return isDanglingLink ? realTarget(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path))
}

function removeOtherDrafts(target: string, ownDraft: string): void {
  for (const name of fs.readdirSync(dirname(target))) {
    const path = join(dirname(target), name)
    const isDraft = path.startsWith(target) && DRAFT_SUFFIX.test(path.slice(target.length))
    if (isDraft && path !== ownDraft) fs.rmSync(path, { force: true })
  }
}

function keepPermissions(target: string, descriptor: number): void {
  const stats = fs.statSync(target, { throwIfNoEntry: false })
  if (!stats) return
  // A rename would replace even a read-only file.
  fs.accessSync(target, fs.constants.W_OK)
  try {
    fs.fchownSync(descriptor, process.getuid?.() === 0 ? stats.uid : -1, stats.gid)
  } catch {
    // Only a member of the group may keep it.
  }
  fs.fchmodSync(descriptor, stats.mode)
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return
  const descriptor = fs.openSync(folder, 'r')
  try {
    fs.fsyncSync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

/**
 * A lock that expires can have two holders: a paused run and its successor, or two runs that both took over
 * a killed one's. So each run opens its draft, removes all other drafts, and only then reads. Of two runs that
 * read the same text, at most one still has a draft to rename. The other gets null, and starts again.
 */
function tryRewrite<Result>(target: string, change: () => Rewrite<Result>): Rewrite<Result> | null {
  const draft = `${target}.${randomUUID()}.tmp`
  const descriptor = fs.openSync(draft, 'wx')
  try {
    let rewrite: Rewrite<Result>
    try {
      removeOtherDrafts(target, draft)
      rewrite = change()
      if (rewrite.text === null) return rewrite
      keepPermissions(target, descriptor)
      fs.writeFileSync(descriptor, rewrite.text)
      fs.fsyncSync(descriptor)
    } finally {
      fs.closeSync(descriptor)
    }
    fs.renameSync(draft, target)
    syncFolder(dirname(target))
    return rewrite
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' && syscall === 'rename') return null
    throw error
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

/** Calls `change`, which reads the file, and stores its text in one step. `change` may be called again. */
export async function rewriteFile<Result>(path: string, change: () => Rewrite<Result>): Promise<Result> {
  const target = realTarget(path)
  // Losing the lock, before or at its release, does no harm: see `tryRewrite`.
  const ignoreLostLock = (): void => {}
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const options = { realpath: false, stale: STALE_LOCK_MS, retries: LOCK_RETRIES, onCompromised: ignoreLostLock }
    // A folder that cannot be written should fail at once, not after every retry.
    fs.accessSync(dirname(target), fs.constants.W_OK)
    const release = await lock(target, options)
    try {
      const rewrite = tryRewrite(target, change)
      if (rewrite) return rewrite.result
    } finally {
      await release().catch(ignoreLostLock)
    }
  }
  throw Object.assign(new Error('Other runs keep taking the lock'), { code: 'ELOCKED' })
}
