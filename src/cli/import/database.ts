import postgres from 'postgres'
import { readDatabaseUrl } from '../../store/database-url.js'
import { StoreError } from '../../store/store.js'
import { UsageError } from '../usage-error.js'

export type Transaction = postgres.TransactionSql

const FAULTS: Record<string, string> = {
  ECONNREFUSED: 'nothing listens at its host and port',
  ENOTFOUND: 'its host is not known',
  CONNECT_TIMEOUT: 'it did not answer in time',
  '28P01': 'the user name or password is wrong',
  '28000': 'the role does not exist, or may not connect from here',
  '3D000': 'the server has no such database',
  '42501': 'the role may not connect to it',
  '53300': 'it has too many connections',
  '57P03': 'it is starting or stopping',
}

function connect(url: string): postgres.Sql {
  if (!/^postgres(?:ql)?:\/\//i.test(url)) throw new UsageError('--from must start with postgres://')
  // The driver would take the start of such a password for the host.
  if (/:\/\/.*[/?].*@/s.test(url)) {
    throw new UsageError('--from has an @ after a / or ?; in a name or password, write them as %40, %2F and %3F')
  }
  try {
    const address = readDatabaseUrl(url, { isForReading: true })
    return postgres(address.url, {
      max: 1,
      connect_timeout: address.connectTimeout ?? 10,
      query_timeout: 600,
      prepare: false,
      onnotice: () => {},
      connection: { application_name: 'dialog-planner import' },
    })
  } catch (error) {
    if (error instanceof StoreError) throw new UsageError(`--from: ${error.message}`)
    throw new UsageError('--from cannot be read as a PostgreSQL URL; check its options and certificate files')
  }
}

/** Messages about connecting quote parts of the URL, and in a mistyped URL any part may be the password. */
function describeFault(error: Error & { code?: unknown }, hasConnected: boolean): string {
  if (hasConnected && error instanceof postgres.PostgresError) return error.message
  const code = String(error.code ?? error.name)
  return `${FAULTS[code] ?? 'the connection failed'} (${code})`
}

/** Runs `read` in one read-only transaction, which sees every table as of the same moment. */
export async function readDatabase<Result>(
  url: string,
  signal: AbortSignal,
  read: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const sql = connect(url.trim())
  const close = (): Promise<void> => sql.end({ timeout: 0 })
  signal.addEventListener('abort', close)
  let hasConnected = false
  try {
    return (await sql.begin('isolation level repeatable read read only', (transaction) => {
      hasConnected = true
      return read(transaction)
    })) as Result
  } catch (error) {
    const fault = error as Error & { code?: unknown }
    if (hasConnected && fault.code === undefined) throw error
    throw new UsageError(`cannot read the database of --from: ${describeFault(fault, hasConnected)}`)
  } finally {
    signal.removeEventListener('abort', close)
    await close()
  }
}
