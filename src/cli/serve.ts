import { type Command, Option } from 'commander'

/** Each flag is also the variable of the same name. */
const FLAGS: [flag: string, help: string][] = [
  ['--host <address>', 'where to listen (default: 127.0.0.1)'],
  ['--port <number>', 'the port; 0 takes a free one (default: 3000)'],
  ['--database-url <url>', 'PostgreSQL, which any number of instances may share'],
  ['--data-dir <folder>', 'where the embedded store lives when there is no database URL (default: ./.data)'],
  ['--executor-url <url>', 'where plans are delivered, unless a connection takes them'],
  ['--executor-secret <whsec>', 'signs deliveries'],
  ['--admin-key <key>', 'turns keys on'],
  ['--secret-key <key>', "encrypts connections' secrets; the embedded store makes its own"],
  ['--public-url <url>', "the service's outside address, for providers' webhooks"],
  ['--allow-private-urls [true|false]', "lets a tenant's own key connect to loopback and private hosts"],
  ['--retention-days <days>', 'how long history and duplicate detection last (default: 90)'],
  ['--log-level <level>', 'debug, info, warn, error or silent (default: info)'],
]

export function variableOf(optionName: string): string {
  return optionName.replace(/[A-Z]/g, '_$&').toUpperCase()
}

export function addServeCommand(program: Command): void {
  const command = program.command('serve').description('run the service')
  for (const [flag, help] of FLAGS) {
    const option = new Option(flag, help)
    command.addOption(option.env(variableOf(option.attributeName())))
  }
  command
    .option(
      '--config <file>',
      'apply a YAML or JSON file: {tenants: {<id>: <settings>}, connections: {<id>: {<name>: <connection>}}}',
    )
    .action(async (flags: Record<string, string | undefined>) => (await import('./run-service.js')).serve(flags))
}
