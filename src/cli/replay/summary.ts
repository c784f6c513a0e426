// A replay's report in words, with changes of the same kind together.
import { isDeepStrictEqual } from 'node:util'
import type { Plan } from '../../../machines/vocabulary.js'
import type { ReplayReport } from '../../contract/answers.js'
import { counted } from '../terminal-text.js'

type Change = ReplayReport['changes'][number]

const MAX_EXAMPLES = 3

function outcome(plan: Plan | null): string {
  if (!plan) return 'no plan'
  const has = (type: string): boolean => plan.actions_to_execute.some((action) => action.action_type === type)
  if (has('notify_operator_with_draft')) return 'draft for approval'
  if (plan.should_respond) return 'reply sent'
  if (plan.wait_for_event === 'operator_response') return 'escalated'
  return has('notify_operator') ? 'left to an operator' : 'no reply'
}

function differingFields<Value extends object>(before: Value, after: Value): string[] {
  return (Object.keys(before) as (keyof Value & string)[]).filter((key) => !isDeepStrictEqual(before[key], after[key]))
}

function kindOf({ type, before, after }: Change): string {
  if (!before || !after || outcome(before) !== outcome(after)) return `${type}: ${outcome(before)} → ${outcome(after)}`
  const fields = differingFields(before, after).flatMap((field) => {
    if (field === 'plan_id') return []
    const [was, is] = [before.response_goal, after.response_goal]
    return field === 'response_goal' && was && is ? differingFields(was, is) : [field]
  })
  return `${type}: ${outcome(after)} as before, with a different ${fields.join(', ')}`
}

/** The largest group comes first. */
function grouped(changes: Change[], keyOf: (change: Change) => string): [string, Change[]][] {
  const groups = new Map<string, Change[]>()
  for (const change of changes) groups.set(keyOf(change), [...(groups.get(keyOf(change)) ?? []), change])
  return [...groups].sort(([, a], [, b]) => b.length - a.length)
}

function describeGroup([kind, changes]: [string, Change[]]): string[] {
  const goals = grouped(changes, ({ before, after }) => (after ?? before)?.response_goal?.type ?? 'none')
  const examples = grouped(changes, (change) => change.dialog_id)
    .slice(0, MAX_EXAMPLES)
    .map(([dialogId, [first]]) => `${dialogId} #${first?.seq}`)
  return [
    '',
    `${String(changes.length).padStart(5)}  ${kind}`,
    `       goals: ${goals.map(([goal, { length }]) => `${goal} ${length}`).join(', ')}`,
    `       such as: ${examples.join(', ')}`,
  ]
}

export function summarise({ dialogs, inputs, changed, skipped, truncated, changes }: ReplayReport): string[] {
  if (dialogs === 0) return ['No dialog was active in that time. Check --tenant, or give an earlier --since.']
  const isListCut = changed > changes.length
  const notes = [
    isListCut && `The groups cover the first ${changes.length} changes.`,
    truncated && `${isListCut ? 'There may also be' : 'There are'} more dialogs than --max-dialogs allows.`,
    skipped > 0 &&
      `Skipped ${counted(skipped, 'input')}: events that no longer fit, such as an approval with no draft, or pruned dialogs.`,
    'Nothing was saved or sent.',
  ]
  const verdict = changed === 0 ? 'no plan would change' : `${counted(changed, 'plan')} would change`
  return [
    `Replayed ${counted(inputs, 'input')} in ${counted(dialogs, 'dialog')}: ${verdict}.`,
    ...grouped(changes, kindOf).flatMap(describeGroup),
    '',
    ...notes.filter((note) => note !== false),
  ]
}
