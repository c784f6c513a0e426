import { and, eq, gt, sql } from 'drizzle-orm'
import { apiKeys } from '../schema.js'
import { type Db, statement } from '../store.js'

export type KeyRow = typeof apiKeys.$inferSelect

const findByHash = statement<{ hash: string }, Pick<KeyRow, 'name' | 'role' | 'tenantId'>>(
  'find_key',
  sql`select name, role, tenant_id as "tenantId" from ${apiKeys} where hash = ${sql.placeholder('hash')}`,
)

export async function findKey(db: Db, hash: string): Promise<Pick<KeyRow, 'name' | 'role' | 'tenantId'> | undefined> {
  return (await findByHash(db, { hash }))[0]
}

export async function insertKey(db: Db, key: KeyRow): Promise<void> {
  await db.insert(apiKeys).values(key)
}

/** A null `scope` reaches every key, and a tenant's only its own. */
export function listKeys(db: Db, scope: string | null, afterId: string | undefined, limit: number): Promise<KeyRow[]> {
  return db
    .select()
    .from(apiKeys)
    .where(
      and(scope === null ? undefined : eq(apiKeys.tenantId, scope), afterId ? gt(sql`id::text`, afterId) : undefined),
    )
    .orderBy(apiKeys.id)
    .limit(limit)
}

export async function deleteKey(db: Db, scope: string | null, id: string): Promise<boolean> {
  const where = and(sql`id::text = ${id}`, scope === null ? undefined : eq(apiKeys.tenantId, scope))
  return (await db.delete(apiKeys).where(where).returning({ id: apiKeys.id })).length > 0
}
