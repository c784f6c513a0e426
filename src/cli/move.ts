import { type Command, Option } from 'commander'

export interface MoveFlags {
  to: string
  dataDir?: string
  secretKey?: string
}

export function addMoveCommand(program: Command): void {
  program
    .command('move')
    .description('copy a stopped embedded store, secrets included, to an empty PostgreSQL database, and verify it')
    .addOption(new Option('--to <url>', 'the new DATABASE_URL').env('MOVE_TO').makeOptionMandatory())
    .addOption(new Option('--data-dir <folder>', 'the embedded store (default: ./.data)').env('DATA_DIR'))
    .addOption(new Option('--secret-key <key>', 'the key that the service ran with, if any').env('SECRET_KEY'))
    .action(async (flags: MoveFlags) => (await import('./move/run.js')).runMove(flags))
}
