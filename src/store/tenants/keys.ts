import { and, eq, gt, isNull, lt, or, type SQL, sql } from 'drizzle-orm'
import { apiKeys, signIns } from '../schema.js'
import { type Db, statement } from '../store.js'

export type KeyRow = typeof apiKeys.$inferSelect
export type KeyHolder = Pick<KeyRow, 'id' | 'name' | 'role' | 'tenantId'>

const findByHash = statement<{ hash: string }, KeyHolder>(
  'find_key',
  sql`select id, name, role, tenant_id as "tenantId" from ${apiKeys} where hash = ${sql.placeholder('hash')}`,
)

export async function findKey(db: Db, hash: string): Promise<KeyHolder | undefined> {
  return (await findByHash(db, { hash }))[0]
}

export async function insertKey(db: Db, key: typeof apiKeys.$inferInsert): Promise<void> {
  await db.insert(apiKeys).values(key)
}

/** A null `scope` reaches every key, and a tenant's only its own. */
function inScope(scope: string | null): SQL | undefined {
  return scope === null ? undefined : eq(apiKeys.tenantId, scope)
}

export function isKey(scope: string | null, id: string): SQL | undefined {
  return and(sql`id::text = ${id}`, inScope(scope))
}

export function listKeys(db: Db, scope: string | null, afterId: string | undefined, limit: number): Promise<KeyRow[]> {
  return db
    .select()
    .from(apiKeys)
    .where(and(inScope(scope), afterId ? gt(sql`id::text`, afterId) : undefined))
    .orderBy(apiKeys.id)
    .limit(limit)
}

export async function noteKeyUse(db: Db, id: string, at: Date): Promise<void> {
  await db
    .update(apiKeys)
    .set({ lastUsedAt: at })
    .where(and(eq(apiKeys.id, id), or(isNull(apiKeys.lastUsedAt), lt(apiKeys.lastUsedAt, at))))
}

export function deleteKey(db: Db, scope: string | null, id: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [deleted] = await tx.delete(apiKeys).where(isKey(scope, id)).returning({ id: apiKeys.id })
    if (deleted) await tx.delete(signIns).where(eq(signIns.keyId, deleted.id))
    return deleted !== undefined
  })
}
