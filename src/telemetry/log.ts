import { destination, type Logger, pino, stdTimeFunctions } from 'pino'

export type Log = Logger
export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const

/** JSON lines on standard output, or readable lines on a terminal. Log ids and codes, never what a client wrote. */
export async function createLog(level: (typeof LOG_LEVELS)[number]): Promise<Log> {
  const options = {
    level,
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  }
  if (process.stdout.isTTY) return pino(options, (await import('pino-pretty')).build({ singleLine: true }))
  // A reader that falls behind loses lines rather than filling memory.
  return pino(options, destination({ sync: false, minLength: 4096, periodicFlush: 100, maxLength: 16 * 1024 * 1024 }))
}
