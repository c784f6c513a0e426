// The holder of a folder listens on a socket in it. Unlike a lock file's age, that is never wrong about
// whether the holder lives: a paused process still has it, and a killed one gives it up at once.
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { realpathSync, rmSync } from 'node:fs'
import { connect, createServer, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { lock } from 'proper-lockfile'
import { StoreError } from './store.js'

const MAX_SOCKET_PATH_BYTES = 100

/** In the folder if it can be, since containers that share it see no other place in common. */
function socketPaths(folder: string): string[] {
  const name = `dialog-planner-${hash('sha256', folder).slice(0, 16)}`
  if (process.platform === 'win32') return [`\\\\.\\pipe\\${name}`]
  const inside = join(folder, 'lock.sock')
  return [...(Buffer.byteLength(inside) <= MAX_SOCKET_PATH_BYTES ? [inside] : []), join(tmpdir(), `${name}.sock`)]
}

async function isHeld(path: string): Promise<boolean> {
  const socket = connect(path)
  try {
    await once(socket, 'connect')
    return true
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN'
  } finally {
    socket.destroy()
  }
}

async function listenOnFirst(paths: string[]): Promise<Server> {
  let failure: unknown
  for (const path of paths) {
    try {
      if (process.platform !== 'win32') rmSync(path, { force: true })
      const server = createServer((socket) => socket.destroy()).listen(path)
      await once(server, 'listening')
      return server.unref()
    } catch (error) {
      failure = error
    }
  }
  throw failure
}

/** PGlite has no lock of its own, and two processes on one folder silently lose each other's rows. */
export async function lockFolder(folder: string): Promise<() => void> {
  const paths = socketPaths(realpathSync(folder))
  // Only one process at a time may look at a dead holder's socket and replace it.
  const endTurn = await lock(folder, {
    lockfilePath: join(folder, 'lock.turn'),
    stale: 5000,
    retries: { retries: 80, minTimeout: 100, maxTimeout: 100 },
  })
  try {
    for (const path of paths) {
      if (await isHeld(path)) {
        throw new StoreError(`DATA_DIR ${folder} is in use by another process; instances can only share a DATABASE_URL`)
      }
    }
    const server = await listenOnFirst(paths)
    return () => void server.close()
  } finally {
    await endTurn()
  }
}
