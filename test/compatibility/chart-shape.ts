import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { EMPTY_MEMORY } from '../../machines/dialog/context.js'

function nodesOf(node) {
  return [node, ...Object.values(node.states).flatMap(nodesOf)]
}

function shapeOf(machine, stored) {
  const nodes = nodesOf(machine.root).slice(1)
  return {
    states: nodes.map((node) => node.path.join('.')).sort(),
    timers: [...new Set(nodes.flatMap((node) => node.after.map((transition) => transition.eventType)))].sort(),
    stored: Object.keys(stored).sort(),
  }
}

/** All of the charts that stored state depends on. */
export function chartShapes() {
  return {
    // Stored state leaves empty fields out, so what empty means is part of the format.
    dialog: { ...shapeOf(dialogMachine, EMPTY_MEMORY), empty: EMPTY_MEMORY },
    authoring: shapeOf(authoringMachine, authoringMachine.config.context),
  }
}
