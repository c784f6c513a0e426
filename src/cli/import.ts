import { type Command, Option } from 'commander'
import { addServiceOptions, type ServiceFlags } from './service-call.js'

export interface ImportFlags extends ServiceFlags {
  from: string
  tenant?: string
  vertical?: string
  apply?: boolean
  watch?: string
}

export function addImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description("read modes, stages and prompts from the pipeline's database, and print a file for serve --config")
    .addOption(new Option('--from <url>', "the pipeline's PostgreSQL").env('IMPORT_FROM').makeOptionMandatory())
    .option('--tenant <id>', 'only this tenant')
    .option('--vertical <id>', "also take this vertical's stages and prompts")
    .option('--apply', "save to the service instead, with the dialogs' modes and VIP marks")
    .option('--watch <seconds>', 'with --apply: keep doing so, with this pause between rounds')
  addServiceOptions(command).action(async (flags: ImportFlags) => (await import('./import/run.js')).runImport(flags))
}
