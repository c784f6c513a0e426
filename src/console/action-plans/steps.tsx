import type { VNode } from 'preact'
import type { AuthoringView } from '../../contract/authoring.js'
import { Icon } from '../ui/icon.js'
import { type Phrase, t } from '../words/language.js'

const SECTIONS: Record<string, Phrase> = {
  PatternSelection: ['How the team is organised', 'Как устроена команда'],
  WorkflowStrategy: ['The stages of a dialog', 'Этапы диалога'],
  ModuleAgents: ['The agents of each stage', 'Агенты каждого этапа'],
  TechnicalBlueprint: ['What they keep track of', 'Что они запоминают'],
}

const STATES = {
  done: ['Done', 'Готово'],
  writing: ['Being written', 'Пишется'],
  stopped: ['Stopped', 'Остановлено'],
  waiting: ['Waiting', 'Ожидает'],
} as const

function stateOf(section: string, { next, action_plan: plan, authoring }: AuthoringView): keyof typeof STATES {
  if (!next.some(({ schema }) => schema === section)) return plan[section] ? 'done' : 'waiting'
  // The model takes the open steps one at a time.
  if (next[0]?.schema !== section) return 'waiting'
  return authoring?.status === 'writing' ? 'writing' : authoring?.status === 'failed' ? 'stopped' : 'waiting'
}

/** The sections of a version that is being drafted. */
export function Steps({ view }: { view: AuthoringView }): VNode {
  const steps = Object.entries(SECTIONS).map(([section, title]) => ({ section, title, state: stateOf(section, view) }))
  // Changes to a document that has no choice of pattern start after that step.
  const firstBegun = steps.findIndex(({ section }) => view.action_plan[section] || view.next[0]?.schema === section)
  return (
    <ol class="plan-steps" aria-label={t('Steps', 'Шаги')} aria-live="polite">
      {steps.slice(Math.max(0, firstBegun)).map(({ section, title, state }) => (
        <li key={section} data-state={state}>
          <i>{state === 'done' ? <Icon name="check" /> : state === 'stopped' && <Icon name="cross" />}</i>
          <span>{t(...title)}</span>
          <small>{t(STATES[state][0], STATES[state][1])}</small>
        </li>
      ))}
    </ol>
  )
}
