import type { AnyStateMachine } from 'xstate'
import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { toCode, toJson } from './code.js'
import { detail, whole } from './detail.js'
import { withLayoutEngine } from './layout-engine.js'
import { toMermaid } from './mermaid.js'
import type { ChartFormat, ChartName } from './names.js'
import { outline } from './outline.js'
import { overview } from './overview.js'
import { partsOf } from './parts.js'
import { toSvg } from './svg.js'
import { defaultTimers } from './timers.js'

const MACHINES: Record<ChartName, AnyStateMachine> = { dialog: dialogMachine, authoring: authoringMachine }

/** The parts of the dialog chart that have a picture of their own. */
export const DIALOG_REGIONS: readonly string[] = partsOf(outline(dialogMachine)).map(({ name }) => name)

export async function toPicture(machine: AnyStateMachine): Promise<string> {
  const page = await withLayoutEngine((engine) =>
    machine.id === 'dialog'
      ? overview(outline(machine, defaultTimers(machine)), engine)
      : whole(outline(machine), engine),
  )
  return toSvg(page, `The ${machine.id} statechart`)
}

const WRITERS: Record<ChartFormat, (machine: AnyStateMachine) => string | Promise<string>> = {
  json: toJson,
  js: toCode,
  mmd: (machine) => toMermaid(outline(machine)),
  svg: toPicture,
}

/** The machine that the service runs, as the text of a file. */
export async function exportChart(name: ChartName, format: ChartFormat): Promise<string> {
  return `${await WRITERS[format](MACHINES[name])}\n`
}

/** One region of the dialog chart in detail, as SVG. */
export async function exportRegion(region: string): Promise<string> {
  const part = partsOf(outline(dialogMachine, defaultTimers(dialogMachine))).find(({ name }) => name === region)
  if (!part) throw new Error(`The dialog chart has no region "${region}"`)
  const page = await withLayoutEngine((engine) => detail(part, engine))
  return `${toSvg(page, `The dialog statechart: ${region}`)}\n`
}
