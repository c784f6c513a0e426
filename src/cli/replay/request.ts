import { lines } from 'stream-chain/utils/lines.js'
import type { ProblemDocument, ReplayReport } from '../../contract/answers.js'
import { parseJson, stringifyJson } from '../../contract/json.js'
import { describeErrors, type FieldError } from '../../contract/problem.js'
import type { ReplayFlags } from '../replay.js'
import {
  authorization,
  fitsInUrl,
  foreignAnswer,
  keyRefused,
  networkFault,
  ServiceError,
  serviceRoot,
  tenantUrl,
} from '../service-call.js'
import { UsageError } from '../usage-error.js'

export type Progress = Pick<ReplayReport, 'dialogs' | 'inputs' | 'changed' | 'skipped'>

export interface Documents {
  settings: object
  baseline: object | string
}

const FLAGS_BY_FIELD = new Map([
  ['since', '--since'],
  ['max_dialogs', '--max-dialogs'],
  ['tenant_id', '--tenant'],
])

function endpoint({ url, tenant }: ReplayFlags): URL {
  const root = serviceRoot(url)
  if (!fitsInUrl(tenant)) throw new UsageError("--tenant must be a tenant's id")
  return tenantUrl(root, tenant, ['replay'])
}

function refusal({ status, detail, errors }: ProblemDocument, flags: ReplayFlags): Error {
  const inFile = (path: string): string =>
    path.startsWith('baseline.') ? `${flags.baseline}: ${path.slice('baseline.'.length)}` : `${flags.settings}: ${path}`
  const named = ({ path, message }: FieldError): FieldError => ({
    path: FLAGS_BY_FIELD.get(path) ?? inFile(path),
    message,
  })
  if (errors) return new UsageError(describeErrors(errors.map(named)))
  if (status === 401) return keyRefused()
  if (status === 404) return new UsageError('--url is not the root of the service')
  return status < 500 ? new UsageError(detail) : new ServiceError(detail)
}

async function readReport(
  response: Response,
  flags: ReplayFlags,
  onProgress: (progress: Progress) => void,
): Promise<ReplayReport> {
  const mediaType = response.headers.get('content-type') ?? ''
  if (mediaType.includes('problem+json')) throw refusal((await response.json()) as ProblemDocument, flags)
  if (!response.body || !mediaType.includes('x-ndjson')) {
    await response.body?.cancel()
    throw foreignAnswer(response.status)
  }
  const linesEndedBy = lines()
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    for (const text of linesEndedBy(chunk)) {
      const line = parseJson(text) as { progress?: Progress; report?: ReplayReport; problem?: ProblemDocument }
      if (line.report) return line.report
      if (line.problem) throw refusal(line.problem, flags)
      if (line.progress) onProgress(line.progress)
    }
  }
  throw new ServiceError('the answer ended before the report')
}

export async function requestReplay(
  flags: ReplayFlags,
  documents: Documents,
  onProgress: (progress: Progress) => void,
): Promise<ReplayReport> {
  const url = endpoint(flags)
  const headers = { 'content-type': 'application/json', accept: 'application/x-ndjson', ...authorization(flags.key) }
  const body = stringifyJson({ ...documents, since: flags.since, max_dialogs: flags.maxDialogs })
  try {
    return await readReport(await fetch(url, { method: 'POST', headers, body, redirect: 'manual' }), flags, onProgress)
  } catch (error) {
    if (error instanceof UsageError || error instanceof ServiceError) throw error
    throw new ServiceError(`no report from ${url.origin}: ${networkFault(error)}`)
  }
}
