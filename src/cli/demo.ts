import { type Command, Option } from 'commander'

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('run the service with a sample shop, a stand-in messenger and a scripted model, on throwaway data')
    .option('--host <address>', 'a loopback address to listen on', '127.0.0.1')
    .addOption(new Option('--port <number>', 'the port; 0 takes a free one').env('PORT').default('3000'))
    .action(async (flags: { host: string; port: string }) => (await import('./run-demo.js')).demo(flags))
}
