// Packs panels into rows of one width, so that a new region finds its place by itself.
import { column, PADDING_PX, row, type Shape } from './shapes.js'

/** Panels one above another. */
type Stack = Shape[]
type Shelf = Stack[]

function packed(shelf: Shelf): Shape {
  return row(
    shelf.map((stack) => column(stack, PADDING_PX)),
    PADDING_PX,
  )
}

/** A panel goes on the first shelf with room: at its end, or else under another. */
function fill(panels: Shape[], widthPx: number, stackPx: number): Shelf[] {
  const filled: Shelf[] = []
  for (const panel of panels) {
    const place = filled
      .flatMap((shelf, index) => {
        const under = shelf.flatMap((stack, at) =>
          column([...stack, panel], PADDING_PX).height <= stackPx ? [shelf.with(at, [...stack, panel])] : [],
        )
        return [[...shelf, [panel]], ...under].map((grown) => ({ index, grown }))
      })
      .find(({ grown }) => packed(grown).width <= widthPx)
    filled[place?.index ?? filled.length] = place?.grown ?? [[panel]]
  }
  return filled
}

/** Shares the spare room among the panels, so that no gaps are left. */
function stretched(shelf: Shelf, widthPx: number): Shape {
  const whole = packed(shelf)
  const widerPx = Math.max(0, widthPx - whole.width) / shelf.length
  const stacks = shelf.map((stack) => {
    const { width, height } = column(stack, PADDING_PX)
    const tallerPx = (whole.height - height) / stack.length
    return stack.map((panel) => ({ ...panel, width: width + widerPx, height: panel.height + tallerPx }))
  })
  return packed(stacks)
}

/** Tries the height of each pair of panels as the limit of a stack, and keeps the lowest result. */
export function shelves(panels: Shape[], widthPx: number): Shape {
  const limitsPx = [0, ...panels.flatMap((a) => panels.map((b) => column([a, b], PADDING_PX).height))]
  return limitsPx
    .map((stackPx) =>
      column(
        fill(panels, widthPx, stackPx).map((shelf) => stretched(shelf, widthPx)),
        PADDING_PX,
      ),
    )
    .reduce((best, tried) => (tried.height < best.height ? tried : best))
}
