import type { Mode } from '../../vocabulary.js'
import { openFrom } from '../calendar.js'
import type { DialogContext } from '../context.js'
import { effect, type GuardArgs } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import type { Policy } from '../policy.js'
import { MODE_TESTS, modeFactsOf } from './rules.js'

type ModeGuard = (args: GuardArgs, params: { mode: Mode }) => boolean

const ruleGuards = Object.fromEntries(
  Object.entries(MODE_TESTS).map(([name, test]): [string, ModeGuard] => [
    name,
    ({ context }, { mode }) => test(modeFactsOf(context), mode),
  ]),
) as Record<keyof typeof MODE_TESTS, ModeGuard>

export const modeGuards = {
  ...ruleGuards,
  bearsOnMode: ({ context: { memory, facts }, event }: GuardArgs): boolean => {
    const [last, next] = [memory.message, fieldOf(event, 'message')]
    if (!last || !next || (facts.team && !memory.team)) return true
    return (
      next.channelAccountId !== last.channelAccountId ||
      next.requestedMode !== last.requestedMode ||
      next.isHighPriority !== last.isHighPriority
    )
  },
}

function withChanges(present: unknown, changes: unknown): unknown {
  if (typeof changes !== 'object' || changes === null || Array.isArray(changes)) return changes
  const known = (present ?? {}) as Record<string, unknown>
  const changed = Object.entries(changes).map(([key, value]) => [key, withChanges(known[key], value)])
  return { ...known, ...Object.fromEntries(changed) }
}

function factsAfter({ facts }: DialogContext, event: DialogEvent): DialogContext['facts'] {
  const opensIn = fieldOf(event, 'opens_in_seconds')
  return {
    ...facts,
    policy: withChanges(facts.policy, fieldOf(event, 'settings') ?? {}) as Policy,
    wiring: { ...facts.wiring, ...fieldOf(event, 'wiring') },
    calendar: opensIn === undefined ? facts.calendar : openFrom(facts.nowMs + opensIn * 1000),
  }
}

export const modeEffects = {
  setOverride: effect((_context, event) => ({ remember: { modeOverride: fieldOf(event, 'mode') ?? null } })),
  setVip: effect((_context, event) => ({ remember: { isVip: fieldOf(event, 'is_vip') ?? true } })),
  takeSettings: effect((context, event) => ({ facts: factsAfter(context, event) })),
}
