import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { messageAnswerSchema } from '../../contract/answers.js'
import type { Body } from '../../contract/body.js'
import { withMembers } from '../../contract/json.js'
import { boolean, optional, writtenId } from '../../contract/lenient.js'
import { type Message, messageSchema, readMessage } from '../../contract/message.js'
import { validate } from '../../contract/problem.js'
import type { DialogKey } from '../../dialogs/state.js'
import type { Submission } from '../../engine/runner/job.js'
import { storedIds } from '../../store/tenants/padded-ids.js'
import { assertTenant } from '../access.js'
import { type Call, type Route, rendered, route } from '../route.js'

export const IDEMPOTENCY_HEADER = { 'Idempotency-Key': 'A repeat with the same key and body gets the first plan' }

const dryRunQuery = z.object({ dry_run: optional(boolean) })

/** A bare `?dry_run` must not act for real. */
export function asksForDryRun({ hono }: Call): boolean {
  const written = hono.req.query('dry_run')
  return written !== undefined && (validate(dryRunQuery, { dry_run: written }).dry_run ?? true)
}

export function idempotencyOf({ header }: Call, body: Body): Submission['idempotency'] {
  const key = header('idempotency-key')?.replace(/^"(.*)"$/, '$1')
  return key ? { key, body: body.value } : undefined
}

/** A dry run may leave its ids out. No stored id is empty, so it then meets a new dialog under default settings. */
export async function keyOfMessage(call: Call, message: Message, { value }: Body): Promise<DialogKey> {
  const { caller, runtime } = call
  const tenant = writtenId(message.tenant_id ?? '', value.tenant_id)
  if (tenant.id && caller.tenantId === null) call.payer = tenant.id
  const { ownerId, ...key } = await storedIds(
    runtime.store.db,
    tenant,
    writtenId(message.dialog_id ?? '', value.dialog_id),
  )
  if (tenant.id) assertTenant(caller, ownerId)
  return key
}

/** A collector written for n8n calls the same route under `/webhook/`. */
export function withWebhookAlias(original: Route): Route[] {
  return [original, { ...original, path: `/webhook${original.path}` }]
}

export const messageRoutes: Route[] = withWebhookAlias(
  route({
    method: 'POST',
    path: '/elo-block3-planner',
    access: ['pipeline'],
    summary: "Plan a client's message",
    query: dryRunQuery,
    requestHeaders: IDEMPOTENCY_HEADER,
    body: messageSchema,
    answer: messageAnswerSchema,
    isBatched: true,
    async handle(call) {
      const startMs = performance.now()
      const body = call.body()
      const { message, passthrough, isDryRun } = readMessage(body, asksForDryRun(call))
      const key = await keyOfMessage(call, message, body)
      const hadTraceId = message.trace_id !== undefined
      message.trace_id ??= randomUUID()
      call.traceId = message.trace_id
      const json = hadTraceId ? passthrough : withMembers(passthrough, { trace_id: message.trace_id })
      const input = { kind: 'message', message, json } as const
      const { status, plan, rules, dialog } = await call.runtime.runner.submit({
        key,
        input,
        isDryRun,
        idempotency: idempotencyOf(call, body),
      })
      return rendered(call, () =>
        withMembers(json, {
          plan,
          planner: { status: isDryRun ? 'dry_run' : status === 'applied' ? 'planned' : status, rules, dialog },
          block3_duration_ms: Math.round(performance.now() - startMs),
        }),
      )
    },
  }),
)
