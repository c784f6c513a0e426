import { z } from 'zod'
import { extracted, number, openEnum } from './lenient.js'
import type { Message } from './message.js'
import { validate } from './problem.js'

const SENTIMENTS = new Map([
  ['positive', 0.5],
  ['neutral', 0],
  ['negative', -0.5],
])

const share = extracted(number({ min: 0, max: 1 }))
const contextSignals = z.object({
  emotion: extracted(z.object({ valence: extracted(number({ min: -1, max: 1 })), arousal: share })),
  sentiment: extracted(openEnum),
  trust_score: share,
})
const signalsSchema = z.compile(
  z.object({
    context: contextSignals.optional(),
    extracted: z.object({ entities: z.array(z.object({ type: z.string(), confidence: share })).optional() }).optional(),
  }),
)

/** What governance knows of the client. Null is a missing signal, which rejects nothing. */
export interface Signals {
  valence: number | null
  arousal: number | null
  trust: number | null
  leastConfident: { type: string; confidence: number } | null
}

export function readSignals(message: Message): Signals {
  const { context, extracted: found } = validate(signalsSchema, message)
  let leastConfident: Signals['leastConfident'] = null
  for (const { type, confidence } of found?.entities ?? []) {
    if (confidence !== undefined && confidence < (leastConfident?.confidence ?? Infinity))
      leastConfident = { type, confidence }
  }
  return {
    valence: context?.emotion?.valence ?? SENTIMENTS.get(context?.sentiment ?? '') ?? null,
    arousal: context?.emotion?.arousal ?? null,
    trust: context?.trust_score ?? leastConfident?.confidence ?? null,
    leastConfident,
  }
}
