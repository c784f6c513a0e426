// Memory under long, unbroken load.
import { SERVICE_WITH_EXECUTOR } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { figure, printTable, type Target, target } from '../harness/report.js'
import { median } from '../harness/statistics.js'
import { Subject } from '../harness/subject.js'
import { memoryMb } from '../harness/usage.js'
import { CONNECTIONS, DIALOG_COUNT, type Options, scaled } from './scenario.js'

const SAMPLE_EVERY_MS = 250
/** Flatness compares the last part with the second, so a short run is still cut in three. */
const MIN_PARTS = 3

async function watch(subject: Subject, options: Options): Promise<Target[]> {
  const { name } = subject
  const parts = Math.max(MIN_PARTS, Math.round(options.minutes))
  const seconds = (options.minutes * 60) / parts
  const dialogs = new Dialogs(scaled(DIALOG_COUNT, options))
  const rssMb: number[] = []
  const rows: number[][] = []
  for (let part = 1; part <= parts; part++) {
    const samples = [memoryMb(subject.server.pid).now]
    const sampler = setInterval(() => samples.push(memoryMb(subject.server.pid).now), SAMPLE_EVERY_MS)
    const { perSecond, p99Ms, outboxDepth } = await subject.measure({ dialogs, connections: CONNECTIONS, seconds })
    clearInterval(sampler)
    rssMb.push(median(samples))
    rows.push([(part * seconds) / 60, median(samples), Math.max(...samples), perSecond, p99Ms, outboxDepth])
    console.error(`  part ${part} of ${parts}: ${figure(median(samples))} MB`)
  }
  const { peakMb, bytesPerMessage, audit } = await subject.finish()
  const head = ['minute', 'median MB', 'highest MB', 'requests/s', 'p99 ms', 'outbox depth']
  printTable(`Resident memory of ${name} (stored: ${audit}, at ${figure(bytesPerMessage)} bytes each)`, head, rows)
  const percent = (100 * (rssMb.at(-1) as number)) / (rssMb[1] as number)
  return [
    target(`Memory under 200 MB for ${options.minutes} minutes (${name})`, peakMb, ' MB', (mb) => mb < 200),
    target(`Memory flat: the last part at most 110% of the second (${name})`, percent, '%', (share) => share <= 110),
  ]
}

export async function memory(options: Options): Promise<Target[]> {
  const targets: Target[] = []
  for (const contender of options.only ?? [SERVICE_WITH_EXECUTOR]) {
    targets.push(...(await watch(await Subject.start(contender, options), options)))
  }
  return targets
}
