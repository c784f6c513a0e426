import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { pageSchema } from '../../contract/answers.js'
import { callerSchema, keySchema, ROLES } from '../../contract/keys.js'
import { id, oneOf, trimmedId, writtenId } from '../../contract/lenient.js'
import { notFound, validate } from '../../contract/problem.js'
import { OUTBOX_ACTOR } from '../../dialogs/input.js'
import { deleteKey, insertKey, type KeyHolder, type KeyRow, listKeys } from '../../store/tenants/keys.js'
import { storedIds } from '../../store/tenants/padded-ids.js'
import { assertTenant, type Caller, hashKey, newSecret } from '../access.js'
import { mapItems, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, json, noContent, type Route, route } from '../route.js'

// Strict, because a misspelt or empty tenant_id would make a key for every tenant.
const newKeySchema = z.strictObject({
  name: id.refine((name) => name !== OUTBOX_ACTOR, "is the service's own name in the history"),
  role: oneOf(ROLES),
  tenant_id: trimmedId.nullish(),
})

export const NO_STORE = { 'cache-control': 'no-store' }

export function describeHolder({ name, role, tenantId }: Caller | KeyHolder): object {
  return { name, role, tenant_id: tenantId }
}

function describeKey(row: KeyRow, caller: Caller): object {
  return {
    id: row.id,
    ...describeHolder(row),
    created_at: row.createdAt.toISOString(),
    last_used_at: row.lastUsedAt?.toISOString() ?? null,
    is_current: row.id === caller.keyId,
  }
}

export const keyRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/me',
    access: ANY_KEY,
    summary: 'Describe the key in use; its name is null when keys are off',
    answer: callerSchema,
    handle: ({ caller }) => json(describeHolder(caller)),
  }),
  route({
    method: 'POST',
    path: '/v1/keys',
    access: ADMINS,
    summary: 'Make a key, which is shown this once',
    body: newKeySchema,
    answer: keySchema.extend({ key: z.string() }),
    status: 201,
    async handle({ runtime, caller, body }) {
      const { value } = body()
      const { name, role, tenant_id: named } = validate(newKeySchema, value)
      const tenantId = named
        ? (await storedIds(runtime.store.db, writtenId(named, value.tenant_id))).ownerId
        : caller.tenantId
      assertTenant(caller, tenantId)
      const key = newSecret('key')
      const row = {
        id: randomUUID(),
        name,
        role,
        tenantId,
        hash: hashKey(key),
        createdAt: new Date(runtime.now()),
        lastUsedAt: null,
      }
      await insertKey(runtime.store.db, row)
      return json({ ...describeKey(row, caller), key }, 201, NO_STORE)
    },
  }),
  route({
    method: 'GET',
    path: '/v1/keys',
    access: ADMINS,
    summary: 'List keys',
    query: z.object(paging(id)),
    answer: pageSchema(keySchema),
    async handle({ runtime, caller, query: { cursor, limit } }) {
      const rows = await listKeys(runtime.store.db, caller.tenantId, cursor, limit + 1)
      return json(
        mapItems(
          page(rows, limit, (row) => row.id),
          (row) => describeKey(row, caller),
        ),
      )
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/keys/:id',
    access: ADMINS,
    summary: 'Revoke a key, with its sign-in links and the browsers that they signed in',
    status: 204,
    async handle({ runtime, caller, param }) {
      if (!(await deleteKey(runtime.store.db, caller.tenantId, param('id')))) throw notFound('key')
      return noContent()
    },
  }),
]
