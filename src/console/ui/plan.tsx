import type { ComponentChildren, VNode } from 'preact'
import type { Action, Goal, Plan } from '../../../machines/vocabulary.js'
import type { HistoryEntry } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { t, word } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { RULES } from '../words/rules.js'
import { ACTIONS, describeGoal, MODES, OUTCOMES, outcomeOf, TONES } from '../words/vocabulary.js'
import { Badge } from './parts.js'

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value)
}

function quoted(text: string): string {
  return t(`“${text}”`, `«${text}»`)
}

export function Fact({ label, children }: { label: string; children: VNode | string }): VNode {
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  )
}

export function OutcomeBadge({ plan }: { plan: Plan | null }): VNode {
  const outcome = outcomeOf(plan)
  return <Badge tone={outcome}>{word(OUTCOMES, outcome)}</Badge>
}

export function GoalLine({ goal }: { goal: Goal }): VNode {
  const traits = [
    word(TONES, goal.tone).toLowerCase(),
    goal.include_price && t('with the price', 'с ценой'),
    goal.include_cta && t('with a call to action', 'с призывом к действию'),
    goal.template_id && `${t('template', 'шаблон')} ${quoted(goal.template_id)}`,
  ]
  return (
    <span>
      {describeGoal(goal)} <span class="muted">· {traits.filter(Boolean).join(', ')}</span>
    </span>
  )
}

/** What is sent is named by itself: Send a template “prices”. */
function describeSetting([name, value]: [string, unknown]): string {
  const isSubject = /^(?:template|promo|file)(?:_id|_name)?$/.test(name)
  return isSubject ? quoted(asText(value)) : `· ${name.replace(/[._]+/g, ' ')}: ${asText(value)}`
}

export function describeAction({ action_type: type, action_config: config }: Action): string {
  return [word(ACTIONS, type), ...Object.entries(config).map(describeSetting)].join(' ')
}

export function ActionList({ actions }: { actions: Action[] }): VNode {
  return (
    <ul class="plain">
      {actions.map(({ action_type: type, action_config: config }, index) => (
        <li key={index}>
          {word(ACTIONS, type)} <span class="muted">{Object.entries(config).map(describeSetting).join(' ')}</span>
        </li>
      ))}
    </ul>
  )
}

type Explained = { plan: Plan } & Partial<Pick<HistoryEntry, 'rules' | 'withheld_actions' | 'governance'>> & {
    children?: ComponentChildren
  }

/** A plan, and why it was made. */
export function PlanFacts({ plan, rules = [], withheld_actions: withheld, governance, children }: Explained): VNode {
  const { response_goal: goal, actions_to_execute: actions, agent } = plan
  return (
    <dl class="facts">
      <Fact label={t('Reason', 'Причина')}>{describeReason(plan)}</Fact>
      <Fact label={t('Handled as', 'Как в режиме')}>{word(MODES, plan.operator_mode)}</Fact>
      {goal && (
        <Fact label={t('Goal', 'Цель')}>
          <GoalLine goal={goal} />
        </Fact>
      )}
      {goal?.prompt_override && <Fact label={t('Instruction', 'Инструкция')}>{goal.prompt_override}</Fact>}
      {children}
      {agent && <Fact label={t('Agent', 'Агент')}>{`${agent.agent_name} · ${agent.module_name}`}</Fact>}
      {actions.length > 0 && (
        <Fact label={t('Actions', 'Действия')}>
          <ActionList actions={actions} />
        </Fact>
      )}
      {withheld && (
        <Fact label={t('Withheld', 'Не отправлено')}>
          <ActionList actions={withheld} />
        </Fact>
      )}
      {rules.length > 0 && (
        <Fact label={t('Rules', 'Правила')}>
          <ol class="plain">
            {rules.map((id, index) => {
              const breach = governance?.rejections.find(({ metric }) => metric === id)
              return (
                <li key={index}>
                  {word(RULES, id)}
                  {breach && ` (${breach.value}, ${t('limit', 'порог')} ${breach.threshold})`} <code>{id}</code>
                </li>
              )
            })}
          </ol>
        </Fact>
      )}
    </dl>
  )
}
