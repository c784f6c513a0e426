// Presentation attributes only: a page with a strict Content-Security-Policy can inline it, and CSS can override it.
import type { ElkPoint } from 'elkjs/lib/elk-api.js'
import { type Edge, PADDING_PX, type Shape } from './shapes.js'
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
  timer: { class: 'timer', fill: TIMER },
  plain: { class: 'plain', fill: INK },
}

const ASIDE_LOOK = { fill: MUTED, 'font-size': FONT_PX, 'font-weight': 'normal' }

const STATE_LOOK = { class: 'state', fill: '#eef4ff', stroke: '#475569', 'stroke-width': 1.3 }

const FRAME_LOOKS: Record<Exclude<Shape['kind'], 'initial' | 'text'>, Attributes> = {
  page: { class: 'sheet', fill: '#ffffff', stroke: '#cbd5e1' },
  panel: { class: 'inset', fill: '#f8fafc', stroke: '#e2e8f0' },
  region: { class: 'state region', fill: '#ffffff', stroke: '#94a3b8' },
  group: { class: 'state', fill: '#64748b', 'fill-opacity': '0.06', stroke: '#94a3b8' },
  state: STATE_LOOK,
  final: { ...STATE_LOOK, 'stroke-width': 3 },
  choice: { class: 'state passing', fill: '#ffffff', stroke: '#475569', 'stroke-dasharray': '2 3' },
  pill: { class: 'label', fill: '#ffffff', stroke: ARROW, rx: 14 },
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
    const aside = line.aside ? element('tspan', ASIDE_LOOK, ` ${escapeXml(line.aside)}`) : ''
    const look = TEXT_LOOKS[line.kind]
    return element('text', { x, y: bottom - lineHeightPx(line) / 4, ...look }, escapeXml(line.text) + aside)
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
  return element('g', { class: isTimer ? 'edge timer' : 'edge', 'stroke-width': 1.3 }, parts)
}

function drawLabel({ label }: Edge, origin: ElkPoint): string[] {
  if (!label) return []
  const [x, y] = [label.x + origin.x, label.y + origin.y]
  const { width, height, lines } = label
  const plate = element('rect', { x, y, width, height, rx: 4, fill: '#ffffff', stroke: '#e2e8f0' })
  return [element('g', { class: 'label' }, plate + drawLines(lines, { x: x + 5, y: y + 3 }))]
}

function drawBody({ kind, path, lines, width, height }: Shape, { x, y }: ElkPoint): string {
  if (kind === 'initial') return element('circle', { cx: x + width / 2, cy: y + height / 2, r: width / 2, fill: INK })
  if (kind === 'text') return drawLines(lines, { x, y })
  const text = drawLines(lines, { x: x + PADDING_PX, y: y + PADDING_PX / 2 })
  const { class: names = '', ...look } = FRAME_LOOKS[kind]
  const frame = element('rect', { x, y, width, height, rx: 6, ...look })
  return element('g', { class: names, ...(path && { 'data-state': path }) }, frame + text)
}

/** The groups are siblings, so that a style for one state does not reach the states inside it. */
function draw(shape: Shape, parent: ElkPoint): string[] {
  const origin = { x: parent.x + shape.x, y: parent.y + shape.y }
  const parts = [
    drawBody(shape, origin),
    ...shape.children.flatMap((child) => draw(child, origin)),
    ...shape.edges.map((edge) => drawEdge(edge, origin)),
    ...shape.edges.flatMap((edge) => drawLabel(edge, origin)),
  ].filter(Boolean)
  return shape.detail ? [element('g', { 'data-region': shape.detail }, `\n${parts.join('\n')}\n`)] : parts
}

export function toSvg(page: Shape, title: string): string {
  const [width, height] = [Math.round(page.width) + 2, Math.round(page.height) + 2]
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${width} ${height}`,
    width,
    height,
    role: 'img',
    'aria-label': title,
    'font-family': 'Helvetica, Arial, sans-serif',
    'font-size': FONT_PX,
  }
  return element('svg', attributes, `\n${draw(page, { x: 1, y: 1 }).join('\n')}\n`)
}
