import { and, eq, isNull, type SQL } from 'drizzle-orm'
import { apiKeys, signIns } from '../schema.js'
import type { Db } from '../store.js'
import { isKey, type KeyHolder } from './keys.js'

export interface SignIn extends KeyHolder {
  expiresAt: Date
  secretHash: string | null
}

async function findSignIn(db: Db, where: SQL): Promise<SignIn | undefined> {
  const { id, name, role, tenantId } = apiKeys
  const [found] = await db
    .select({ id, name, role, tenantId, expiresAt: signIns.expiresAt, secretHash: signIns.secretHash })
    .from(signIns)
    .innerJoin(apiKeys, eq(id, signIns.keyId))
    .where(where)
  return found
}

export function findByCode(db: Db, codeHash: string): Promise<SignIn | undefined> {
  return findSignIn(db, eq(signIns.codeHash, codeHash))
}

export function findBySecret(db: Db, secretHash: string): Promise<SignIn | undefined> {
  return findSignIn(db, eq(signIns.secretHash, secretHash))
}

/** A key has one unused code at most, so one that went astray can be withdrawn. False if there is no such key. */
export function replaceCode(
  db: Db,
  scope: string | null,
  keyId: string,
  code: { codeHash: string; expiresAt: Date },
): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [key] = await tx.select({ id: apiKeys.id }).from(apiKeys).where(isKey(scope, keyId)).for('update')
    if (!key) return false
    await tx.delete(signIns).where(and(eq(signIns.keyId, key.id), isNull(signIns.secretHash)))
    await tx.insert(signIns).values({ keyId: key.id, ...code })
    return true
  })
}

/** True for only one of those who try. */
export async function spendCode(db: Db, codeHash: string, secretHash: string): Promise<boolean> {
  const spent = await db
    .update(signIns)
    .set({ secretHash })
    .where(and(eq(signIns.codeHash, codeHash), isNull(signIns.secretHash)))
    .returning({ keyId: signIns.keyId })
  return spent.length > 0
}
