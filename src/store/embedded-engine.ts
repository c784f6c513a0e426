// Starts PGlite, and notices when the PostgreSQL inside it dies, as it does when its log cannot be written.
import { PGlite } from '@electric-sql/pglite'

/** The system caches the files too. PGlite's default of 128 MB would hold the same pages twice. */
const START_PARAMS = [...PGlite.defaultStartParams, '-c', 'shared_buffers=16MB']
/** How PGlite leaves its main loop after an ordinary SQL error. */
const SQL_ERROR_STATUS = 100
const LAST_WORDS = /\b(?:PANIC|FATAL): +(.*)/

export interface Engine {
  client: PGlite
  /** Aborted, with an error that says why, when it has died. Every query then fails with that error. */
  death: AbortSignal
}

function isDeadly(error: unknown): boolean {
  const { name, status } = Object(error) as { name?: string; status?: number }
  return name === 'RuntimeError' || (name === 'ExitStatus' && status !== SQL_ERROR_STATUS)
}

export async function startEngine(path: string): Promise<Engine> {
  let lastWords: string | undefined
  const onStderr = (line: string): boolean => {
    lastWords = LAST_WORDS.exec(line)?.[1] ?? lastWords
    return false
  }
  const client = await PGlite.create(path, { startParams: START_PARAMS, onStderr }).catch((error) => {
    throw lastWords ? new Error(lastWords) : error
  })
  const death = new AbortController()
  const { Module: wasm } = client
  const { _PostgresMainLoopOnce: runOnce, stackRestore } = wasm
  const exchange = client.execProtocolRawSync.bind(client)

  wasm._PostgresMainLoopOnce = () => {
    try {
      runOnce()
    } catch (error) {
      if (isDeadly(error)) death.abort(Object.assign(new Error(lastWords ?? String(error)), { code: '57P02' }))
      throw error
    }
  }
  // PGlite swallows that error and calls the dead engine again, for ever. This is the one call that its handler makes.
  wasm.stackRestore = (pointer) => {
    death.signal.throwIfAborted()
    return stackRestore(pointer)
  }
  client.execProtocolRawSync = (message) => {
    death.signal.throwIfAborted()
    return exchange(message)
  }
  return { client, death: death.signal }
}
