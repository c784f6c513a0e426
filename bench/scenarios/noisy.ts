// One tenant's ordinary messages, while another sends the costliest legal work without a pause.
import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICE } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { fail, printTable, type Target, target } from '../harness/report.js'
import { median, percentile } from '../harness/statistics.js'
import { Subject } from '../harness/subject.js'
import { CONNECTIONS, type Options } from './scenario.js'

const MESSAGES = '/elo-block3-planner'
const BYSTANDER_EVERY_MS = 50
const RETRY_MS = 1000

/** Each is nearly a megabyte. */
const FILLERS = {
  'a long string': JSON.stringify('x'.repeat(1_000_000)),
  'empty objects': `[${Array(330_000).fill('{}')}]`,
  'huge numbers': `[${Array(160_000).fill('1e999')}]`,
}

type Request = [path: string, body?: string]

function message(tenantId: string, dialogId: string, filler?: string): Request {
  const actions = filler ? `[{"type":"send_file","data":${filler}}]` : '[]'
  const ids = `"tenant_id":"${tenantId}","dialog_id":"${dialogId}"`
  return [MESSAGES, `{${ids},"text":"Hi","operator_mode":"semi_auto","funnel":{"actions":${actions}}}`]
}

const NOISES: Record<string, (connection: number, filler: string) => Request> = {
  'Large messages': (connection, filler) => message('noisy', `d${connection}`, filler),
  'Small messages to a fat dialog': () => message('noisy', 'fat'),
  'Reads of a fat dialog': () => ['/v1/tenants/noisy/dialogs/fat'],
}

/** Zero if the connection broke. */
async function statusOf({ server }: Subject, [path, body]: Request): Promise<number> {
  try {
    const response = await fetch(`http://127.0.0.1:${server.port}${path}`, body ? { method: 'POST', body } : {})
    await response.arrayBuffer()
    return response.status
  } catch {
    return 0
  }
}

/** By the clock, and not on each answer: a closed loop would send little during a stall, and so hide it. */
async function bystanderMs(subject: Subject, seconds: number): Promise<number[]> {
  const times: Promise<number>[] = []
  for (let n = 0; n * BYSTANDER_EVERY_MS < seconds * 1000; n++) {
    const startMs = performance.now()
    const answered = statusOf(subject, message('bystander', `d${n % 50}`)).then((status) => {
      if (status !== 200) fail(`noisy: the bystander was answered ${status}`)
      return performance.now() - startMs
    })
    times.push(answered)
    await sleep(BYSTANDER_EVERY_MS)
  }
  return Promise.all(times)
}

/** How many were answered 200. */
async function makeNoise(subject: Subject, request: Request, until: AbortSignal): Promise<number> {
  let served = 0
  while (!until.aborted) {
    if ((await statusOf(subject, request)) === 200) served++
    else await sleep(RETRY_MS)
  }
  return served
}

export async function noisy(options: Options): Promise<Target[]> {
  const { seconds = 20, warmup = 3, against: root } = options
  const rows: (string | number)[][] = []
  let worstRatio = 0
  for (const [holding, filler] of Object.entries(FILLERS)) {
    for (const [noise, requestOf] of Object.entries(NOISES)) {
      const subject = await Subject.start(root ? { ...SERVICE, root } : SERVICE, options)
      await subject.send({ dialogs: new Dialogs(1000), connections: CONNECTIONS, seconds: warmup })
      if ((await statusOf(subject, message('noisy', 'fat', filler))) !== 200) fail(`noisy: ${holding} was refused`)
      const quietMs = median(await bystanderMs(subject, warmup))
      const stop = new AbortController()
      const senders = Array.from({ length: CONNECTIONS }, (_, n) =>
        makeNoise(subject, requestOf(n, filler), stop.signal),
      )
      const times = await bystanderMs(subject, seconds)
      stop.abort()
      const served = (await Promise.all(senders)).reduce((sum, count) => sum + count)
      await subject.finish()
      worstRatio = Math.max(worstRatio, median(times) / quietMs)
      rows.push([noise, holding, quietMs, median(times), percentile(times, 0.9), Math.max(...times), served])
    }
  }
  const head = ['Noise', 'holding', 'quiet p50 ms', 'p50 ms', 'p90 ms', 'slowest ms', 'noise served']
  printTable('A bystander beside a noisy tenant', head, rows)
  return [target("A bystander's median within twice its quiet value", worstRatio, ' times', (ratio) => ratio <= 2)]
}
