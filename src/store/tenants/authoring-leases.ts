// A plan on which a model has work to do is leased to one instance for each step.
import { randomUUID } from 'node:crypto'
import { and, eq, isNotNull, lte, type SQL, sql } from 'drizzle-orm'
import { actionPlans } from '../schema.js'
import { type Db, fromMs, query } from '../store.js'
import { type ActionPlanKey, ofPlan } from './action-plans.js'

export interface LeasedPlan extends ActionPlanKey {
  revision: number
  state: string
  lease: string
}

/** The plan, unless its row is locked. One loop serves every tenant, so it waits for none. */
function ifFree(key: ActionPlanKey): SQL {
  const plan = ofPlan(actionPlans, key)
  return sql`${plan} and exists (select from ${actionPlans} where ${plan} for update skip locked)`
}

/** The longest due of each tenant's plans, up to `most`. */
export function listDuePlans(db: Db, nowMs: number, most: number): Promise<ActionPlanKey[]> {
  return query<ActionPlanKey>(
    db,
    sql`
      select tenant_id as "tenantId", name from (
        select tenant_id, name, row_number() over (partition by tenant_id order by due_at) as place
        from ${actionPlans} where due_at <= ${fromMs(nowMs)}
      ) due where place <= ${most}::int order by place`,
  )
}

/** Undefined if another instance was first. */
export async function leasePlan(
  db: Db,
  key: ActionPlanKey,
  nowMs: number,
  untilMs: number,
): Promise<LeasedPlan | undefined> {
  const lease = randomUUID()
  const [row] = await db
    .update(actionPlans)
    .set({ dueAt: new Date(untilMs), lease })
    .where(and(ifFree(key), lte(actionPlans.dueAt, new Date(nowMs))))
    .returning({ revision: actionPlans.revision, state: actionPlans.state })
  return row && { ...key, ...row, lease }
}

/** False if the lease is gone: the plan was changed, or another instance has it. */
export async function moveLeaseEnd(db: Db, plan: LeasedPlan, untilMs: number): Promise<boolean> {
  const isLeased = eq(actionPlans.lease, plan.lease)
  const moved = await db
    .update(actionPlans)
    .set({ dueAt: new Date(untilMs) })
    .where(and(ifFree(plan), isLeased))
    .returning({ name: actionPlans.name })
  return moved.length > 0 || (await db.$count(actionPlans, and(ofPlan(actionPlans, plan), isLeased))) > 0
}

/** Only for the embedded store, where any lease found at start is a dead process's. */
export async function releaseAuthoringLeases(db: Db, nowMs: number): Promise<void> {
  await db
    .update(actionPlans)
    .set({ lease: null, dueAt: new Date(nowMs) })
    .where(and(isNotNull(actionPlans.dueAt), isNotNull(actionPlans.lease)))
}
