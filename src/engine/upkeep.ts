import { setTimeout as sleep } from 'node:timers/promises'
import { pruneNotes } from '../store/connections/notes.js'
import type { Db } from '../store/store.js'
import { listTenants } from '../store/tenants/list-tenants.js'
import { type PrunePosition, pruneDeadDeliveries, pruneHistory, pruneReplacedMessages } from '../store/upkeep/prune.js'

const BATCH = 500
const REST_MS = 5

async function pruneTenant(db: Db, tenantId: string, cutoffMs: number, isStopped: () => boolean): Promise<void> {
  for (const prune of [pruneDeadDeliveries, pruneNotes])
    while (!isStopped() && (await prune(db, tenantId, cutoffMs, BATCH)) === BATCH) await sleep(REST_MS)
  let position: PrunePosition | null = { atMs: 0, dialogId: '', seq: 0 }
  while (position && !isStopped()) {
    position = await pruneHistory(db, tenantId, cutoffMs, position, BATCH)
    await sleep(position ? REST_MS : 0)
  }
  for (let afterId: string | null = ''; afterId !== null && !isStopped(); ) {
    afterId = await pruneReplacedMessages(db, tenantId, afterId, BATCH)
    await sleep(afterId ? REST_MS : 0)
  }
}

/** One pass of retention, in batches small enough that messages never wait for it. Instances may overlap. */
export async function pruneAll(db: Db, cutoffMs: number, isStopped: () => boolean): Promise<void> {
  for (let afterId: string | undefined = ''; afterId !== undefined && !isStopped(); ) {
    const tenantIds = await listTenants(db, afterId, BATCH)
    for (const tenantId of tenantIds) await pruneTenant(db, tenantId, cutoffMs, isStopped)
    afterId = tenantIds.at(-1)
  }
}
