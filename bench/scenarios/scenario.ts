import type { Contender } from '../harness/contenders.js'
import type { Target } from '../harness/report.js'
import type { Setup } from '../harness/subject.js'

export const CONNECTIONS = 32
/** The live traffic beside timers and replay. */
export const LIVE_CONNECTIONS = 4
export const DIALOG_COUNT = 10_000
/** Past every dialog that carries the ordinary load, at any scale. */
export const SPARE_DIALOGS = 100_000_000

export interface Options extends Setup {
  only: Contender[] | undefined
  cases: string[] | undefined
  /** Of one round, and the number of rounds. Each scenario has its own defaults. */
  seconds: number | undefined
  rounds: number | undefined
  warmup: number | undefined
  against: string | undefined
  minutes: number
  scale: number
  explain: boolean
}

export type Scenario = (options: Options) => Promise<Target[]>

/** A whole number of tens, which keeps the mix of modes. */
export function scaled(count: number, { scale }: Options): number {
  return Math.max(1, Math.round((count * scale) / 10)) * 10
}
