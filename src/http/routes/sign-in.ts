// A link carries a code and not the key, because a browser's history keeps even an address that the page replaced.
import { z } from 'zod'
import { holderSchema, signedInSchema, signInLinkSchema } from '../../contract/keys.js'
import { notFound, Problem, validate } from '../../contract/problem.js'
import { findByCode, replaceCode, type SignIn, spendCode } from '../../store/tenants/sign-ins.js'
import { hashKey, newSecret } from '../access.js'
import { ADMINS, type Call, json, type Route, route } from '../route.js'
import { describeHolder, NO_STORE } from './keys.js'

const LINK_LIFE_MS = 30 * 60_000
const codeSchema = z.object({ code: z.string().trim() })

const spent = (): Problem => new Problem(410, 'link_used', 'This sign-in link has been used. Ask for a new one.')

async function readLink({ runtime, body }: Call): Promise<SignIn & { codeHash: string }> {
  const codeHash = hashKey(validate(codeSchema, body().value).code)
  const link = await findByCode(runtime.store.db, codeHash)
  if (!link) throw new Problem(404, 'link_unknown', 'This sign-in link is incomplete, or was replaced or revoked.')
  if (link.secretHash !== null) throw spent()
  if (link.expiresAt.getTime() <= runtime.now())
    throw new Problem(410, 'link_expired', 'This sign-in link has expired. Ask for a new one.')
  return { ...link, codeHash }
}

export const signInRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/keys/:id/sign-in-link',
    access: ADMINS,
    summary: "Make a code that signs one browser in as this key, within 30 minutes. It replaces the key's unused one.",
    answer: signInLinkSchema,
    status: 201,
    async handle({ runtime, caller, param, networkAddresses }) {
      if (caller.name === null)
        throw new Problem(409, 'keys_off', 'Nobody signs in while keys are off. Set ADMIN_KEY, and restart.')
      const code = newSecret('code')
      const expiresAt = new Date(runtime.now() + LINK_LIFE_MS)
      const stored = { codeHash: hashKey(code), expiresAt }
      if (!(await replaceCode(runtime.store.db, caller.tenantId, param('id'), stored))) throw notFound('key')
      const { publicUrl } = runtime.connections
      // The machine's own networks are no tenant's business.
      const addresses = [...(publicUrl ? [publicUrl] : []), ...(caller.tenantId === null ? networkAddresses() : [])]
      return json({ code, expires_at: expiresAt.toISOString(), addresses }, 201, NO_STORE)
    },
  }),
  route({
    method: 'POST',
    path: '/v1/sign-in/check',
    access: 'code',
    summary: 'Say whom a sign-in code is for, without spending it',
    body: codeSchema,
    answer: holderSchema,
    handle: async (call) => json(describeHolder(await readLink(call))),
  }),
  route({
    method: 'POST',
    path: '/v1/sign-in',
    access: 'code',
    summary: 'Spend a sign-in code',
    body: codeSchema,
    answer: signedInSchema,
    async handle(call) {
      const link = await readLink(call)
      const key = newSecret('browser')
      if (!(await spendCode(call.runtime.store.db, link.codeHash, hashKey(key)))) throw spent()
      return json({ ...describeHolder(link), key }, 200, NO_STORE)
    },
  }),
]
