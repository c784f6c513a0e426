// The two sides of a changed plan. Only what differs is shown, so they never read the same.
import type { VNode } from 'preact'
import type { Agent } from '../../../machines/team.js'
import type { Action, Goal, Plan, Unanswered } from '../../../machines/vocabulary.js'
import { stringifyJson } from '../../contract/json.js'
import { type Change, type ComparedField, differences } from '../../contract/plan-changes.js'
import { asText, describeAction, Fact, PlanFacts } from '../ui/plan.js'
import { type Glossary, type Phrase, t, word } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { describeField, describeGoal, GOALS, MODES, TONES, WAITS } from '../words/vocabulary.js'

type Shown = [label: Phrase, describe?: (value: never, plan: Plan) => string]

const from = (glossary: Glossary) => (code: string) => word(glossary, code)
const yesOrNo = (value: boolean): string => (value ? t('Yes', 'Да') : t('No', 'Нет'))

/** `skip_response` only ever mirrors `should_respond`. */
const FIELDS: Record<Exclude<ComparedField, 'skip_response'>, Shown> = {
  reason: [['Reason', 'Причина'], (_: string, plan) => describeReason(plan)],
  operator_mode: [['Mode', 'Режим'], from(MODES)],
  should_respond: [['Has a reply', 'Есть ответ'], yesOrNo],
  response_goal: [['Goal', 'Цель'], (goal: Goal) => describeGoal(goal)],
  type: [['Goal', 'Цель'], from(GOALS)],
  field_to_ask: [['Asks for', 'Спрашивает'], describeField],
  template_id: [['Template', 'Шаблон']],
  prompt_override: [['Instruction', 'Инструкция']],
  tone: [['Tone', 'Тон'], from(TONES)],
  include_price: [['Price', 'Цена'], yesOrNo],
  include_cta: [['Call to action', 'Призыв к действию'], yesOrNo],
  actions_to_execute: [['Actions', 'Действия'], (actions: Action[]) => actions.map(describeAction).join('; ')],
  wait_for_event: [['What is awaited', 'Чего ждём'], from(WAITS)],
  approved_text: [['Text', 'Текст']],
  also_answers: [
    ['Also answers', 'Отвечает также на'],
    (inputs: Unanswered[]) => inputs.map(({ type, text }) => text ?? type).join('; '),
  ],
  feedback: [['Operator’s note', 'Замечание оператора']],
  agent: [['Agent', 'Агент'], (agent: Agent) => `${agent.agent_name} · ${agent.module_name}`],
}

interface Row {
  label: string
  sides: [was: string, wouldBe: string]
}

function rowsOf(before: Plan, after: Plan): Row[] {
  return differences(before, after).flatMap((difference): Row[] => {
    if (difference.field === 'skip_response') return []
    const [label, describe = asText] = FIELDS[difference.field]
    const inWords = (value: unknown, plan: Plan): string => (value != null && describe(value as never, plan)) || '—'
    const [was, wouldBe] = [inWords(difference.before, before), inWords(difference.after, after)]
    // The words leave small things out, such as an action's priority.
    const exact: Row['sides'] = [stringifyJson(difference.before ?? null), stringifyJson(difference.after ?? null)]
    return [{ label: t(...label), sides: was === wouldBe ? exact : [was, wouldBe] }]
  })
}

export function differingNames(before: Plan, after: Plan): string {
  return rowsOf(before, after)
    .map(({ label }) => label.toLowerCase())
    .join(', ')
}

export function Sides({ before, after }: Change): VNode {
  const rows = before && after && rowsOf(before, after)
  const side = (title: string, plan: Plan | null, at: 0 | 1): VNode => (
    <div>
      <h4>{title}</h4>
      {rows ? (
        <dl class="facts">
          {rows.map(({ label, sides }) => (
            <Fact key={label} label={label}>
              {sides[at]}
            </Fact>
          ))}
        </dl>
      ) : plan ? (
        <PlanFacts plan={plan} />
      ) : (
        <p class="muted">{t('No plan', 'Плана нет')}</p>
      )}
    </div>
  )
  return (
    <>
      {side(t('Was', 'Было'), before, 0)}
      {side(t('Would be', 'Стало бы'), after, 1)}
    </>
  )
}
