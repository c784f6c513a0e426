// Keys, and the links that sign a browser in as one.
import { z } from 'zod'

export const ROLES = ['pipeline', 'operator', 'admin'] as const
export type Role = (typeof ROLES)[number]

export const callerSchema = z.object({
  name: z.string().nullable(),
  role: z.enum(ROLES),
  tenant_id: z.string().nullable(),
})

export const holderSchema = callerSchema.extend({ name: z.string() })
export type Holder = z.infer<typeof holderSchema>

export const keySchema = holderSchema.extend({
  id: z.string(),
  created_at: z.iso.datetime(),
  last_used_at: z.iso.datetime().nullable().meta({ description: 'Up to five minutes behind' }),
  is_current: z.boolean().meta({ description: 'This request was made with it' }),
})
export type Key = z.infer<typeof keySchema>

export const signInLinkSchema = z.object({
  code: z.string().meta({ description: 'The link is `<address>/#sign-in=<code>`' }),
  expires_at: z.iso.datetime(),
  addresses: z.array(z.string()).meta({ description: 'Where another device may find the service' }),
})
export type SignInLink = z.infer<typeof signInLinkSchema>

export const signedInSchema = holderSchema.extend({
  key: z.string().meta({ description: 'A secret of its own, which acts as the key until that is revoked' }),
})
export type SignedIn = z.infer<typeof signedInSchema>
