// Places an outline on the page. Each parallel region is laid out alone, as no arrow crosses its border.
import type { ElkExtendedEdge, ElkNode, ElkPoint } from 'elkjs/lib/elk-api.js'
import { type LayoutEngine, withLayoutEngine } from './layout-engine.js'
import { type Arrow, isInside, type OutlineState } from './outline.js'
import { headingLines, type Line, measure, triggerLines } from './text.js'

export const PADDING_PX = 12
const LEAF_TEXT_PX = 200
const GROUP_TEXT_PX = 400
const SIDE_TEXT_PX = 105
const LABEL_TEXT_PX = 150

export interface Box extends ElkPoint {
  width: number
  height: number
}

/** Coordinates are relative to the shape that holds it. */
export interface Shape extends Box {
  kind: 'state' | 'region' | 'initial' | 'any'
  state: OutlineState
  lines: Line[]
  children: Shape[]
  edges: Edge[]
}

export interface Edge {
  points: ElkPoint[]
  isTimer: boolean
  label: (Box & { lines: Line[] }) | null
}

const LAYERED = {
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.hierarchyHandling': 'INCLUDE_CHILDREN',
  'elk.randomSeed': '1',
  'elk.layered.thoroughness': '30',
  'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
  'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
  'elk.spacing.nodeNode': '24',
  'elk.spacing.edgeNode': '14',
  'elk.spacing.edgeEdge': '12',
  'elk.layered.spacing.nodeNodeBetweenLayers': '16',
  'elk.layered.spacing.edgeNodeBetweenLayers': '14',
}

function shapeOf(kind: Shape['kind'], state: OutlineState, lines: Line[]): Shape {
  const { width, height } = measure(lines)
  const size = { width: width + 2 * PADDING_PX, height: height + 1.5 * PADDING_PX }
  return { kind, state, lines, x: 0, y: 0, ...size, children: [], edges: [] }
}

/** The largest region takes the left column, and the others share the right one. */
async function layOutParallel(state: OutlineState, arrows: Arrow[], engine: LayoutEngine): Promise<Shape> {
  const regions: Shape[] = []
  for (const child of state.children)
    regions.push({ ...(await new Graph(arrows, engine).layOut(child)), kind: 'region' })
  const largest = regions.reduce((best, region) => (region.height > best.height ? region : best))
  const others = regions.filter((region) => region !== largest)
  const columnPx = Math.max(0, ...others.map(({ width }) => width))
  const width = largest.width + columnPx + 3 * PADDING_PX
  const shape = shapeOf('state', state, headingLines(state, width - 2 * PADDING_PX))
  const stackedPx = others.reduce((sum, { height }) => sum + height + PADDING_PX, -PADDING_PX)
  const height = Math.max(largest.height, stackedPx)
  let y = shape.height
  for (const region of others) {
    const stretched = region.height + (height - stackedPx) / others.length
    Object.assign(region, { x: largest.width + 2 * PADDING_PX, y, width: columnPx, height: stretched })
    y += stretched + PADDING_PX
  }
  Object.assign(largest, { x: PADDING_PX, y: shape.height, height })
  return { ...shape, width, height: shape.height + height + PADDING_PX, children: regions }
}

/** One run of the layout engine: a compound state, down to its leaves and parallel states. */
class Graph {
  readonly #shapes = new Map<string, Shape>()
  readonly #edges: ElkExtendedEdge[] = []
  readonly #arrowsById = new Map<string, Arrow>()

  constructor(
    private readonly arrows: Arrow[],
    private readonly engine: LayoutEngine,
  ) {}

