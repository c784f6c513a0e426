import type { AnyStateMachine } from 'xstate'
import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { toMermaid } from './mermaid.js'
import type { ChartFormat, ChartName } from './names.js'
import { outline } from './outline.js'
import { toSvg } from './svg.js'

const MACHINES: Record<ChartName, AnyStateMachine> = { dialog: dialogMachine, authoring: authoringMachine }

/** JSON would drop an inline guard or action without a word, and the export would show another chart. */
function refuseFunctions(key: string, value: unknown): unknown {
  if (typeof value === 'function') throw new Error(`"${key}" is an inline function: name it in setup() to export it`)
  return value
}

export function toJson(machine: AnyStateMachine): string {
  return JSON.stringify(machine.config, refuseFunctions, 2)
}

function toCode(machine: AnyStateMachine): string {
  return `import { createMachine } from 'xstate'\n\nexport const machine = createMachine(${toJson(machine)})`
}

const WRITERS: Record<ChartFormat, (machine: AnyStateMachine) => string | Promise<string>> = {
  json: toJson,
  js: toCode,
  mmd: (machine) => toMermaid(outline(machine)),
  svg: (machine) => toSvg(outline(machine)),
}

/** The machine that the service runs, as the text of a file. */
export async function exportChart(name: ChartName, format: ChartFormat): Promise<string> {
  return `${await WRITERS[format](MACHINES[name])}\n`
}
