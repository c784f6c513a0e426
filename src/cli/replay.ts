import { type Command, Option } from 'commander'

export interface ReplayFlags {
  url: string
  tenant: string
  settings: string
  key?: string
  since?: string
  maxDialogs?: string
  json?: boolean
}

export function addReplayCommand(program: Command): void {
  program
    .command('replay')
    .description('try settings on past dialogs, writing and sending nothing')
    .option('--url <url>', 'where the service is', 'http://127.0.0.1:3000')
    .requiredOption('--tenant <id>', 'whose dialogs to replay')
    .requiredOption('--settings <file>', 'the whole settings, or a file for serve --config, in YAML or JSON')
    .addOption(new Option('--key <key>', 'a key with the admin role').env('ADMIN_KEY'))
    .option('--since <time>', 'dialogs active since this ISO 8601 date or time (default: 7 days ago)')
    .option('--max-dialogs <count>', 'stop after this many dialogs')
    .option('--json', 'print the report as JSON')
    .action(async (flags: ReplayFlags) => (await import('./replay/run.js')).runReplay(flags))
}
