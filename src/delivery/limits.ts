// How much may be under way on one instance.
import type { PoolSize } from '../engine/pool.js'

const MIB = 1024 * 1024
const ATTEMPTS = 2048
const PER_SHARE = { least: 4, most: 256 }
const FAILING_PART = 1 / 4

/** The bytes of plans over 16 KiB. */
export const LARGE_PLANS: PoolSize = { common: 16 * MIB, reserve: 8 * MIB, modest: 3 * MIB }

/**
 * A share may hold a quarter of what is free, and one claim may take half. So those that hang settle at a level that
 * leaves room, however many they are.
 */
export function limitsWith(underWay: number): { healthy: number; failing: number; most: number } {
  const free = Math.max(0, ATTEMPTS - underWay)
  const healthy = Math.max(PER_SHARE.least, Math.min(PER_SHARE.most, Math.floor(free / 4)))
  return { healthy, failing: Math.floor(healthy * FAILING_PART), most: Math.floor(free / 2) }
}
