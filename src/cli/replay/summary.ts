// A replay's report in words, with changes of the same kind together.
import type { Plan } from '../../../machines/vocabulary.js'
import type { ReplayReport } from '../../contract/answers.js'
import { type Change, type ChangeGroup, differences, hasAction, regrouped } from '../../contract/plan-changes.js'
import { counted } from '../terminal-text.js'

const MAX_EXAMPLES = 3

function outcome(plan: Plan | null): string {
  if (!plan) return 'no plan'
  if (hasAction(plan, 'notify_operator_with_draft')) return 'draft for approval'
  if (plan.should_respond) return 'reply sent'
  if (plan.wait_for_event === 'operator_response') return 'escalated'
  return hasAction(plan, 'notify_operator') ? 'left to an operator' : 'no reply'
}

function kindOf({ type, before, after }: Change): string {
  if (!before || !after || outcome(before) !== outcome(after)) return `${type}: ${outcome(before)} → ${outcome(after)}`
  const fields = differences(before, after).map(({ field }) => field)
  return `${type}: ${outcome(after)} as before, with a different ${fields.join(', ')}`
}

function describeGroup({ count, goals, examples }: ChangeGroup): string[] {
  const byGoal = Object.entries(goals).sort(([, a], [, b]) => b - a)
  const places = examples.slice(0, MAX_EXAMPLES).map(({ dialog_id: dialogId, seq }) => `${dialogId} #${seq}`)
  return [
    '',
    `${String(count).padStart(5)}  ${kindOf(examples[0] as Change)}`,
    `       goals: ${byGoal.map(([goal, times]) => `${goal} ${times}`).join(', ')}`,
    `       such as: ${places.join(', ')}`,
  ]
}

export function summarise({ dialogs, inputs, changed, skipped, groups = [], ...report }: ReplayReport): string[] {
  if (dialogs === 0) return ['No dialog was active in that time. Check --tenant, or give an earlier --since.']
  const notes = [
    report.has_more_dialogs === true && 'There are more dialogs than --max-dialogs allows.',
    skipped > 0 &&
      `Skipped ${counted(skipped, 'input')}: events that no longer fit, such as an approval with no draft, or pruned dialogs.`,
    'Nothing was saved or sent.',
  ]
  const verdict = changed === 0 ? 'no plan would change' : `${counted(changed, 'plan')} would change`
  return [
    `Replayed ${counted(inputs, 'input')} in ${counted(dialogs, 'dialog')}: ${verdict}.`,
    ...regrouped(groups, kindOf).flatMap(describeGroup),
    '',
    ...notes.filter((note) => note !== false),
  ]
}
