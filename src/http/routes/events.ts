import { eventAnswerSchema } from '../../contract/answers.js'
import { eventSchema, readEvent, recordedEvent, rolesFor } from '../../contract/events.js'
import { stringifyJson } from '../../contract/json.js'
import { isBlank } from '../../contract/lenient.js'
import { invalidInput } from '../../contract/problem.js'
import { assertRole } from '../access.js'
import { ANY_KEY, type Route, rendered, route } from '../route.js'
import { DIALOG, dialogKey } from './dialogs.js'
import { asksForDryRun, IDEMPOTENCY_HEADER, idempotencyOf } from './messages.js'

export const eventRoutes: Route[] = [
  route({
    method: 'POST',
    path: `${DIALOG}/events`,
    access: ANY_KEY,
    summary: 'Send an event: operators the operator, mode and vip ones, and the pipeline the rest',
    requestHeaders: IDEMPOTENCY_HEADER,
    body: eventSchema,
    answer: eventAnswerSchema,
    isBatched: true,
    async handle(call) {
      const { caller, runtime } = call
      // Applying it for real would be the opposite of what was asked.
      if (asksForDryRun(call)) throw invalidInput([{ path: 'dry_run', message: 'events have no dry run' }])
      const body = call.body()
      const event = readEvent(body.value)
      call.traceId = event.trace_id
      assertRole(caller, rolesFor(event))
      // A pipeline reports what someone else did. Any other key acts under its own name.
      const namesAnother = caller.role === 'pipeline' && !isBlank(body.value.operator_id)
      if ('operator_id' in event && !namesAnother) event.operator_id = caller.name ?? event.operator_id
      const operator = 'operator_id' in event ? event.operator_id : undefined
      const recorded = recordedEvent(body.value, event)
      const input = { kind: 'event', event, json: recorded, actor: operator ?? caller.name ?? 'pipeline' } as const
      const asksToSend = event.type === 'reply.ready'
      const { status, plan, dialog, clearance } = await runtime.runner.submit({
        key: dialogKey(call),
        input,
        // Whether to send is decided afresh each time, and a repeat is safe with no key.
        idempotency: asksToSend ? undefined : idempotencyOf(call, body),
      })
      const verdict = asksToSend && {
        send: !!clearance,
        text: clearance?.text ?? null,
        actions: clearance?.actions ?? [],
      }
      return rendered(call, () => stringifyJson({ status, plan, dialog, ...verdict }))
    },
  }),
]
