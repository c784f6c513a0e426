// A chart is too much for one picture, so it is cut into its regions, and the states around them.
import { type Arrow, addArrow, isInside, type Outline, type OutlineState } from './outline.js'

export const LIFECYCLE = 'lifecycle'

export interface Part extends Outline {
  name: string
}

function lifecycleOf({ root, arrows }: Outline): Part {
  const topOf = (path: string): string => path.split('.')[0] ?? ''
  const between: Arrow[] = []
  for (const { from, to, triggers } of arrows.filter(({ from, to }) => topOf(from) !== topOf(to)))
    for (const trigger of triggers) addArrow(between, topOf(from), topOf(to), trigger)
  const children = root.children.map(
    (state): OutlineState => ({ ...state, type: 'atomic', initial: null, children: [] }),
  )
  return { name: LIFECYCLE, root: { ...root, name: LIFECYCLE, children }, arrows: between }
}

export function partsOf(chart: Outline): Part[] {
  const regions = chart.root.children.flatMap(({ type, children }) => (type === 'parallel' ? children : []))
  const parts = regions.map((root) => {
    const arrows = chart.arrows.filter(
      ({ from, to }) => (from === root.path || isInside(from, root.path)) && isInside(to, root.path),
    )
    return { name: root.name, root, arrows }
  })
  return [lifecycleOf(chart), ...parts]
}
