// Places an outline on the page. Each parallel region is laid out alone, as no arrow crosses its border.
import type { ElkExtendedEdge, ElkNode } from 'elkjs/lib/elk-api.js'
import type { LayoutEngine } from './layout-engine.js'
import { type Arrow, isInside, type Outline, type OutlineState, type Trigger } from './outline.js'
import { type Box, initialDot, PADDING_PX, type Shape, shapeOf } from './shapes.js'
import { type Line, measure } from './text.js'

const GROUP_TEXT_PX = 400
const SIDE_TEXT_PX = 105
const ARROW_END_PX = 15

/** How much a picture says, and which way it runs. */
export interface Style {
  direction: 'DOWN' | 'RIGHT'
  leafTextPx: number
  heading(state: OutlineState, maxWidthPx: number): Line[]
  label(triggers: Trigger[]): Line[]
}

const LAYERED = {
  'elk.algorithm': 'layered',
  'elk.hierarchyHandling': 'INCLUDE_CHILDREN',
  'elk.randomSeed': '1',
  'elk.layered.thoroughness': '30',
  'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
  'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
  'elk.spacing.nodeNode': '8',
  'elk.spacing.edgeNode': '8',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '8',
  'elk.spacing.edgeEdge': '6',
  'elk.layered.spacing.nodeNodeBetweenLayers': '12',
  'elk.layered.spacing.edgeNodeBetweenLayers': '12',
}

function stateShape(state: OutlineState, lines: Line[]): Shape {
  const kind =
    state.children.length > 0 ? 'group' : state.isChoice ? 'choice' : state.type === 'final' ? 'final' : 'state'
  return { ...shapeOf(kind, lines), path: state.path }
}

/** The largest region takes the left column, and the others share the right one. */
async function layOutParallel(
  state: OutlineState,
  arrows: Arrow[],
  style: Style,
  engine: LayoutEngine,
): Promise<Shape> {
  const regions: Shape[] = []
  for (const child of state.children)
    regions.push({ ...(await new Graph(arrows, style, engine).layOut(child)), kind: 'region' })
  const largest = regions.reduce((best, region) => (region.height > best.height ? region : best))
  const others = regions.filter((region) => region !== largest)
  const columnPx = Math.max(0, ...others.map(({ width }) => width))
  const width = largest.width + columnPx + 3 * PADDING_PX
  const shape = stateShape(state, style.heading(state, width - 2 * PADDING_PX))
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
  readonly #reversedIds = new Set<string>()
  readonly #arrowsById = new Map<string, Arrow>()

  constructor(
    private readonly arrows: Arrow[],
    private readonly style: Style,
    private readonly engine: LayoutEngine,
  ) {}

  get #options(): Record<string, string> {
    return { ...LAYERED, 'elk.direction': this.style.direction }
  }

  async layOut(state: OutlineState): Promise<Shape> {
    const top = await this.#addState(state)
    for (const arrow of this.arrows) {
      const isOwn = isInside(arrow.to, state.path) && this.#shapes.has(arrow.to)
      if (isOwn) this.#addEdge(arrow.isFromAnyChild ? `any:${arrow.from}` : this.#holderOf(arrow.from), arrow.to, arrow)
    }
    const placed = await this.engine({ id: 'page:', layoutOptions: this.#options, children: [top], edges: this.#edges })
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
    // The engine would take an arrow that leads back all the way round a compound state, so it gets it reversed.
    const order = [...this.#shapes.keys()]
    const leadsBack = arrow?.isFromAnyChild === false && order.indexOf(to) < order.indexOf(from)
    if (leadsBack) this.#reversedIds.add(id)
    const size = arrow && measure(this.style.label(arrow.triggers))
    const layoutOptions = {
      'elk.edgeLabels.inline': 'true',
      // A long arrow's label stays by the state that it leaves, or it would seem to belong to one on the way.
      'elk.layered.edgeLabels.centerLabelPlacementStrategy': leadsBack ? 'HEAD_LAYER' : 'TAIL_LAYER',
    }
    const labels = size ? [{ text: id, width: size.width + 10, height: size.height + 6, layoutOptions }] : []
    this.#edges.push({ id, sources: [leadsBack ? to : from], targets: [leadsBack ? from : to], labels })
  }

  async #addState(state: OutlineState): Promise<ElkNode> {
    const { path, initial } = state
    if (state.type === 'parallel')
      return this.#addNode(path, await layOutParallel(state, this.arrows, this.style, this.engine))
    if (initial === null) return this.#addNode(path, this.#leafShape(state))

    const children = [this.#addNode(`initial:${path}`, initialDot())]
    this.#addEdge(`initial:${path}`, initial)
    if (this.arrows.some((arrow) => arrow.isFromAnyChild && arrow.from === path)) {
      const text = `any state of ${state.name}`
      children.push(this.#addNode(`any:${path}`, shapeOf('pill', [{ kind: 'description', text }])))
    }
    for (const child of state.children) children.push(await this.#addState(child))
    const isDown = this.style.direction === 'DOWN'
    // Arrows that come in from above would run through a heading there.
    const isEntered =
      isDown && this.arrows.some(({ from, to }) => isInside(to, path) && from !== path && !isInside(from, path))
    const textPx = isEntered ? SIDE_TEXT_PX : Math.max(GROUP_TEXT_PX, ...children.map(({ width = 0 }) => width))
    const shape = stateShape(state, this.style.heading(state, textPx))
    const [top, left] = isEntered ? [PADDING_PX, shape.width] : [shape.height, PADDING_PX]
    const layoutOptions = {
      ...this.#options,
      'elk.padding': `[top=${top},left=${left},bottom=${PADDING_PX},right=${PADDING_PX}]`,
      'elk.nodeSize.constraints': 'MINIMUM_SIZE',
      // The engine reads a nested minimum size with its axes swapped when the direction is down.
      'elk.nodeSize.minimum': isDown ? `(${shape.height},${shape.width})` : `(${shape.width},${shape.height})`,
    }
    return { ...this.#addNode(path, shape), children, layoutOptions }
  }

  /** Tall enough to keep the heads of the arrows that meet its side apart. */
  #leafShape(state: OutlineState): Shape {
    const shape = stateShape(state, this.style.heading(state, this.style.leafTextPx))
    const meeting = this.arrows.filter(({ from, to }) => from === state.path || to === state.path)
    return this.style.direction === 'DOWN'
      ? shape
      : { ...shape, height: Math.max(shape.height, meeting.length * ARROW_END_PX) }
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
    const points = sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
      startPoint,
      ...bendPoints,
      endPoint,
    ])
    this.#shapes.get(container)?.edges.push({
      points: this.#reversedIds.has(id) ? points.toReversed() : points,
      isTimer: triggers.length > 0 && triggers.every(({ timer }) => timer === 'default'),
      label: label ? { ...(label as Box), lines: this.style.label(triggers) } : null,
    })
  }
}

/** The same outline always gives the same layout. */
export function layOut({ root, arrows }: Outline, style: Style, engine: LayoutEngine): Promise<Shape> {
  return new Graph(arrows, style, engine).layOut(root)
}
