/** By nearest rank. NaN when there are no values. */
export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1] ?? Number.NaN
}

export function median(values: number[]): number {
  const sorted = Float64Array.from(values).sort()
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
}

export type Figures<Name extends string> = Record<Name, number>

export interface Rounds<Name extends string> {
  all: Figures<Name>[]
  median: Figures<Name>
}

/** Measures each case once a round, in an order that rotates, so that a noisy spell falls on all alike. */
export async function interleave<Case, Name extends string>(
  cases: Case[],
  rounds: number,
  measure: (subject: Case) => Promise<Figures<Name>>,
): Promise<Map<Case, Rounds<Name>>> {
  const results = cases.map((): Figures<Name>[] => [])
  for (let round = 0; round < rounds; round++) {
    console.error(`  round ${round + 1} of ${rounds}`)
    for (let turn = 0; turn < cases.length; turn++) {
      const at = (round + turn) % cases.length
      results[at]?.push(await measure(cases[at] as Case))
    }
  }
  const entries = results.map((all, at): [Case, Rounds<Name>] => {
    const names = Object.keys(all[0] ?? {}) as Name[]
    const medians = names.map((name) => [name, median(all.map((figures) => figures[name]))])
    return [cases[at] as Case, { all, median: Object.fromEntries(medians) }]
  })
  return new Map(entries)
}

/** The median of each round's own ratio, which a machine that changes speed between rounds does not distort. */
export function pairedRatio(values: number[], bases: number[]): number {
  return median(values.map((value, round) => value / (bases[round] ?? Number.NaN)))
}
