// Whether a tenant's replies can go out.
import { z } from 'zod'
import { CONNECTION_TYPES } from './connections.js'

/** Counting stops here, so that the health and the inbox cost the same however much waits. */
export const COUNT_LIMIT = 1000

const FAULT_CODES = [
  'unreachable',
  'timeout',
  'certificate',
  'private_address',
  'unauthorized',
  'out_of_credit',
  'wrong_address',
  'rate_limited',
  'refused',
  'server_error',
  'secrets_unreadable',
  'no_connection',
  'other',
] as const
export type FaultCode = (typeof FAULT_CODES)[number]

export const faultCodeSchema = z.enum(FAULT_CODES).meta({ description: 'The kind of error. Later releases add codes' })

const faultSchema = z.object({
  connection: z.string().nullable().meta({ description: 'Its name, or null for EXECUTOR_URL' }),
  type: z.enum(CONNECTION_TYPES),
  since: z.iso.datetime().nullable(),
  code: faultCodeSchema,
  error: z.string(),
})

export const healthSchema = z.object({
  sending: z.object({
    is_set_up: z.boolean().meta({ description: 'There is an executor or a channel' }),
    executor: z.enum(['own', 'default']).nullable().meta({ description: '`default` is EXECUTOR_URL' }),
    channels: z.array(z.string()).meta({ description: 'Each sends in the dialogs whose ids start with `<name>:`' }),
    has_model: z.boolean().meta({ description: "A model writes the channels' replies" }),
    is_reported: z
      .boolean()
      .meta({ description: 'Neither is set up, but a pipeline that sends by itself has lately posted reply.sent' }),
  }),
  failing: z.array(faultSchema),
  deliveries: z.object({
    pending: z.int(),
    failing: z.int().meta({ description: 'The pending that have failed, or wait behind one that has' }),
    dead: z.int(),
    count_limit: z.int().meta({ description: 'Each count stops here' }),
  }),
})

export type TenantHealth = z.output<typeof healthSchema>
export type HealthFault = z.output<typeof faultSchema>
