import type { Command } from 'commander'
import type { CheckResult } from '../action-plans/check.js'
import type { ActionPlanText } from '../action-plans/read-document.js'
import { stringifyJson } from '../contract/json.js'
import { type FieldError, Problem } from '../contract/problem.js'
import { counted, printable } from './terminal-text.js'
import { UsageError } from './usage-error.js'

const FILE_HELP = 'a JSON or YAML file, or a stream of YAML documents'

/** Sets the exit code. `findings` gives a line for each, as `file:line:column: severity: path: message`. */
async function checkFile(file: string): Promise<{ result: CheckResult; findings(): string[] }> {
  // Loaded here so that the other commands do not pay for them.
  const { readActionPlanText } = await import('../action-plans/read-document.js')
  const { checkActionPlan } = await import('../action-plans/check.js')
  const { readTextFile } = await import('./text-file.js')
  let source: ActionPlanText
  try {
    source = readActionPlanText(readTextFile(file))
  } catch (error) {
    if (!(error instanceof Problem)) throw error
    const { line, column } = error.extensions
    const place = line === undefined ? file : `${file}:${line}:${column}`
    throw new UsageError(printable(`${place}: ${error.message.replace(/^line \d+, column \d+: /, '')}`))
  }
  const result = checkActionPlan(source.document)
  if (!result.valid) process.exitCode = 1

  function describe(severity: string, { path, message }: FieldError): string {
    const position = source.locate(path)
    const place = position ? `${file}:${position.line}:${position.column}` : file
    return printable(`${place}: ${severity}: ${path ? `${path}: ` : ''}${message}`)
  }
  return {
    result,
    findings: () => [
      ...result.errors.map((finding) => describe('error', finding)),
      ...result.warnings.map((finding) => describe('warning', finding)),
    ],
  }
}

async function check(file: string, options: { json?: boolean }): Promise<void> {
  const { result, findings } = await checkFile(file)
  if (options.json) return console.log(stringifyJson(result, 2))
  const totals = `${counted(result.errors.length, 'error')}, ${counted(result.warnings.length, 'warning')}`
  console.log([...findings(), `${file}: ${result.valid ? 'valid' : 'not valid'} (${totals})`].join('\n'))
}

async function diagram(file: string): Promise<void> {
  const { result, findings } = await checkFile(file)
  for (const line of findings()) console.error(line)
  if (result.valid) console.log(result.mermaid)
}

async function upgrade(file: string, options: { yaml?: boolean }): Promise<void> {
  const { writeActionPlanText } = await import('../action-plans/write-document.js')
  const { result, findings } = await checkFile(file)
  for (const line of findings()) console.error(line)
  if (result.valid) process.stdout.write(writeActionPlanText(result.action_plan, options.yaml ? 'yaml' : 'json'))
}

export function addActionPlanCommand(program: Command): void {
  const command = program.command('action-plan').description('check, draw or upgrade an action plan, with no server')
  command
    .command('check')
    .description('list errors and warnings; exits 0 if valid, 1 if not, 2 if the file is unreadable')
    .argument('<file>', FILE_HELP)
    .option('--json', 'print {valid, errors, warnings, action_plan, mermaid}')
    .action(check)
  command
    .command('diagram')
    .description('print the Mermaid sequence diagram')
    .argument('<file>', FILE_HELP)
    .action(diagram)
  command
    .command('upgrade')
    .description('print the document as version 2 JSON, with its defaults filled in')
    .argument('<file>', FILE_HELP)
    .option('--yaml', 'print YAML instead')
    .action(upgrade)
}
