import { randomUUID } from 'node:crypto'
import { stringifyJson } from '../../contract/json.js'
import { id } from '../../contract/lenient.js'
import { describeErrors, fieldErrors, Problem } from '../../contract/problem.js'
import { checkLoop, type LoopCheckRequest } from '../../governance/check-loop.js'
import { comparisonSchema, rejectionSchema } from '../../governance/loop-logs.js'
import { UsageError } from '../usage-error.js'
import { type LogFile, readLogFile, withEntry } from './log-file.js'
import { readEntries } from './read-entries.js'
import { type Rewrite, rewriteFile } from './rewrite-file.js'

export interface CheckOptions {
  loop: string
  comparisons: string
  rejections: string
  log: string
  fallback?: boolean
}

const MAX_FALLBACK_ATTEMPTS = 1

function readRequest(options: CheckOptions): LoopCheckRequest {
  const loopId = id.safeParse(options.loop)
  if (!loopId.success) throw new UsageError(`--loop ${describeErrors(fieldErrors(loopId.error))}`)
  if (options.log === '') throw new UsageError('--log must name a file')
  return {
    loopId: loopId.data,
    comparisons: readEntries(options.comparisons, comparisonSchema),
    rejections: readEntries(options.rejections, rejectionSchema),
  }
}

function checkAgainstLog(request: LoopCheckRequest, { text, logged }: LogFile, options: CheckOptions): Rewrite<string> {
  const fallback = { enabled: options.fallback ?? false, max_attempts: MAX_FALLBACK_ATTEMPTS }
  const { result, isNew } = checkLoop(request, { logged, fallback, entryId: randomUUID(), nowMs: Date.now() })
  return { text: isNew ? withEntry(text, result.entry) : null, result: stringifyJson(result, 2) }
}

/** Runs `escalations check`, and returns the JSON to print. */
export async function checkLoopFiles(options: CheckOptions): Promise<string> {
  const request = readRequest(options)
  try {
    // The log is only ever replaced whole, so a check that adds nothing needs no lock.
    const log = readLogFile(options.log, request.loopId)
    const checked = checkAgainstLog(request, log, options)
    if (checked.text === null) return checked.result
    return await rewriteFile(options.log, () => {
      const lockedLog = readLogFile(options.log, request.loopId)
      return lockedLog.text === log.text ? checked : checkAgainstLog(request, lockedLog, options)
    })
  } catch (error) {
    if (error instanceof Problem) throw new UsageError(`${options.comparisons}: ${error.message}`)
    const { code, syscall, message } = error as NodeJS.ErrnoException
    if (syscall || code === 'ELOCKED') throw new UsageError(`${options.log}: cannot update the log: ${message}`)
    throw error
  }
}
