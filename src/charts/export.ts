import type { AnyStateMachine } from 'xstate'
import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { toCode, toJson } from './code.js'
import { toMermaid } from './mermaid.js'
import type { ChartFormat, ChartName } from './names.js'
import { outline } from './outline.js'
import { toSvg } from './svg.js'

const MACHINES: Record<ChartName, AnyStateMachine> = { dialog: dialogMachine, authoring: authoringMachine }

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
