// A chart as JSON, and as a module that Stately imports and plain XState runs.
import { readFileSync } from 'node:fs'
import type { AnyStateMachine } from 'xstate'
import { packageFile } from '../package-files.js'

/** JSON would drop an inline guard or action without a word, and the export would show another chart. */
function refuseFunctions(key: string, value: unknown): unknown {
  if (typeof value === 'function') throw new Error(`"${key}" is an inline function: name it in setup() to export it`)
  return value
}

export function toJson(machine: AnyStateMachine): string {
  return JSON.stringify(machine.config, refuseFunctions, 2)
}

/** Stately follows a raise only where it is written as XState's own. */
function withRaisesWrittenOut(json: string): string {
  return json
    .replace(/\{\s*"type": "raise",\s*"params": \{\s*"type": ("[\w.]+")\s*\}\s*\}/g, 'raise({ type: $1 })')
    .replaceAll('"raiseAgain"', 'raise(({ event }) => event)')
}

/** The chart comes first, for the reader. What its names mean follows, bundled by the build from the service's own code. */
export function toCode(machine: AnyStateMachine): string {
  // The authoring chart's events carry checked documents, which nobody types, so it is exported to be read.
  if (machine.id !== 'dialog')
    return `import { createMachine } from 'xstate'\n\nexport const machine = createMachine(${toJson(machine)})`
  const implementation = readFileSync(packageFile('dist/charts/dialog-implementation.js'), 'utf8')
  return `import * as xstate from 'xstate'
import { createMachine, raise } from 'xstate'

export const machine = createMachine(${withRaisesWrittenOut(toJson(machine))}, implementation())

function implementation() {
${implementation}
return bundled
}`
}
