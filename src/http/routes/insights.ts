// What happened, and what would have happened under other settings.
import { stream } from 'hono/streaming'
import { z } from 'zod'
import { type ReplayReport, replayReportSchema, statsSchema } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { fromJsonString, instant, number, optional, withDefault } from '../../contract/lenient.js'
import { Problem, validate } from '../../contract/problem.js'
import { settingsSchema } from '../../contract/settings.js'
import { type ReplayRequest, replay } from '../../engine/replay/replay.js'
import { readStats } from '../../store/dialogs/read-stats.js'
import { readTenant } from '../../store/tenants/read-tenant.js'
import { assertActionPlansApproved } from '../../tenants/settings.js'
import { problemDocument } from '../problems.js'
import { ADMINS, ANY_KEY, type Call, json, type Route, route, TENANT } from '../route.js'
import { Slots } from '../slots.js'

const DEFAULT_SPAN_MS = 7 * 86_400_000
const PROGRESS_EVERY_MS = 200
const replays = new Slots(2, 'replays')
const statsReads = new Slots(8, 'reads of stats')

const replayBodySchema = z.strictObject({
  settings: settingsSchema,
  since: optional(instant),
  max_dialogs: withDefault(number({ integer: true, min: 1 }), 100_000),
})
// The settings are checked on their own, so that their errors have the paths that a PUT gives.
const envelopeSchema = replayBodySchema.extend({
  settings: z.preprocess(fromJsonString, z.looseObject({}, 'must be the settings to try')),
})

async function readReplay({ runtime, tenantId, body, hono }: Call): Promise<Omit<ReplayRequest, 'onProgress'>> {
  const { settings: written, since, max_dialogs: maxDialogs } = validate(envelopeSchema, body().value)
  const settings = validate(settingsSchema, written)
  const tenant = await readTenant(runtime.store.db, tenantId)
  assertActionPlansApproved(settings, tenant)
  const nowMs = runtime.now()
  const signal = AbortSignal.any([hono.req.raw.signal, runtime.stopping])
  return {
    tenantId,
    tenant: { ...tenant, settings },
    sinceMs: since ?? nowMs - DEFAULT_SPAN_MS,
    nowMs,
    maxDialogs,
    signal,
  }
}

async function runReplay({ runtime }: Call, request: ReplayRequest): Promise<ReplayReport> {
  try {
    return await replay(runtime.store.slowDb, runtime.cache, request)
  } catch (error) {
    throw request.signal.aborted
      ? new Problem(503, 'interrupted', 'The replay was interrupted. Start it again.')
      : error
  }
}

function streamReplay(call: Call, request: Omit<ReplayRequest, 'onProgress'>, release: () => void): Response {
  call.hono.header('content-type', 'application/x-ndjson')
  return stream(call.hono, async (lines) => {
    let nextMs = 0
    const onProgress = ({ dialogs, inputs, changed, skipped }: ReplayReport): void => {
      if (performance.now() < nextMs) return
      nextMs = performance.now() + PROGRESS_EVERY_MS
      void lines.writeln(JSON.stringify({ progress: { dialogs, inputs, changed, skipped } }))
    }
    const last = await runReplay(call, { ...request, onProgress }).then(
      (report) => ({ report }),
      (error) => ({ problem: problemDocument(call.report(error)) }),
    )
    release()
    await lines.writeln(stringifyJson(last))
  })
}

export const insightRoutes: Route[] = [
  route({
    method: 'POST',
    path: `${TENANT}/replay`,
    access: ADMINS,
    summary: 'Try settings on past dialogs, writing and sending nothing',
    requestHeaders: { Accept: 'application/x-ndjson gives lines of {progress}, then one of {report} or {problem}' },
    body: replayBodySchema,
    answer: replayReportSchema,
    isSlow: true,
    async handle(call) {
      const request = await readReplay(call)
      const release = replays.take()
      if (call.header('accept')?.includes('application/x-ndjson')) return streamReplay(call, request, release)
      return json(await runReplay(call, { ...request, onProgress: () => {} }).finally(release))
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/stats`,
    access: ANY_KEY,
    summary: 'Count what became of drafts, what the bot answered alone, escalations and waits',
    query: z.object({ since: optional(instant) }),
    answer: statsSchema,
    isSlow: true,
    async handle({ runtime, tenantId, query }) {
      const sinceMs = query.since ?? runtime.now() - DEFAULT_SPAN_MS
      const release = statsReads.take()
      return json(await readStats(runtime.store.slowDb, tenantId, sinceMs).finally(release))
    },
  }),
]
