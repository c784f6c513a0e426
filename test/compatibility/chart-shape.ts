import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { EMPTY_MEMORY } from '../../machines/dialog/memory.js'
import { nodesUnder } from '../../machines/durable.js'

function shapeOf(machine, stored) {
  const nodes = nodesUnder(machine.root).slice(1)
  return {
    // A state that only decides where to go is never stored.
    states: nodes
      .filter((node) => !node.always)
      .map((node) => node.path.join('.'))
      .sort(),
    timers: [...new Set(nodes.flatMap((node) => node.after.map((transition) => transition.delay)))].sort(),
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
