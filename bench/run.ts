// The benchmark's command. docs/performance.md describes the method.
import { availableParallelism, cpus, release, totalmem, type } from 'node:os'
import { Argument, Command, InvalidArgumentError } from 'commander'
import { peerVersions } from './harness/build-server.js'
import { cleanUpAtExit } from './harness/cleanup.js'
import { CLUSTER_SETTINGS, type Cluster, openCluster } from './harness/cluster.js'
import { CONTENDERS } from './harness/contenders.js'
import { failures, figure, printTargets, type Target } from './harness/report.js'
import { backlog } from './scenarios/backlog.js'
import { baseline } from './scenarios/baseline.js'
import { channel } from './scenarios/channel.js'
import { compare } from './scenarios/compare.js'
import { governance } from './scenarios/governance.js'
import { growth } from './scenarios/growth.js'
import { LARGE_CASES } from './scenarios/growth-cases.js'
import { inbox } from './scenarios/inbox.js'
import { memory } from './scenarios/memory.js'
import { noisy } from './scenarios/noisy.js'
import { replay } from './scenarios/replay.js'
import type { Options, Scenario } from './scenarios/scenario.js'
import { timers } from './scenarios/timers.js'

const SCENARIOS: Record<string, Scenario> = {
  compare,
  baseline,
  backlog,
  governance,
  timers,
  replay,
  noisy,
  growth,
  inbox,
  channel,
  memory,
}
const CONTENDER_NAMES = CONTENDERS.map(({ name }) => name)

function upTo(max: number, kind: 'number' | 'whole number' = 'number'): (text: string) => number {
  return (text) => {
    const value = Number(text)
    if (value > 0 && value <= max && (kind === 'number' || Number.isInteger(value))) return value
    throw new InvalidArgumentError(`It must be a ${kind} above 0 and at most ${max}.`)
  }
}

function someOf(allowed: string[], text: string): string[] {
  const names = text.split(',').map((name) => name.trim())
  if (names.every((name) => allowed.includes(name))) return [...new Set(names)]
  throw new InvalidArgumentError(`Choose from ${allowed.join(', ')}.`)
}

function printMachine(cluster: Cluster): void {
  const settings = Object.entries(CLUSTER_SETTINGS).map(([name, value]) => `${name}=${value}`)
  console.log(`npm run bench -- ${process.argv.slice(2).join(' ')}`)
  console.log(
    `${availableParallelism()} cores of ${cpus()[0]?.model}, ${figure(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}`,
  )
  console.log(`Node ${process.versions.node}, ${peerVersions()}`)
  console.log(`PostgreSQL ${cluster.version} with ${settings.join(', ')}`)
}

const command = new Command('npm run bench --')
  .addArgument(new Argument('[scenarios...]', 'what to run (default: compare)').choices(Object.keys(SCENARIOS)))
  .option('--all', 'run every scenario')
  .option('--only <contenders>', `for compare and memory: ${CONTENDER_NAMES.join(',')}`, (text) =>
    someOf(CONTENDER_NAMES, text).flatMap((wanted) => CONTENDERS.filter(({ name }) => name === wanted)),
  )
  .option('--cases <cases>', `for growth: ${LARGE_CASES.join(',')}`, (text) => someOf(LARGE_CASES, text))
  .option('--against <folder>', 'for baseline, backlog and noisy: another built checkout of the service')
  .option('--seconds <seconds>', 'the length of a round', upTo(600))
  .option('--rounds <count>', 'the number of rounds', upTo(100, 'whole number'))
  .option('--warmup <seconds>', 'the load before the first round', upTo(600))
  .option('--minutes <minutes>', 'the length of memory', upTo(60), 10)
  .option('--scale <factor>', 'multiplies the numbers of dialogs, entries, timers and inputs', upTo(10), 1)
  .option('--profile', "print where the service's CPU time goes", false)
  .option('--explain', "for growth: print the hot statements' plans on the large data", false)
  .parse(process.argv.slice(2), { from: 'user' })

const { all, ...flags } = command.opts<Omit<Options, 'cluster'> & { all?: boolean }>()
const chosen = all ? Object.keys(SCENARIOS) : command.args.length > 0 ? command.args : ['compare']

cleanUpAtExit()
const targets: Target[] = []
for (const [index, name] of chosen.entries()) {
  // A cluster each, so that no scenario inherits another's vacuums and checkpoints.
  const cluster = await openCluster()
  if (index === 0) printMachine(cluster)
  console.error(`\nRunning ${name}`)
  targets.push(...(await (SCENARIOS[name] as Scenario)({ ...flags, cluster })))
  cluster.destroy()
}
printTargets(targets)
if (flags.scale !== 1 || flags.profile) console.log('\nThe targets are set for --scale 1 with no --profile.')
for (const failure of failures) console.log(`\nFAILED: ${failure}`)
process.exit(failures.length > 0 ? 1 : 0)
