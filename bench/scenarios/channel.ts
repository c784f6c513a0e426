// From a Telegram update to its sendMessage, with stand-ins that answer at once.
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../harness/build-server.js'
import { temporaryFolder } from '../harness/cleanup.js'
import { fail, printTable, type Target, target } from '../harness/report.js'
import { startServer } from '../harness/server-process.js'
import { type Shop, startShop } from '../harness/shop.js'
import { median, percentile } from '../harness/statistics.js'
import { mainOf } from '../harness/subject.js'
import { type Options, scaled } from './scenario.js'

const WARM_UP = 300
const SAMPLES = 101
const WAITING_DIALOGS = 200
const MODEL_WAIT_MS = 10_000
const CLIENTS = 20
/** People do not write the moment that their last reply is sent. */
const PAUSE_MS = 25

async function sample(shop: Shop, count: number, untilMs = Infinity): Promise<number[]> {
  const times: number[] = []
  while (times.length < count && performance.now() < untilMs) {
    times.push(await shop.ask(1 + (times.length % CLIENTS), 'Do you fix phones?'))
    await sleep(PAUSE_MS)
  }
  return times
}

async function measure(storeFlags: string[], options: Options): Promise<{ alone: number[]; beside: number[] }> {
  const folder = temporaryFolder()
  const flags = ['--port', '0', '--secret-key', randomBytes(32).toString('hex'), ...storeFlags]
  const server = await startServer([mainOf(ROOT), 'serve', ...flags], folder.path)
  const shop = await startShop(server.port)
  await sample(shop, scaled(WARM_UP, options))
  const alone = await sample(shop, SAMPLES)

  const count = scaled(WAITING_DIALOGS, options)
  const startMs = performance.now()
  const slow = Array.from({ length: count }, (_, n) => shop.ask(1000 + n, 'Take your time', MODEL_WAIT_MS))
  while (shop.waiting() < count && performance.now() < startMs + MODEL_WAIT_MS) await sleep(10)
  const beside = await sample(shop, SAMPLES, startMs + MODEL_WAIT_MS)
  if (beside.length === 0) fail(`channel: ${count} dialogs never waited for the model at once`)
  await Promise.all(slow)
  if (shop.unasked() > 0) fail(`channel: ${shop.unasked()} replies were sent twice`)
  await server.stop('SIGTERM')
  shop.close()
  folder.remove()
  return { alone, beside }
}

export async function channel(options: Options): Promise<Target[]> {
  const { url } = await options.cluster.createDatabase()
  const postgres = await measure(['--database-url', url], options)
  const embedded = await measure(['--data-dir', 'data'], options)
  const stores = Object.entries({ postgres, embedded })
  const figures = (times: number[]): number[] => [median(times), percentile(times, 0.95)]
  printTable(
    'From an update to its sendMessage, in ms',
    ['Store', 'median', 'p95', 'median beside the waiting dialogs', 'p95 beside them'],
    stores.map(([name, { alone, beside }]) => [name, ...figures(alone), ...figures(beside)]),
  )
  return stores.flatMap(([name, { alone, beside }]) => [
    target(`${name}: a reply in under 50 ms`, median(alone), ' ms', (ms) => ms < 50),
    target(`${name}: and so while others wait 10 s for the model`, median(beside), ' ms', (ms) => ms < 50),
  ])
}
