import { arrowShape, initialDot, row, type Shape, shapeOf } from './shapes.js'

function entry(sample: Shape, text: string): Shape {
  return row([sample, shapeOf('text', [{ kind: 'description', text }])], 6)
}

function swatch(kind: Shape['kind']): Shape {
  return { ...shapeOf(kind, []), width: 30, height: 18 }
}

/** Its samples are drawn as the picture's own shapes are, so they match in any theme. */
export function legend(arrowMeaning: string): Shape {
  const entries = [
    shapeOf('text', [{ kind: 'title', text: 'Legend' }]),
    entry(swatch('state'), 'state'),
    entry(swatch('choice'), 'choice, left at once'),
    entry(initialDot(), 'start'),
    entry(arrowShape([]), arrowMeaning),
    entry(arrowShape([], true), 'timer, with its default time and outcome'),
    entry(shapeOf('text', [{ kind: 'timer', text: '↻' }]), 'repeats in the same state'),
  ]
  return row(entries, 22)
}
