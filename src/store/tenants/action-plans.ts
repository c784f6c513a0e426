import { and, type Column, eq, inArray, type SQL, sql } from 'drizzle-orm'
import { bytesOf, type Continued, withinOneRead } from '../one-read.js'
import { actionPlans, actionPlanVersions, earlierVersions } from '../schema.js'
import { type Db, query } from '../store.js'
import { touchTenant } from './touch-tenant.js'

export interface ActionPlanKey {
  tenantId: string
  name: string
}

export type AuthoringRow = typeof actionPlans.$inferSelect

export function ofPlan(table: { tenantId: Column; name: Column }, { tenantId, name }: ActionPlanKey): SQL | undefined {
  return and(eq(table.tenantId, tenantId), eq(table.name, name))
}

export async function readAuthoring(db: Db, key: ActionPlanKey): Promise<AuthoringRow | undefined> {
  const [row] = await db.select().from(actionPlans).where(ofPlan(actionPlans, key))
  return row
}

export function listAuthoring(
  db: Db,
  tenantId: string,
  afterName: string,
  limit: number,
): Promise<(Pick<AuthoringRow, 'name' | 'state'> & Continued)[]> {
  const found = sql`
    select name, state from ${actionPlans} where tenant_id = ${tenantId} and name > ${afterName} order by name limit ${limit}`
  return query(db, withinOneRead(found, sql`name`, bytesOf('state')))
}

export interface AuthoringWrite {
  state: string
  /** When a model's next step is due. */
  dueMs: number | null
  approved: { version: number; document: string } | null
  /** The version that a new one has just followed. */
  earlier: { version: number; outcome: string; content: string } | null
}

/** False if the plan changed since `expected` was read. It ends any lease, since that step's answer would be stale. */
export function commitAuthoring(db: Db, key: ActionPlanKey, expected: number, write: AuthoringWrite): Promise<boolean> {
  const { state, dueMs, approved, earlier } = write
  const next = { revision: expected + 1, state, dueAt: dueMs === null ? null : new Date(dueMs), lease: null }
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
    if (won.length === 0) return false
    if (earlier) await tx.insert(earlierVersions).values({ ...key, ...earlier })
    if (approved) {
      await tx
        .insert(actionPlanVersions)
        .values({ ...key, ...approved })
        .onConflictDoNothing()
      await touchTenant(tx, key.tenantId)
    }
    return true
  })
}

export async function readApprovedDocument(db: Db, key: ActionPlanKey, version: number): Promise<string | undefined> {
  const versions = actionPlanVersions
  const [row] = await db
    .select({ document: versions.document })
    .from(versions)
    .where(and(ofPlan(versions, key), eq(versions.version, version)))
  return row?.document
}

export async function readEarlierVersion(
  db: Db,
  key: ActionPlanKey,
  version: number,
): Promise<typeof earlierVersions.$inferSelect | undefined> {
  const [row] = await db
    .select()
    .from(earlierVersions)
    .where(and(ofPlan(earlierVersions, key), eq(earlierVersions.version, version)))
  return row
}

/** Which of these versions exist. The first release kept only approved ones, so those may have no outcome. */
export async function readOutcomes(db: Db, key: ActionPlanKey, wanted: number[]): Promise<Map<number, string | null>> {
  if (wanted.length === 0) return new Map()
  const approved = await db
    .select({ version: actionPlanVersions.version, outcome: sql<string | null>`null` })
    .from(actionPlanVersions)
    .where(and(ofPlan(actionPlanVersions, key), inArray(actionPlanVersions.version, wanted)))
  const earlier = await db
    .select({ version: earlierVersions.version, outcome: earlierVersions.outcome })
    .from(earlierVersions)
    .where(and(ofPlan(earlierVersions, key), inArray(earlierVersions.version, wanted)))
  return new Map([...approved, ...earlier].map(({ version, outcome }) => [version, outcome]))
}
