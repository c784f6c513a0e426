import { and, eq, gt } from 'drizzle-orm'
import { actionPlans, actionPlanVersions } from '../schema.js'
import type { Db } from '../store.js'
import { touchTenant } from './touch-tenant.js'

export interface ActionPlanKey {
  tenantId: string
  name: string
}

export type AuthoringRow = typeof actionPlans.$inferSelect

export async function readAuthoring(db: Db, { tenantId, name }: ActionPlanKey): Promise<AuthoringRow | undefined> {
  const [row] = await db
    .select()
    .from(actionPlans)
    .where(and(eq(actionPlans.tenantId, tenantId), eq(actionPlans.name, name)))
  return row
}

export function listAuthoring(db: Db, tenantId: string, afterName: string, limit: number): Promise<AuthoringRow[]> {
  return db
    .select()
    .from(actionPlans)
    .where(and(eq(actionPlans.tenantId, tenantId), gt(actionPlans.name, afterName)))
    .orderBy(actionPlans.name)
    .limit(limit)
}

/** Stores the chart and the version it approved, if any. False if the chart changed since `expected` was read. */
export function commitAuthoring(
  db: Db,
  key: ActionPlanKey,
  expected: number,
  state: string,
  approved: { version: number; document: string } | null,
): Promise<boolean> {
  const next = { revision: expected + 1, state }
  return db.transaction(async (tx) => {
    const won = await tx
      .insert(actionPlans)
      .values({ ...key, ...next })
      .onConflictDoUpdate({
        target: [actionPlans.tenantId, actionPlans.name],
        set: next,
        setWhere: eq(actionPlans.revision, expected),
      })
      .returning({ revision: actionPlans.revision })
    if (won.length > 0 && approved) {
      await tx
        .insert(actionPlanVersions)
        .values({ ...key, ...approved })
        .onConflictDoNothing()
      await touchTenant(tx, key.tenantId)
    }
    return won.length > 0
  })
}

export async function readApprovedDocument(
  db: Db,
  { tenantId, name }: ActionPlanKey,
  version: number,
): Promise<string | undefined> {
  const versions = actionPlanVersions
  const [row] = await db
    .select({ document: versions.document })
    .from(versions)
    .where(and(eq(versions.tenantId, tenantId), eq(versions.name, name), eq(versions.version, version)))
  return row?.document
}
