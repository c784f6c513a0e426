// What happened, and what would have happened under other settings.
import { stream } from 'hono/streaming'
import { z } from 'zod'
import { type ReplayReport, replayReportSchema, statsSchema } from '../../contract/answers.js'
import { MAX_SETTINGS_BODY_BYTES } from '../../contract/body.js'
import { isRecord, stringifyJson } from '../../contract/json.js'
import { fromJsonString, instant, number, oneOf, optional, withDefault } from '../../contract/lenient.js'
import { Problem, validate } from '../../contract/problem.js'
import { settingsSchema } from '../../contract/settings.js'
import { type ReplayRequest, replay } from '../../engine/replay/replay.js'
import { readStats } from '../../engine/stats/stats.js'
import { readTenant, type Tenant } from '../../store/tenants/read-tenant.js'
import { assertActionPlansApproved, assertSavable } from '../../tenants/settings.js'
import { problemDocument } from '../problems.js'
import { ADMINS, ANY_KEY, type Call, json, type Route, route, TENANT } from '../route.js'
import { Slots } from '../slots.js'
import { unbuffered } from '../unbuffered.js'

const DEFAULT_SPAN_MS = 7 * 86_400_000
const PROGRESS_EVERY_MS = 200
const replays = new Slots(2, 'replays')
const statsReads = new Slots(8, 'reads of stats')

const namedBaseline = oneOf(['saved', 'history'])
const replayBodySchema = z.strictObject({
  settings: settingsSchema,
  baseline: optional(z.union([namedBaseline, settingsSchema])).meta({
    description: 'What to compare with: the saved settings, other settings, or as by default what really happened',
  }),
  since: optional(instant),
  max_dialogs: withDefault(number({ integer: true, min: 1 }), 100_000),
})
// The settings are checked on their own, so that their errors have the paths that a PUT gives.
const envelopeSchema = replayBodySchema.extend({
  settings: z.preprocess(fromJsonString, z.looseObject({}, 'must be the settings to try')),
  baseline: optional(z.unknown()),
})

function readBaseline(written: unknown, tenant: Tenant): ReplayRequest['baseline'] {
  if (written === undefined) return undefined
  const value = fromJsonString(written)
  if (!isRecord(value)) {
    const { baseline } = validate(z.object({ baseline: namedBaseline }), { baseline: written })
    return baseline === 'saved' ? tenant.settings : baseline
  }
  const { baseline } = validate(z.object({ baseline: settingsSchema }), { baseline: value })
  assertActionPlansApproved(baseline, tenant)
  return baseline
}

async function readReplay({ runtime, tenantId, body, hono }: Call): Promise<Omit<ReplayRequest, 'onProgress'>> {
  const { settings: written, baseline, since, max_dialogs: maxDialogs } = validate(envelopeSchema, body().value)
  const settings = validate(settingsSchema, written)
  assertSavable(settings)
  const tenant = await readTenant(runtime.store.db, tenantId)
  assertActionPlansApproved(settings, tenant)
  const nowMs = runtime.now()
  const signal = AbortSignal.any([hono.req.raw.signal, runtime.stopping])
  return {
    tenantId,
    tenant: { ...tenant, settings },
    baseline: readBaseline(baseline, tenant),
    sinceMs: since ?? nowMs - DEFAULT_SPAN_MS,
    nowMs,
    maxDialogs,
    signal,
  }
}

async function runReplay({ runtime }: Call, request: ReplayRequest): Promise<ReplayReport> {
  try {
    return await replay(runtime.store.db, runtime.cache, request)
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
    maxBodyBytes: MAX_SETTINGS_BODY_BYTES,
    answer: replayReportSchema,
    isSlow: true,
    async handle(call) {
      // Before the settings are parsed, which may make them twenty times as large.
      const release = replays.take(call.ownerId)
      const request = await readReplay(call).catch((error) => {
        release()
        throw error
      })
      if (call.header('accept')?.includes('application/x-ndjson'))
        return unbuffered(streamReplay(call, request, release))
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
      const nowMs = runtime.now()
      const sinceMs = query.since ?? nowMs - DEFAULT_SPAN_MS
      const release = statsReads.take(tenantId)
      return json(await readStats(runtime.store.db, tenantId, sinceMs, nowMs).finally(release))
    },
  }),
]
