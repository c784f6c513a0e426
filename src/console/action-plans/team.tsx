// A plan's stages and agents, in plain words.
import type { VNode } from 'preact'
import type { HumanInteraction } from '../../../machines/team.js'
import { Badge, Card } from '../ui/parts.js'
import { type Phrase, t } from '../words/language.js'

interface Agent {
  agent_name: string
  objective: string
  human_interaction: HumanInteraction
  agent_tools: { name: string; purpose: string }[]
}

interface Stage {
  module_name: string
  module_description: string | null
  agents_needed: string[]
}

/** What is read here of a checked document. */
export type TeamDocument = {
  WorkflowStrategy?: { workflow_name: string; workflow_description: string | null; modules: Stage[] }
  ModuleAgents?: { agents: Agent[] }[]
  other_workflows?: unknown[]
}

const INTERACTIONS: Record<HumanInteraction, [tone: string, ...Phrase]> = {
  none: ['none', 'Replies as the mode allows', 'Отвечает по общему режиму'],
  context: ['info', 'Asks the client questions', 'Расспрашивает клиента'],
  approval: ['warn', 'A person approves each reply', 'Каждый ответ одобряет человек'],
  feedback: ['warn', 'A person approves or returns replies', 'Человек одобряет или возвращает ответы'],
  single: ['none', 'Replies once', 'Отвечает один раз'],
}

function Member({ agent }: { agent: Agent }): VNode {
  const [tone, ...interaction] = INTERACTIONS[agent.human_interaction]
  return (
    <li>
      <strong>{agent.agent_name}</strong>
      <p dir="auto">{agent.objective}</p>
      {agent.agent_tools.length > 0 && (
        <small>
          {t('Tools', 'Инструменты')}: {agent.agent_tools.map(({ purpose }) => purpose).join('; ')}
        </small>
      )}
      <Badge tone={tone}>{t(...interaction)}</Badge>
    </li>
  )
}

export function Team({ plan }: { plan: TeamDocument }): VNode | null {
  const { WorkflowStrategy: strategy, ModuleAgents: staff, other_workflows: others } = plan
  if (!strategy) return null
  return (
    <Card title={t('The team', 'Команда')} lead={strategy.workflow_description ?? strategy.workflow_name}>
      <ol class="team">
        {strategy.modules.map((stage, at) => (
          <li key={at}>
            <h3>{stage.module_name}</h3>
            {stage.module_description && <p class="muted">{stage.module_description}</p>}
            <ul>
              {staff?.[at]?.agents.map((agent) => <Member key={agent.agent_name} agent={agent} />) ??
                stage.agents_needed.map((name) => (
                  <li key={name}>
                    <strong>{name}</strong>
                    <small>{t('Not written yet', 'Ещё не описан')}</small>
                  </li>
                ))}
            </ul>
          </li>
        ))}
      </ol>
      {Boolean(others?.length) && (
        <p class="muted">
          {t(
            `The document has several workflows. Only this one, “${strategy.workflow_name}”, runs.`,
            `В документе несколько процессов. Работает только этот: «${strategy.workflow_name}».`,
          )}
        </p>
      )}
    </Card>
  )
}
