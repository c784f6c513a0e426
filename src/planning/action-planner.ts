import { fingerprint, makeAction, tidyActions } from '../../machines/action-list.js'
import { isForbidden } from '../../machines/dialog/policy.js'
import type { Action, Goal } from '../../machines/vocabulary.js'
import { byCode } from '../../machines/vocabulary.js'
import { readAction, type WrittenAction } from '../contract/action.js'
import { isRecord } from '../contract/json.js'
import type { Entity, Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'

export interface ActionPlanning {
  actions: Action[]
  /** What the tenant's governance never lets out. */
  forbidden: Action[]
  rules: string[]
}

function contextUpdate(entities: Entity[]): Action[] {
  const fields = Object.fromEntries(entities.map(({ type, value = null }) => [type, value]))
  return entities.length > 0 ? [makeAction('update_context', { fields })] : []
}

function graphWrite({ type, value = null }: Entity): Action {
  return makeAction('write_to_graph', { node_type: type, properties: isRecord(value) ? value : { value } })
}

export function withoutForbidden<Kind extends Action>(
  actions: Kind[],
  settings: Settings,
): { actions: Kind[]; forbidden: Kind[] } {
  const forbidden = actions.filter((action) => isForbidden(settings, action))
  return {
    actions: forbidden.length > 0 ? actions.filter((action) => !isForbidden(settings, action)) : actions,
    forbidden,
  }
}

export function withoutPricing(actions: Action[], settings: Settings): Action[] {
  if (!settings.pricing_action) return actions
  const { action_type: type, action_config: config } = readAction(settings.pricing_action, settings)
  return actions.filter(
    (action) => action.action_type !== type || fingerprint(action.action_config) !== fingerprint(config),
  )
}

export function planActions({ funnel, extracted }: Message, goal: Goal | null, settings: Settings): ActionPlanning {
  const entities = extracted?.entities ?? []
  const left = funnel?.changed ? byCode(settings.stages, funnel.previous_stage) : undefined
  const entered = funnel?.changed ? byCode(settings.stages, funnel.current_stage) : undefined
  const read = (written: WrittenAction): Action => readAction(written, settings)
  const escalates = goal?.type === 'escalate'
  const sources: [rule: string, actions: Action[] | undefined][] = [
    ['actions.funnel', funnel?.actions.map(read)],
    ['actions.stage_exit', left?.on_exit_actions.map(read)],
    ['actions.stage_enter', entered?.on_enter_actions.map(read)],
    ['actions.escalation', escalates ? [makeAction('notify_operator')] : []],
    ['actions.pricing', goal?.include_price && settings.pricing_action ? [read(settings.pricing_action)] : []],
    ['actions.update_context', contextUpdate(entities)],
    ['actions.graph', settings.graph_enabled ? entities.map(graphWrite) : []],
  ]
  const used = sources.filter(([, actions]) => actions?.length)
  const all = tidyActions(
    ([] as Action[]).concat(...used.map(([, actions]) => actions ?? [])),
    escalates ? 'escalation' : undefined,
  )
  return { ...withoutForbidden(all, settings), rules: used.map(([rule]) => rule) }
}
