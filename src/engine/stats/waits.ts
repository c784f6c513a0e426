import type { Stats } from '../../contract/answers.js'

function toSeconds(ms: number | undefined): number | null {
  return ms === undefined ? null : Math.round(ms) / 1000
}

function interpolated(sortedMs: Float64Array, share: number): number | null {
  const at = share * (sortedMs.length - 1)
  const [below, above] = [sortedMs[Math.floor(at)], sortedMs[Math.ceil(at)]]
  return below === undefined || above === undefined ? null : toSeconds(below + (above - below) * (at % 1))
}

/** The shortest wait that this many in a hundred did not exceed. An interpolated one would be no true bound. */
function bound(sortedMs: Float64Array, percent: number): number | null {
  return toSeconds(sortedMs[Math.ceil((percent * sortedMs.length) / 100) - 1])
}

export function waitFigures(endedMs: number[], runningMs: number[]): Pick<Stats, 'operator_wait' | 'waits'> {
  const sorted = (waitsMs: number[]): Float64Array => Float64Array.from(waitsMs).sort()
  const [ended, all] = [sorted(endedMs), sorted(endedMs.concat(runningMs))]
  return {
    operator_wait: {
      count: ended.length,
      median_seconds: interpolated(ended, 0.5),
      p90_seconds: interpolated(ended, 0.9),
    },
    waits: {
      count: all.length,
      running: runningMs.length,
      median_seconds: bound(all, 50),
      p90_seconds: bound(all, 90),
      longest_running_seconds: toSeconds(sorted(runningMs).at(-1)),
    },
  }
}
