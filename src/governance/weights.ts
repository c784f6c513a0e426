// The weights with which another agent regenerates its plans after all of them were rejected.
import type { PlanRejection } from './detector.js'

export const WEIGHT_NAMES = ['emotion_weight', 'trust_weight', 'complexity_weight', 'invariant_weight'] as const
export type WeightName = (typeof WEIGHT_NAMES)[number]
export type Weights = Record<WeightName, number>

const DEFAULT_WEIGHTS: Weights = {
  emotion_weight: 0.3,
  trust_weight: 0.4,
  complexity_weight: 0.1,
  invariant_weight: 0.2,
}

const WORDS: Record<WeightName, RegExp> = {
  emotion_weight: /emotion|valence|arousal|sentiment/i,
  trust_weight: /trust|confidence/i,
  complexity_weight: /complexity/i,
  invariant_weight: /invariant|field.?attempts|consecutive.?auto.?repl|forbidden.?action/i,
}

/** The part of each other weight that moves to the raised ones. Unlike a factor, this also lifts a zero. */
const MOVED_SHARE = 0.25
const PARTS_IN_ONE = 1_000_000

function weightsFrom(weightOf: (name: WeightName) => number): Weights {
  return Object.fromEntries(WEIGHT_NAMES.map((name) => [name, weightOf(name)])) as Weights
}

function sumOf(weights: Weights, names: readonly WeightName[] = WEIGHT_NAMES): number {
  return names.reduce((sum, name) => sum + weights[name], 0)
}

function weightsNamedIn(text: string): WeightName[] {
  const named = WEIGHT_NAMES.filter((name) => WORDS[name].test(text))
  return named.sort((a, b) => text.search(WORDS[a]) - text.search(WORDS[b]))
}

/** The weights behind these rejections: by the metric, or by the reason where there is no metric. */
export function weightsThatRejected(rejections: readonly PlanRejection[]): WeightName[] {
  const metrics = new Set(rejections.map(({ metric }) => metric ?? ''))
  const reasons = new Set(rejections.map(({ metric, reason }) => (metric ? '' : (reason ?? ''))))
  const named = new Set([
    // A metric belongs to one weight, so `invariants.min_trust` is an invariant.
    ...[...metrics].map((metric) => weightsNamedIn(metric)[0]),
    ...[...reasons].flatMap(weightsNamedIn),
  ])
  return WEIGHT_NAMES.filter((name) => named.has(name))
}

function normalised(weights: Weights): Weights {
  const largest = Math.max(...Object.values(weights))
  if (largest === 0) return DEFAULT_WEIGHTS
  // Scaled first, so that the sum cannot overflow.
  const scaled = weightsFrom((name) => weights[name] / largest)
  return weightsFrom((name) => scaled[name] / sumOf(scaled))
}

/** Rounds for reading. The largest weight takes up the remainder, so the sum stays 1. */
function rounded(weights: Weights): Weights {
  const parts = weightsFrom((name) => Math.round(weights[name] * PARTS_IN_ONE))
  const largest = WEIGHT_NAMES.reduce((a, b) => (parts[b] > parts[a] ? b : a))
  parts[largest] += PARTS_IN_ONE - sumOf(parts)
  return weightsFrom((name) => parts[name] / PARTS_IN_ONE)
}

/** `given`, completed from the defaults and scaled to sum to 1, with more on each of `raised`. */
export function adjustWeights(given: Partial<Weights> | undefined, raised: readonly WeightName[]): Weights {
  const base = normalised(weightsFrom((name) => given?.[name] ?? DEFAULT_WEIGHTS[name]))
  if (raised.length === 0) return rounded(base)
  const others = WEIGHT_NAMES.filter((name) => !raised.includes(name))
  const gain = (sumOf(base, others) * MOVED_SHARE) / raised.length
  return rounded(weightsFrom((name) => (raised.includes(name) ? base[name] + gain : base[name] * (1 - MOVED_SHARE))))
}
