import type { Command } from 'commander'
import { addServiceOptions, type ServiceFlags } from './service-call.js'

export interface ReplayFlags extends ServiceFlags {
  tenant: string
  settings: string
  baseline?: string
  since?: string
  maxDialogs?: string
  json?: boolean
}

export function addReplayCommand(program: Command): void {
  addServiceOptions(program.command('replay'))
    .description('try settings on past dialogs, writing and sending nothing')
    .requiredOption('--tenant <id>', 'whose dialogs to replay')
    .requiredOption('--settings <file>', 'the whole settings, or a file for serve --config, in YAML or JSON')
    .option(
      '--baseline <saved|file>',
      'compare with the saved settings or another file (default: what really happened)',
    )
    .option('--since <time>', 'dialogs active since this ISO 8601 date or time (default: 7 days ago)')
    .option('--max-dialogs <count>', 'stop after this many dialogs')
    .option('--json', 'print the report as JSON')
    .action(async (flags: ReplayFlags) => (await import('./replay/run.js')).runReplay(flags))
}
