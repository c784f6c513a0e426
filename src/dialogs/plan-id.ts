// A plan id is a random UUID whose last group is its history entry's seq, so finding a plan needs no index.

const PLAN_ID = /^[0-9a-f-]{24}(0000[0-7][0-9a-f]{7})$/

export function planIdAt(nonce: string, seq: number): string {
  return nonce.slice(0, 24) + seq.toString(16).padStart(12, '0')
}

/** Only where to look: the entry there must still be checked to hold this plan. */
export function seqOfPlan(planId: string): number | null {
  const digits = PLAN_ID.exec(planId)?.[1]
  return digits ? Number.parseInt(digits, 16) : null
}
