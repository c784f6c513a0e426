// Some generators write agents, tools and variables as layers of their own. This finds the items of a layer.
import { isRecord } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import { listAt, nameAt } from './names.js'

/** Each layer's list, and the key that names an item of it. */
const LAYERS = {
  AgentRoster: { list: 'agents', name: 'agent_name' },
  ToolPlanning: { list: 'agent_tools', name: 'name' },
  StateArchitecture: { list: 'global_context_variables', name: 'name' },
} as const
const WORKFLOW_KEYS = ['workflow', 'workflow_name']

type Layer = keyof typeof LAYERS

export interface LayerItem {
  value: Record<string, unknown>
  name: string
  path: string
  /** Empty if the item is for any workflow. */
  workflow: string
}

export function isLayer(key: string): key is Layer {
  return Object.hasOwn(LAYERS, key)
}

/** A layer is an object with a list, a list of those (one for each workflow), or the bare list. */
export function itemsOf(document: Record<string, unknown>, layer: Layer): LayerItem[] {
  const { list, name } = LAYERS[layer]
  function walk(value: unknown, path: string, outerWorkflow: string): LayerItem[] {
    if (Array.isArray(value)) return value.flatMap((item, at) => walk(item, `${path}.${at}`, outerWorkflow))
    if (!isRecord(value)) return []
    const workflow = WORKFLOW_KEYS.map((key) => nameAt(value, key)).find(Boolean) ?? outerWorkflow
    if (Array.isArray(value[list])) return walk(listAt(value, list), `${path}.${list}`, workflow)
    return nameAt(value, name) ? [{ value, name: nameAt(value, name), path, workflow }] : []
  }
  return walk(document[layer], layer, '')
}

function isEmpty(value: unknown): boolean {
  if (isRecord(value)) return Object.values(value).every(isEmpty)
  return Array.isArray(value) ? value.length === 0 : isBlank(value)
}

/** Takes out the items that were moved to a section. The layer goes too, if it has nothing else to say. */
export function removeItems(document: Record<string, unknown>, layer: Layer, moved: Iterable<LayerItem>): void {
  const { list } = LAYERS[layer]
  const gone = new Set<unknown>([...moved].map(({ value }) => value))
  function remainder(value: unknown): unknown {
    if (gone.has(value)) return null
    if (Array.isArray(value)) return value.map(remainder).filter((item) => !isEmpty(item))
    if (!isRecord(value) || !Array.isArray(value[list])) return value
    const rest = { ...value, [list]: remainder(value[list]) }
    return Object.entries(rest).every(([key, member]) => WORKFLOW_KEYS.includes(key) || isEmpty(member)) ? null : rest
  }
  if (gone.size === 0) return
  document[layer] = remainder(document[layer])
  if (isEmpty(document[layer])) delete document[layer]
}
