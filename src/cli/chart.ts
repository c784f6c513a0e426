import { Argument, type Command, Option } from 'commander'
import { CHART_FORMATS, CHART_NAMES, type ChartFormat, type ChartName } from '../charts/names.js'

export function addChartCommand(program: Command): void {
  program
    .command('chart')
    .description('print a statechart that the service runs')
    .addArgument(new Argument('<name>', 'which chart').choices(CHART_NAMES))
    .addOption(
      new Option('--format <format>', 'js is for Stately, mmd for Mermaid').choices(CHART_FORMATS).default('json'),
    )
    .action(async (name: ChartName, { format }: { format: ChartFormat }) => {
      const { exportChart } = await import('../charts/export.js')
      process.stdout.write(await exportChart(name, format))
    })
}
