import { DrizzleQueryError } from 'drizzle-orm'

/** Connections, resources, shutdowns, timeouts, deadlocks, and a primary that has become a standby. */
const PASSING_FAULT =
  /^(?:08|53|57|58|40001|40P01|55P03|25006|E(?!RR_)[A-Z_]+$|ERR_(?:SOCKET|SSL|TLS|STREAM)_|CONNECT|CANCEL_UNANSWERED|QUERY_TIMEOUT|QUEUE_TIMEOUT)/

function rootOf(error: unknown): (Error & { code?: unknown; routine?: unknown }) | null {
  const root = error instanceof DrizzleQueryError ? error.cause : error
  return root instanceof Error ? root : null
}

export function isUnavailable(error: unknown): boolean {
  const { code, routine } = rootOf(error) ?? {}
  // Supavisor reports a full pool as an internal error. PostgreSQL's own always name the routine that raised them.
  if (code === 'XX000') return routine === undefined
  return typeof code === 'string' && PASSING_FAULT.test(code)
}

/** Safe to log. Drizzle's own message lists the parameters, and a data error quotes the value: both are client text. */
export function describeError(error: unknown): { error: string; code?: unknown; stack?: string } {
  const root = rootOf(error)
  if (!root) return { error: 'unknown error' }
  const { code, name, message, stack = '' } = root
  const quotesData = root instanceof SyntaxError || (typeof code === 'string' && code.startsWith('22'))
  const frames = stack.slice(stack.indexOf(message) + message.length).trim()
  return {
    error: quotesData ? name : message || String(code ?? name),
    code,
    ...(code === undefined && { stack: frames }),
  }
}
