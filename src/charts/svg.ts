// Presentation attributes only: a page with a strict Content-Security-Policy can inline it, and CSS can override it.
import type { ElkPoint } from 'elkjs/lib/elk-api.js'
import { type Edge, layOut, PADDING_PX, type Shape } from './layout.js'
import type { Outline } from './outline.js'
import { FONT_PX, type Line, lineHeightPx, TITLE_PX } from './text.js'

const INK = '#1e293b'
const MUTED = '#566376'
const ARROW = '#64748b'
const EVENT = '#1d4ed8'
const TIMER = '#b45309'
const CORNER_PX = 6
const ARROWHEAD_PX = 8

type Attributes = Record<string, string | number>

const TEXT_LOOKS: Record<Line['kind'], Attributes> = {
  title: { fill: INK, 'font-size': TITLE_PX, 'font-weight': 'bold' },
  description: { fill: MUTED },
  handled: { fill: EVENT },
  trigger: { fill: EVENT },
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}

function element(name: string, attributes: Attributes, content = ''): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? Math.round(value * 10) / 10 : escapeXml(value)}"`,
  )
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`
}

function drawLines(lines: Line[], { x, y }: ElkPoint): string {
  let bottom = y
  const drawn = lines.map((line) => {
    bottom += lineHeightPx(line)
    const guard = line.guard ? element('tspan', { fill: MUTED }, ` ${escapeXml(line.guard)}`) : ''
    const isTimer = line.kind === 'trigger' && line.text.startsWith('after ')
    const look = isTimer ? { fill: TIMER } : TEXT_LOOKS[line.kind]
    return element('text', { x, y: bottom - lineHeightPx(line) / 4, ...look }, escapeXml(line.text) + guard)
  })
  return drawn.join('')
}

function distancePx(from: ElkPoint, to: ElkPoint): number {
  return Math.abs(to.x - from.x) + Math.abs(to.y - from.y)
}

function towards(from: ElkPoint, to: ElkPoint, lengthPx: number): ElkPoint {
  const share = lengthPx / (distancePx(from, to) || 1)
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

function pair({ x, y }: ElkPoint): string {
  return `${Math.round(x)},${Math.round(y)}`
}

function roundedPath(points: ElkPoint[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]]
    if (!before || !after) return `${before ? 'L' : 'M'}${pair(point)}`
    const radiusPx = Math.min(CORNER_PX, distancePx(before, point) / 2, distancePx(point, after) / 2)
    return `L${pair(towards(point, before, radiusPx))}Q${pair(point)} ${pair(towards(point, after, radiusPx))}`
  })
  return steps.join('')
}

/** The head is a polygon, as a marker needs an id, and ids clash when a page holds two charts. */
function drawEdge({ points, isTimer }: Edge, origin: ElkPoint): string {
  const placed = points.map(({ x, y }) => ({ x: x + origin.x, y: y + origin.y }))
  const [before, tip] = placed.slice(-2) as [ElkPoint, ElkPoint]
  const base = towards(tip, before, ARROWHEAD_PX)
  const [dx, dy] = [(tip.y - base.y) / 2, (tip.x - base.x) / 2]
  const head = [tip, { x: base.x + dx, y: base.y - dy }, { x: base.x - dx, y: base.y + dy }]
  const stroke = isTimer ? TIMER : ARROW
  const line = { d: roundedPath(placed), fill: 'none', stroke, ...(isTimer && { 'stroke-dasharray': '5 3' }) }
  const parts = element('path', line) + element('polygon', { points: head.map(pair).join(' '), fill: stroke })
  return element('g', { class: 'edge', 'stroke-width': 1.3 }, parts)
}

function drawLabel({ label }: Edge, origin: ElkPoint): string[] {
  if (!label) return []
  const [x, y] = [label.x + origin.x, label.y + origin.y]
  const { width, height, lines } = label
  const plate = element('rect', { x, y, width, height, rx: 4, fill: '#ffffff', stroke: '#e2e8f0' })
  return [element('g', { class: 'label' }, plate + drawLines(lines, { x: x + 5, y: y + 3 }))]
}

function lookOf({ kind, state }: Shape): Attributes {
  if (state.path === '') return { fill: '#ffffff', stroke: '#cbd5e1' }
  if (kind === 'region') return { fill: '#ffffff', stroke: '#94a3b8', 'stroke-dasharray': '6 4' }
  if (state.children.length > 0) return { fill: '#64748b', 'fill-opacity': '0.06', stroke: '#94a3b8' }
  return { fill: '#eef4ff', stroke: '#475569', 'stroke-width': state.type === 'final' ? 3 : 1.3 }
}

function drawBody(shape: Shape, { x, y }: ElkPoint): string {
  const { kind, state, width, height } = shape
  if (kind === 'initial') return element('circle', { cx: x + width / 2, cy: y + height / 2, r: width / 2, fill: INK })
  const text = drawLines(shape.lines, { x: x + PADDING_PX, y: y + 0.7 * PADDING_PX })
  if (kind === 'any') {
    const pill = element('rect', { x, y, width, height, rx: height / 2, fill: '#ffffff', stroke: ARROW })
    return element('g', { class: 'label' }, pill + text)
  }
  const frame = element('rect', { x, y, width, height, rx: 8, ...lookOf(shape) })
  if (state.path === '') return frame + text
  return element('g', { class: kind === 'region' ? 'state region' : 'state', 'data-state': state.path }, frame + text)
}

/** The groups are siblings, so that a style for one state does not reach the states inside it. */
function draw(shape: Shape, parent: ElkPoint): string[] {
  const origin = { x: parent.x + shape.x, y: parent.y + shape.y }
  return [
    drawBody(shape, origin),
    ...shape.children.flatMap((child) => draw(child, origin)),
    ...shape.edges.map((edge) => drawEdge(edge, origin)),
    ...shape.edges.flatMap((edge) => drawLabel(edge, origin)),
  ]
}

export async function toSvg({ root, arrows }: Outline): Promise<string> {
  const page = await layOut(root, arrows)
  const [width, height] = [Math.ceil(page.width) + 2, Math.ceil(page.height) + 2]
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${width} ${height}`,
    width,
    height,
    role: 'img',
    'aria-label': `The ${root.name} statechart`,
    'font-family': 'Helvetica, Arial, sans-serif',
    'font-size': FONT_PX,
  }
  return element('svg', attributes, `\n${draw(page, { x: 1, y: 1 }).join('\n')}\n`)
}
