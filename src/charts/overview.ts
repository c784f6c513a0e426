// The dialog chart on one screen: every state, and the transitions that have a `meta.label`.
import { layOut, type Style } from './layout.js'
import type { LayoutEngine } from './layout-engine.js'
import { legend } from './legend.js'
import { type Arrow, addArrow, type Outline, type OutlineState, restartsOf, statesOf, type Trigger } from './outline.js'
import { LIFECYCLE, type Part, partsOf } from './parts.js'
import { arrowShape, column, framed, row, type Shape, shapeOf } from './shapes.js'
import { shelves } from './shelves.js'
import { type Line, wrap, wrapAtArrow } from './text.js'

const CONTENT_PX = 1418
const BAND_GAP_PX = 5
const LABEL_TEXT_PX = 128
const MOST_TALL_STATES = 4

function firstClause(description: string): string {
  return description.split(/[.:](?: |$)/)[0] ?? ''
}

function labelLines({ label, timer }: Trigger, prefix = ''): Line[] {
  return label ? wrapAtArrow(timer ? 'timer' : 'trigger', prefix + label, LABEL_TEXT_PX) : []
}

/** Where a region starts needs no gloss: nothing is going on there. */
function briefStyle(region: OutlineState): Style {
  // With a line for each, its states still fit the screen one above another.
  const isCrowded = region.children.length > MOST_TALL_STATES
  return {
    direction: 'RIGHT',
    // The outcomes of a choice stand one above another, so they can be wide and low.
    leafTextPx: region.children.some(({ isChoice }) => isChoice) ? 250 : 115,
    heading(state, maxWidthPx) {
      const gloss = state.path === region.initial ? '' : firstClause(state.description)
      if (state.children.length > 0 || (gloss && isCrowded)) {
        const restarts = restartsOf(state).flatMap(({ label }) => (label ? `↻ ${label}` : []))
        return [{ kind: 'title', text: state.name, aside: ['', gloss, ...restarts].join(' · ').trim() }]
      }
      const repeats = restartsOf(state).flatMap((trigger) => labelLines(trigger, '↻ '))
      return [{ kind: 'title', text: state.name }, ...wrap('description', gloss, maxWidthPx), ...repeats]
    },
    label: (triggers) => triggers.flatMap((trigger) => labelLines(trigger)),
  }
}

/** "From any state" would hide that inner states take some events first, so such an arrow starts at one state. */
function mainArrows({ root, arrows }: Part): Arrow[] {
  const states = statesOf(root)
  const main: Arrow[] = []
  for (const { from, to, isFromAnyChild, triggers } of arrows) {
    const owner = states.find(({ path }) => path === from) as OutlineState
    for (const trigger of triggers.filter(({ label }) => label)) {
      const named = statesOf(owner).find(({ name }) => name === trigger.shownFrom)
      if (trigger.shownFrom && !named)
        throw new Error(`meta.from names "${trigger.shownFrom}", which is not in ${from}`)
      const start = isFromAnyChild ? (named?.path ?? owner.initial ?? from) : from
      if (start !== to) addArrow(main, start, to, trigger)
    }
  }
  return main
}

/** An inner state is asked before the one around it, so its rules come first. */
function routingPanel({ root }: Outline): Shape {
  const groups = statesOf(root).filter(({ children }) => children.length > 0)
  const labelled = (event: string): Trigger[] =>
    groups
      .toReversed()
      .flatMap(({ triggers }) => triggers.filter((trigger) => trigger.event === event && trigger.label))
  const rules = labelled('proposal').map(
    ({ label }, index): Line => ({ kind: 'plain', text: `${index + 1}. ${label}` }),
  )
  const pill = (text: string, gloss: string): Shape =>
    shapeOf('pill', [{ kind: 'title', text }, ...wrap('description', gloss, 130)])
  const steps = [
    pill('message', 'The client writes'),
    arrowShape(labelled('message').flatMap((trigger) => labelLines(trigger))),
    pill('proposal', 'What the bot would do. Nothing is sent yet'),
    arrowShape(wrap('trigger', 'the operator region takes the first rule that fits', 150)),
    shapeOf('pill', rules),
  ]
  return framed(
    'panel',
    [{ kind: 'title', text: 'How a message becomes a proposal, and what becomes of it' }],
    row(steps, 0),
  )
}

export async function overview(chart: Outline, engine: LayoutEngine): Promise<Shape> {
  const top = [routingPanel(chart)]
  const regions: Shape[] = []
  for (const part of partsOf(chart)) {
    const shape = await layOut({ root: part.root, arrows: mainArrows(part) }, briefStyle(part.root), engine)
    const shelf = part.name === LIFECYCLE ? top : regions
    shelf.push({ ...shape, kind: 'region', detail: part.name })
  }
  const caption = shapeOf('text', [
    { kind: 'title', text: 'An open dialog is in one state of each region below, all at the same time' },
  ])
  const largest = regions.reduce((best, region) => (region.width > best.width ? region : best))
  const content = [
    shelves(top, CONTENT_PX),
    caption,
    shelves([largest, ...regions.filter((region) => region !== largest)], CONTENT_PX),
    legend('what happens → what follows. Only the main transitions are shown'),
  ]
  return framed('page', [], column(content, BAND_GAP_PX))
}
