// Pictures that leave nothing out: a whole small chart, or one part of a large one with its transitions in words.
import { layOut, type Style } from './layout.js'
import type { LayoutEngine } from './layout-engine.js'
import { legend } from './legend.js'
import { type Outline, type OutlineState, restartsOf, type Trigger, triggerText } from './outline.js'
import type { Part } from './parts.js'
import { column, framed, PADDING_PX, row, type Shape, shapeOf } from './shapes.js'
import { type Line, measure, wrap, wrapAtArrow } from './text.js'

const LABEL_TEXT_PX = 150
const DESCRIPTION_PX = 620

/** A long guard goes under its event, since wide labels push the states apart. */
function triggerLines({ event, guard, label, timer }: Trigger, maxWidthPx: number): Line[] {
  if (timer === 'default') return wrapAtArrow('timer', label ?? '', maxWidthPx)
  const text = timer ? 'timeout, not by default' : event
  const line: Line = { kind: 'trigger', text, ...(guard && { aside: `[${guard}]` }) }
  if (!guard || !event || measure([line]).width <= maxWidthPx) return [line]
  return [
    { kind: 'trigger', text },
    { ...line, text: '\u00a0' },
  ]
}

const FULL: Style = {
  direction: 'DOWN',
  leafTextPx: 200,
  heading(state, maxWidthPx) {
    const stays = [...new Set(state.triggers.filter(({ to }) => to === null).map(({ event }) => event))]
    return [
      { kind: 'title', text: state.name },
      ...wrap('description', state.description, maxWidthPx),
      ...wrap('handled', stays.length > 0 ? `Handles: ${stays.join(', ')}` : '', maxWidthPx),
      ...restartsOf(state).flatMap((trigger) =>
        trigger.timer === 'default'
          ? wrapAtArrow('timer', `↻ ${trigger.label}`, maxWidthPx)
          : wrap('handled', `↻ ${triggerText(trigger)}`, maxWidthPx),
      ),
    ]
  },
  label: (triggers) => triggers.flatMap((trigger) => triggerLines(trigger, LABEL_TEXT_PX)),
}

function cellsOf(trigger: Trigger): Shape[] {
  const { event, guard, to, timer, label, description } = trigger
  const when: Line = { kind: timer ? 'timer' : 'trigger', text: event, ...(guard && { aside: `[${guard}]` }) }
  const where: Line =
    to === null ? { kind: 'description', text: 'stays' } : { kind: 'plain', text: `→ ${to.split('.').at(-1)}` }
  return [
    [when],
    [where],
    [
      ...wrap('timer', timer === 'default' ? `By default: ${label}` : '', DESCRIPTION_PX),
      ...wrap('plain', description, DESCRIPTION_PX),
    ],
  ].map((lines) => shapeOf('text', lines))
}

function innermostFirst(state: OutlineState): OutlineState[] {
  return [...state.children.flatMap(innermostFirst), state]
}

function transitionTable(root: OutlineState): Shape {
  const states = innermostFirst(root).filter(({ triggers }) => triggers.length > 0)
  const all = states.flatMap(({ triggers }) => triggers.map(cellsOf))
  const aligned = (cell: Shape, index: number): Shape => ({
    ...cell,
    width: Math.max(...all.map((cells) => cells[index]?.width ?? 0)),
  })
  const sections = states.map(({ name, children, triggers }) => {
    const heading = shapeOf('text', [
      { kind: 'title', text: children.length > 0 ? `Otherwise, in any state of ${name}` : `In ${name}` },
    ])
    return column([heading, ...triggers.map((trigger) => row(cellsOf(trigger).map(aligned), 20, 'top'))], 3)
  })
  const order = 'Every transition. An event takes the first row that fits, from the top.'
  return framed('panel', [{ kind: 'description', text: order }], column(sections, PADDING_PX))
}

export async function detail(part: Part, engine: LayoutEngine): Promise<Shape> {
  const diagram: Shape = { ...(await layOut(part, FULL, engine)), kind: 'region' }
  const content = [diagram, legend('event [condition]'), transitionTable(part.root)]
  const width = Math.max(...content.map((shape) => shape.width))
  return framed(
    'page',
    [],
    column(
      content.map((shape) => ({ ...shape, width })),
      PADDING_PX,
    ),
  )
}

export async function whole(chart: Outline, engine: LayoutEngine): Promise<Shape> {
  return { ...(await layOut(chart, FULL, engine)), kind: 'page' }
}
