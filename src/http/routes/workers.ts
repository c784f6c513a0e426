// The three planners, each on its own. They run the orchestrator's code, and change nothing.

import { z } from 'zod'
import { clientFacing, marked } from '../../../machines/action-kinds.js'
import { tidyActions } from '../../../machines/action-list.js'
import { because } from '../../../machines/reasons.js'
import { type Action, MODES, type Plan, WAITS } from '../../../machines/vocabulary.js'
import { readAction } from '../../contract/action.js'
import { goalSchema, plannedActionSchema } from '../../contract/answers.js'
import type { Message } from '../../contract/message.js'
import { validate } from '../../contract/problem.js'
import type { Settings } from '../../contract/settings.js'
import { actionPlannerSchema, modeRouterSchema, readGoal, responsePlannerSchema } from '../../contract/workers.js'
import type { DialogKey } from '../../dialogs/state.js'
import { planActions, withoutForbidden } from '../../planning/action-planner.js'
import { escalatedByAction } from '../../planning/propose.js'
import { planResponse } from '../../planning/response-planner.js'
import { NEW_TENANT } from '../../store/tenants/read-tenant.js'
import { type Call, json, type Route, route } from '../route.js'
import { keyOfMessage, withWebhookAlias } from './messages.js'

const actions = z.array(plannedActionSchema)

async function readRequest<Request extends Message>(
  call: Call,
  schema: z.ZodType<Request>,
): Promise<{ message: Request; key: DialogKey; settings: Settings }> {
  const body = call.body()
  const message = validate(schema, body.value)
  const key = await keyOfMessage(call, message, body)
  const { shares, cache } = call.runtime
  if (key.tenantId) shares.hearFrom(key.tenantId)
  const { settings } = key.tenantId ? await cache.current(key.tenantId) : NEW_TENANT
  return { message, key, settings }
}

/** A notification that the caller already has is added again only if the chart gave it a type of its own. */
function isNew({ action_type: type, action_config: config }: Action, given: Action[]): boolean {
  const same = given.filter((action) => action.action_type === type)
  const isRetyped = type === 'notify_operator' && config.type !== 'action_required'
  return !same.some((action) => !isRetyped || action.action_config.type === config.type)
}

const responsePlanner = route({
  method: 'POST',
  path: '/elo-response-planner',
  access: ['pipeline'],
  summary: 'Decide the goal of a reply',
  body: responsePlannerSchema,
  answer: z.object({ should_respond: z.boolean(), response_goal: goalSchema.nullable(), reason: z.string() }),
  async handle(call) {
    const { message, settings } = await readRequest(call, responsePlannerSchema)
    const { reply, goal, why } = planResponse(message, settings)
    return json({ should_respond: reply, response_goal: goal, reason: why.reason })
  },
})

const actionPlanner = route({
  method: 'POST',
  path: '/elo-action-planner',
  access: ['pipeline'],
  summary: 'Decide the actions for a goal',
  body: actionPlannerSchema,
  answer: z.object({ actions_to_execute: actions, reason: z.string() }),
  async handle(call) {
    const { message: request, settings } = await readRequest(call, actionPlannerSchema)
    const { actions: planned, rules } = planActions(request, readGoal(request.response_goal, settings.tone), settings)
    return json({
      actions_to_execute: marked(settings, planned),
      reason: rules.length > 0 ? `From ${rules.join(', ')}` : 'No action is due',
    })
  },
})

const modeRouter = route({
  method: 'POST',
  path: '/elo-mode-router',
  access: ['pipeline'],
  summary: "Route a proposal by the dialog's mode and state",
  body: modeRouterSchema,
  answer: z.object({
    operator_mode: z.enum(MODES),
    wait_for_event: z.enum(WAITS).nullable(),
    modifications: z.object({
      should_respond: z.boolean(),
      skip_response: z.boolean(),
      add_actions: actions,
      remove_actions: actions,
    }),
    reason: z.string(),
  }),
  isBatched: true,
  async handle(call) {
    const { message, key, settings } = await readRequest(call, modeRouterSchema)
    const goal = readGoal(message.response_goal, settings.tone)
    const given = message.actions_to_execute.map((written) => readAction(written, settings))
    const { actions: allowed, forbidden } = withoutForbidden(given, settings)
    const reply = goal?.type !== 'escalate' && (message.should_respond ?? goal !== null)
    const why = because(goal?.type === 'escalate' ? 'needs_operator' : reply ? 'reply_proposed' : 'no_reply_proposed')
    const proposal = { reply, goal, actions: tidyActions(allowed), why }
    const input = {
      kind: 'message',
      message,
      json: '{}',
      proposal: escalatedByAction(proposal, settings) ?? proposal,
    } as const
    const plan = (await call.runtime.runner.submit({ key, input, isDryRun: true })).plan as Plan
    const isHeldBack = plan.actions_to_execute.every((action) => !action.client_facing)
    return json({
      operator_mode: plan.operator_mode,
      wait_for_event: plan.wait_for_event,
      modifications: {
        should_respond: plan.should_respond,
        skip_response: plan.skip_response,
        add_actions: plan.actions_to_execute.filter((action) => isNew(action, given)),
        remove_actions: marked(settings, [...(isHeldBack ? clientFacing(settings, allowed) : []), ...forbidden]),
      },
      reason: plan.reason,
    })
  },
})

export const workerRoutes: Route[] = [responsePlanner, actionPlanner, modeRouter].flatMap(withWebhookAlias)
