// Reads `handoff_rules`. A rule that cannot be followed is a warning and is left out, so that the rest still run.
import { isRecord, stringifyJson } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import { LIMITS } from './limits.js'
import { asName, finder, looseName, nameAt } from './names.js'
import type { Findings } from './read-sections.js'
import { RULES_KEY } from './schemas.js'

/** Where a rule may lead besides an agent: waiting for the client, a person, or the end of the plan. */
export type Exit = 'client' | 'operator' | 'end'

export interface Rule {
  from: string
  to: { agent: string } | Exit
  condition: string | null
}

/** An agent with one of these names is that agent. */
const WORDS = new Map<string, Exit | 'everyone'>([
  ['user', 'client'],
  ['reverttousertarget', 'client'],
  ['operator', 'operator'],
  ['terminate', 'end'],
  ['terminatetarget', 'end'],
  ['end', 'end'],
  ['*', 'everyone'],
  ['any', 'everyone'],
  ['all', 'everyone'],
])

/** What a name means where no agent has it. */
export function wordMeaning(name: string): Exit | 'everyone' | undefined {
  return WORDS.get(looseName(name))
}

export function endsOf(rule: unknown): { source: string; target: string } {
  const target = nameAt(rule, 'target_agent') || nameAt(rule, 'transition_target')
  return { source: nameAt(rule, 'source_agent'), target }
}

function conditionOf({ condition }: Record<string, unknown>): string | null {
  return isBlank(condition) ? null : asName(condition) || stringifyJson(condition)
}

/** One rule for each source and target that is meant. `seats` has an agent's name once for each module that it is in. */
export function readRules(written: unknown, seats: string[], { errors, warnings }: Findings): Rule[] {
  if (isBlank(written)) return []
  const list: unknown[] = Array.isArray(written) ? written : []
  if (list !== written) warnings.push({ path: RULES_KEY, message: 'is not a list, so the patterns apply' })
  const names = [...new Set(seats)]
  const find = finder(names, (name) => name)
  function meaning(name: string): Rule['to'] | 'everyone' | undefined {
    const agent = find(name)
    return agent === undefined ? wordMeaning(name) : { agent }
  }

  const ends = list.map((rule) => {
    const { source, target } = endsOf(rule)
    return { rule, source, target, from: meaning(source), to: meaning(target) }
  })
  const agentsMeant = (end: ReturnType<typeof meaning>): string[] =>
    end === 'everyone' ? names : typeof end === 'object' ? [end.agent] : []
  // The client takes no turn. What follows their message is up to the agent that waited for it.
  const waiting = [...new Set(ends.flatMap(({ from, to }) => (to === 'client' ? agentsMeant(from) : [])))]

  const rules = new Map<string, Rule>()
  let handoffs = 0
  for (const [at, { rule, source, target, from, to }] of ends.entries()) {
    const path = `${RULES_KEY}.${at}`
    const ignore = (key: string, why: string): void =>
      void warnings.push({ path: path + key, message: `${why}, so the rule is ignored` })
    const sources = from === 'client' ? waiting : agentsMeant(from)
    if (!isRecord(rule) || !source || !target) ignore('', 'needs a source_agent and a target_agent')
    else if (from === 'client' && sources.length === 0) ignore('.source_agent', 'no agent has a rule to wait for User')
    else if (sources.length === 0) ignore('.source_agent', `no agent is called ${JSON.stringify(source)}`)
    else if (!to) ignore('.target_agent', `no agent is called ${JSON.stringify(target)}`)
    else if (typeof from === 'object' && typeof to === 'object' && from.agent === to.agent) {
      ignore('.target_agent', 'no agent hands to itself')
    } else {
      const condition = conditionOf(rule)
      const targets = typeof to === 'object' || to === 'everyone' ? agentsMeant(to).map((agent) => ({ agent })) : [to]
      handoffs += seats.filter((name) => sources.includes(name)).length * targets.length
      if (handoffs > LIMITS.ruledHandoffs) {
        errors.push({ path: RULES_KEY, message: `make more than the limit of ${LIMITS.ruledHandoffs} handoffs` })
        return []
      }
      if (condition && [...condition].length > LIMITS.conditionCharacters) {
        errors.push({ path: `${path}.condition`, message: `must be at most ${LIMITS.conditionCharacters} characters` })
        continue
      }
      for (const made of sources.flatMap((name) => targets.map((end): Rule => ({ from: name, to: end, condition })))) {
        if (typeof made.to !== 'object' || made.to.agent !== made.from) rules.set(JSON.stringify(made), made)
      }
    }
  }
  return [...rules.values()]
}
