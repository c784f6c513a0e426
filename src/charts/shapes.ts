// What a picture is made of, and plain ways to put shapes side by side.
import type { ElkPoint } from 'elkjs/lib/elk-api.js'
import { type Line, measure } from './text.js'

export const PADDING_PX = 10

export interface Box extends ElkPoint {
  width: number
  height: number
}

/** Coordinates are relative to the shape that holds it. */
export interface Shape extends Box {
  kind: 'page' | 'panel' | 'region' | 'group' | 'state' | 'final' | 'choice' | 'pill' | 'initial' | 'text'
  /** The state that it stands for. */
  path?: string
  /** The name of the picture that shows it in detail. */
  detail?: string
  lines: Line[]
  children: Shape[]
  edges: Edge[]
}

export interface Edge {
  points: ElkPoint[]
  isTimer: boolean
  label: (Box & { lines: Line[] }) | null
}

export function shapeOf(kind: Shape['kind'], lines: Line[]): Shape {
  const { width, height } = measure(lines)
  const paddingPx = kind === 'text' ? 0 : PADDING_PX
  return {
    kind,
    lines,
    x: 0,
    y: 0,
    width: width + 2 * paddingPx,
    height: height + 1.2 * paddingPx,
    children: [],
    edges: [],
  }
}

export function initialDot(): Shape {
  return { ...shapeOf('initial', []), width: 10, height: 10 }
}

function around(children: Shape[]): Shape {
  const width = Math.max(0, ...children.map((child) => child.x + child.width))
  const height = Math.max(0, ...children.map((child) => child.y + child.height))
  return { ...shapeOf('text', []), width, height, children }
}

export function row(shapes: Shape[], gapPx: number, align: 'top' | 'middle' = 'middle'): Shape {
  const { height } = around(shapes)
  let x = 0
  const placed = shapes.map((shape) => {
    const at = { x, y: align === 'top' ? 0 : (height - shape.height) / 2 }
    x += shape.width + gapPx
    return { ...shape, ...at }
  })
  return around(placed)
}

export function column(shapes: Shape[], gapPx: number): Shape {
  let y = 0
  const placed = shapes.map((shape) => {
    const at = { x: 0, y }
    y += shape.height + gapPx
    return { ...shape, ...at }
  })
  return around(placed)
}

/** A frame with a heading, and the content under it. */
export function framed(kind: Shape['kind'], heading: Line[], content: Shape): Shape {
  const frame = shapeOf(kind, heading)
  return {
    ...frame,
    width: Math.max(frame.width, content.width + 2 * PADDING_PX),
    height: frame.height + content.height + PADDING_PX,
    children: [{ ...content, x: PADDING_PX, y: frame.height }],
  }
}

/** A straight arrow to the right, to stand in a row. */
export function arrowShape(lines: Line[], isTimer = false): Shape {
  const text = measure(lines)
  const label = { x: 12, y: 0, width: text.width + 10, height: text.height + 6, lines }
  const [width, y] = [label.width + 30, label.height / 2]
  const edge = {
    points: [
      { x: 0, y },
      { x: width, y },
    ],
    isTimer,
    label: lines.length > 0 ? label : null,
  }
  return { ...shapeOf('text', []), width, height: label.height, edges: [edge] }
}