  async layOut(state: OutlineState): Promise<Shape> {
    const top = await this.#addState(state)
    for (const arrow of this.arrows) {
      const isOwn = isInside(arrow.to, state.path) && this.#shapes.has(arrow.to)
      if (isOwn) this.#addEdge(arrow.isFromAnyChild ? `any:${arrow.from}` : this.#holderOf(arrow.from), arrow.to, arrow)
    }
    const placed = await this.engine({ id: 'page:', layoutOptions: LAYERED, children: [top], edges: this.#edges })
    for (const edge of placed.edges ?? []) this.#placeEdge(edge)
    return { ...this.#placeNode(placed.children?.[0] as ElkNode), x: 0, y: 0 }
  }

  /** An arrow that leaves a region starts at the parallel state's border. */
  #holderOf(path: string): string {
    return this.#shapes.has(path) ? path : this.#holderOf(path.split('.').slice(0, -1).join('.'))
  }

  #addNode(id: string, shape: Shape): ElkNode {
    this.#shapes.set(id, shape)
    return { id, width: shape.width, height: shape.height }
  }

  #addEdge(from: string, to: string, arrow?: Arrow): void {
    const id = `edge:${this.#edges.length}`
    if (arrow) this.#arrowsById.set(id, arrow)
    const size = arrow && measure(triggerLines(arrow.triggers, LABEL_TEXT_PX))
    const layoutOptions = { 'elk.edgeLabels.inline': 'true' }
    const labels = size ? [{ text: id, width: size.width + 10, height: size.height + 6, layoutOptions }] : []
    this.#edges.push({ id, sources: [from], targets: [to], labels })
  }

  async #addState(state: OutlineState): Promise<ElkNode> {
    const { path, initial } = state
    if (state.type === 'parallel') return this.#addNode(path, await layOutParallel(state, this.arrows, this.engine))
    if (initial === null) return this.#addNode(path, shapeOf('state', state, headingLines(state, LEAF_TEXT_PX)))

    const children = [this.#addNode(`initial:${path}`, { ...shapeOf('initial', state, []), width: 12, height: 12 })]
    this.#addEdge(`initial:${path}`, initial)
    if (this.arrows.some((arrow) => arrow.isFromAnyChild && arrow.from === path)) {
      const text = `any state of ${state.name}`
      children.push(this.#addNode(`any:${path}`, shapeOf('any', state, [{ kind: 'description', text }])))
    }
    for (const child of state.children) children.push(await this.#addState(child))
    // Arrows come in from above, and would run through a heading there.
    const isEntered = this.arrows.some(({ from, to }) => isInside(to, path) && from !== path && !isInside(from, path))
    const textPx = isEntered ? SIDE_TEXT_PX : Math.max(GROUP_TEXT_PX, ...children.map(({ width = 0 }) => width))
    const shape = shapeOf('state', state, headingLines(state, textPx))
    const [top, left] = isEntered ? [PADDING_PX, shape.width] : [shape.height, PADDING_PX]
    const layoutOptions = {
      ...LAYERED,
      'elk.padding': `[top=${top},left=${left},bottom=${PADDING_PX},right=${PADDING_PX}]`,
      'elk.nodeSize.constraints': 'MINIMUM_SIZE',
      // The engine reads a nested minimum size with its axes swapped when the direction is down.
      'elk.nodeSize.minimum': `(${shape.height},${shape.width})`,
    }
    return { ...this.#addNode(path, shape), children, layoutOptions }
  }

  #placeNode({ id, x = 0, y = 0, width = 0, height = 0, children }: ElkNode): Shape {
    const shape = this.#shapes.get(id) as Shape
    return {
      ...shape,
      x,
      y,
      width,
      height,
      children: children?.map((child) => this.#placeNode(child)) ?? shape.children,
    }
  }

  #placeEdge({ id, container = '', sections = [], labels = [] }: ElkExtendedEdge): void {
    const triggers = this.#arrowsById.get(id)?.triggers ?? []
    const [label] = labels
    this.#shapes.get(container)?.edges.push({
      points: sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]),
      isTimer: triggers.length > 0 && triggers.every(({ event }) => event.startsWith('after ')),
      label: label ? { ...(label as Box), lines: triggerLines(triggers, LABEL_TEXT_PX) } : null,
    })
  }
}

/** The same outline always gives the same layout. */
export function layOut(state: OutlineState, arrows: Arrow[]): Promise<Shape> {
  return withLayoutEngine((engine) => new Graph(arrows, engine).layOut(state))
}
