import { z } from 'zod'
import { authoringChart, authoringEventSchema, statusOf } from '../../action-plans/authoring.js'
import { checkActionPlan } from '../../action-plans/check.js'
import { readActionPlanText } from '../../action-plans/read-document.js'
import { NO_MODEL } from '../../authoring/ask.js'
import { applyToPlan } from '../../authoring/commit.js'
import { type PlanState, readPlanState } from '../../authoring/state.js'
import type { PlanInput } from '../../authoring/step.js'
import { planView, versionView } from '../../authoring/views.js'
import { pageSchema } from '../../contract/answers.js'
import { authorMessageSchema, LATEST_STATUSES, MODEL_STATUSES, VERSION_STATUSES } from '../../contract/authoring.js'
import { id, number } from '../../contract/lenient.js'
import { notFound, Problem, validate } from '../../contract/problem.js'
import { type ActionPlanKey, listAuthoring, readAuthoring } from '../../store/tenants/action-plans.js'
import { connectionFor } from '../../tenants/wiring.js'
import { mapItems, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, type Call, json, type Route, route, TENANT } from '../route.js'

const PLAN = `${TENANT}/action-plans/:name`

const document = z
  .record(z.string(), z.unknown())
  .meta({ description: 'JSON or YAML. Each section has its schema under /v1/schemas.' })
const findings = z.array(z.object({ path: z.string(), message: z.string() }))
const summary = z.object({
  status: z.enum(LATEST_STATUSES),
  version: z.int(),
  approved_version: z.int().nullable(),
})
const drawn = { action_plan: document.nullable(), warnings: findings, mermaid: z.string().nullable() }
const versionSummary = z.object({ version: z.int(), status: z.enum(VERSION_STATUSES), feedback: z.string().nullable() })
const versionParam = z.object({ version: number({ integer: true, min: 0 }) })
const view = summary.extend({
  next: z.array(z.object({ agent: z.string(), schema: z.string().nullable(), feedback: z.string().nullable() })),
  ...drawn,
  authoring: z
    .object({
      status: z.enum(MODEL_STATUSES),
      question: z.string().nullable(),
      error: z.string().nullable(),
      interview: z.array(z.object({ from: z.enum(['owner', 'model']), text: z.string() })),
    })
    .nullable(),
  versions: z.array(versionSummary),
})

function keyOf({ ownerId, param }: Call): ActionPlanKey {
  return { tenantId: ownerId, name: param('name') }
}

/** JSON may come in n8n's wrappers, as on every route. Anything else is read as a file would be. */
function documentOf(call: Call): unknown {
  try {
    return call.body().value
  } catch {
    return readActionPlanText(call.text).document
  }
}

async function readExisting(call: Call): Promise<PlanState> {
  const row = await readAuthoring(call.runtime.store.db, keyOf(call))
  if (!row) throw notFound('action plan')
  return readPlanState(row.state)
}

async function hasModel({ runtime, ownerId }: Call): Promise<boolean> {
  return connectionFor(await runtime.cache.current(ownerId), 'model') !== undefined
}

async function apply(call: Call, input: PlanInput, status?: number): Promise<Response> {
  const { runtime } = call
  const state = await applyToPlan(runtime.store.db, keyOf(call), input, runtime.now())
  runtime.wakeAuthoring()
  return json(await planView(runtime.store.db, keyOf(call), state), status)
}

export const actionPlanRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/action-plans/check',
    access: ANY_KEY,
    summary: 'Check, upgrade and draw an action plan',
    body: document,
    answer: z.object({
      valid: z.boolean(),
      errors: findings,
      ...drawn,
    }),
    handle: (call) => json(checkActionPlan(documentOf(call))),
  }),
  route({
    method: 'GET',
    path: `${TENANT}/action-plans`,
    access: ADMINS,
    summary: 'List action plans',
    query: z.object(paging(id)),
    answer: pageSchema(summary.extend({ name: z.string() })),
    async handle({ runtime, ownerId, query: { cursor = '', limit } }) {
      const rows = await listAuthoring(runtime.store.db, ownerId, cursor, limit + 1)
      const listed = page(rows, limit, (row) => row.name)
      return json(
        mapItems(listed, ({ name, state: stored }) => {
          const state = readPlanState(stored)
          const { version, approvedVersion } = state.context
          return { name, status: statusOf(state), version, approved_version: approvedVersion }
        }),
      )
    },
  }),
  route({
    method: 'GET',
    path: PLAN,
    access: ADMINS,
    summary: "Read an action plan's latest version",
    answer: view,
    handle: async (call) => json(await planView(call.runtime.store.db, keyOf(call), await readExisting(call))),
  }),
  route({
    method: 'PUT',
    path: PLAN,
    access: ADMINS,
    summary: 'Submit a whole document as a new version',
    body: document,
    answer: view,
    handle: (call) => apply(call, { type: 'document.put', document: documentOf(call) }),
  }),
  route({
    method: 'POST',
    path: `${PLAN}/events`,
    access: ADMINS,
    summary: 'Take an authoring step, or review a version',
    body: authoringEventSchema,
    answer: view,
    async handle(call) {
      const event = validate(authoringEventSchema, call.body().value)
      return apply(call, { ...event, hasModel: await hasModel(call) })
    },
  }),
  route({
    method: 'POST',
    path: `${PLAN}/author`,
    access: ADMINS,
    summary: "Tell the tenant's model what the plan should be, or answer its question",
    body: authorMessageSchema,
    answer: view,
    status: 202,
    async handle(call) {
      const { message, message_id } = validate(authorMessageSchema, call.body().value)
      if (!(await hasModel(call))) throw new Problem(409, 'no_model', NO_MODEL)
      return apply(call, { type: 'message', text: message.trim(), id: message_id ?? null }, 202)
    },
  }),
  route({
    method: 'GET',
    path: `${PLAN}/versions/:version`,
    access: ADMINS,
    summary: 'Read any version of an action plan',
    answer: versionSummary.extend(drawn),
    async handle(call) {
      const { version } = validate(versionParam, { version: call.param('version') })
      const found = await versionView(call.runtime.store.db, keyOf(call), await readExisting(call), version)
      if (!found) throw notFound('version')
      return json(found)
    },
  }),
  route({
    method: 'GET',
    path: `${PLAN}/chart`,
    access: ADMINS,
    summary: "Export the latest version's compiled chart, for createMachine",
    answer: z.record(z.string(), z.unknown()),
    handle: async (call) => json(authoringChart(await readExisting(call))),
  }),
]
