import { randomBytes, randomUUID } from 'node:crypto'
import { z } from 'zod'
import { pageSchema } from '../../contract/answers.js'
import { id, oneOf, trimmedId, writtenId } from '../../contract/lenient.js'
import { notFound, validate } from '../../contract/problem.js'
import { OUTBOX_ACTOR } from '../../dialogs/input.js'
import { deleteKey, insertKey, type KeyRow, listKeys } from '../../store/tenants/keys.js'
import { storedIds } from '../../store/tenants/padded-ids.js'
import { assertTenant, hashKey, ROLES } from '../access.js'
import { mapItems, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, json, noContent, type Route, route } from '../route.js'

// Strict, because a misspelt or empty tenant_id would make a key for every tenant.
const newKeySchema = z.strictObject({
  name: id.refine((name) => name !== OUTBOX_ACTOR, "is the service's own name in the history"),
  role: oneOf(ROLES),
  tenant_id: trimmedId.nullish(),
})
const callerSchema = z.object({ name: z.string().nullable(), role: z.enum(ROLES), tenant_id: z.string().nullable() })
const keySchema = callerSchema.extend({ id: z.string(), name: z.string(), created_at: z.iso.datetime() })

function describeKey(row: KeyRow): object {
  return {
    id: row.id,
    name: row.name,
    role: row.role,
    tenant_id: row.tenantId,
    created_at: row.createdAt.toISOString(),
  }
}

export const keyRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/me',
    access: ANY_KEY,
    summary: 'Describe the key in use; its name is null when keys are off',
    answer: callerSchema,
    handle: ({ caller }) => json({ name: caller.name, role: caller.role, tenant_id: caller.tenantId }),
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
      const key = `dpk_${randomBytes(32).toString('base64url')}`
      const row = { id: randomUUID(), name, role, tenantId, hash: hashKey(key), createdAt: new Date(runtime.now()) }
      await insertKey(runtime.store.db, row)
      return json({ ...describeKey(row), key }, 201, { 'cache-control': 'no-store' })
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
          describeKey,
        ),
      )
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/keys/:id',
    access: ADMINS,
    summary: 'Revoke a key',
    status: 204,
    async handle({ runtime, caller, param }) {
      if (!(await deleteKey(runtime.store.db, caller.tenantId, param('id')))) throw notFound('key')
      return noContent()
    },
  }),
]
