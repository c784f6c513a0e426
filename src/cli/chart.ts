import { Argument, type Command, Option } from 'commander'
import { CHART_FORMATS, CHART_NAMES, type ChartFormat, type ChartName } from '../charts/names.js'

interface ChartOptions {
  format: ChartFormat
  region?: string
}

export function addChartCommand(program: Command): void {
  program
    .command('chart')
    .description('print a statechart that the service runs')
    .addArgument(new Argument('<name>', 'which chart').choices(CHART_NAMES))
    .addOption(
      new Option('--format <format>', 'js is for Stately, mmd for Mermaid').choices(CHART_FORMATS).default('json'),
    )
    .option('--region <region>', 'draw one region of the dialog chart in detail, such as operator')
    .action(async (name: ChartName, { format, region }: ChartOptions, command: Command) => {
      const { DIALOG_REGIONS, exportChart, exportRegion } = await import('../charts/export.js')
      if (region !== undefined && (name !== 'dialog' || format !== 'svg'))
        command.error("error: option '--region' works only with: chart dialog --format svg")
      if (region !== undefined && !DIALOG_REGIONS.includes(region))
        command.error(`error: there is no region '${region}'. Allowed choices are ${DIALOG_REGIONS.join(', ')}.`)
      process.stdout.write(await (region === undefined ? exportChart(name, format) : exportRegion(region)))
    })
}
