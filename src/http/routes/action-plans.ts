import { z } from 'zod'
import {
  type AuthoringInput,
  type AuthoringState,
  authoringChart,
  authoringEventSchema,
  authoringView,
  readAuthoringState,
  stepAuthoring,
} from '../../action-plans/authoring.js'
import { checkActionPlan } from '../../action-plans/check.js'
import { readActionPlanText } from '../../action-plans/read-document.js'
import { pageSchema } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { id } from '../../contract/lenient.js'
import { notFound, overloaded, validate } from '../../contract/problem.js'
import { type ActionPlanKey, commitAuthoring, listAuthoring, readAuthoring } from '../../store/tenants/action-plans.js'
import { mapItems, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, type Call, json, type Route, route, TENANT } from '../route.js'

const PLAN = `${TENANT}/action-plans/:name`
const MAX_WRITE_ATTEMPTS = 20

const document = z
  .record(z.string(), z.unknown())
  .meta({ description: 'JSON or YAML. Each section has its schema under /v1/schemas.' })
const findings = z.array(z.object({ path: z.string(), message: z.string() }))
const summary = z.object({
  status: z.enum(['drafting', 'awaiting_approval', 'approved']),
  version: z.int(),
  approved_version: z.int().nullable(),
})
const view = summary.extend({
  next: z.array(z.object({ agent: z.string(), schema: z.string().nullable(), feedback: z.string().nullable() })),
  action_plan: document.nullable(),
  warnings: findings,
  mermaid: z.string().nullable(),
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

async function readExisting(call: Call): Promise<AuthoringState> {
  const row = await readAuthoring(call.runtime.store.db, keyOf(call))
  if (!row) throw notFound('action plan')
  return readAuthoringState(row.state)
}

/** Like a dialog's: read, step, and write unless someone else has written meanwhile. */
async function apply(call: Call, input: AuthoringInput): Promise<Response> {
  const { db } = call.runtime.store
  for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
    const row = await readAuthoring(db, keyOf(call))
    const { state, approved } = stepAuthoring(row ? readAuthoringState(row.state) : null, input)
    const version = approved && { version: approved.version, document: stringifyJson(approved.actionPlan) }
    if (await commitAuthoring(db, keyOf(call), row?.revision ?? 0, stringifyJson(state), version))
      return json(authoringView(state))
  }
  throw overloaded()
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
      warnings: findings,
      action_plan: document.nullable(),
      mermaid: z.string().nullable(),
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
        mapItems(listed, ({ name, state }) => ({ name, ...summary.parse(authoringView(readAuthoringState(state))) })),
      )
    },
  }),
  route({
    method: 'GET',
    path: PLAN,
    access: ADMINS,
    summary: "Read an action plan's latest version",
    answer: view,
    handle: async (call) => json(authoringView(await readExisting(call))),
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
    handle: (call) => apply(call, validate(authoringEventSchema, call.body().value)),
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
