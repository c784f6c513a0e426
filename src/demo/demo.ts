// The service and a sample shop in one process, on throwaway data. The visitor's chat runs on the shop's connections,
// and the seeded dialogs, which came from a pipeline, on the example executor.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { packageFile } from '../package-files.js'
import { runUntilSignal, startService } from '../service/lifecycle.js'
import type { ServiceOptions } from '../service/options.js'
import { Shop } from './chat.js'
import { BURST_DIALOG_ID, FIRST_DIALOG_ID, PRICE_DIALOG_ID, seedInbox, type Undelivered } from './inbox.js'
import { serveMedia } from './media.js'
import { VISITOR_NAME } from './messenger.js'
import { seedPastWeek } from './past-week.js'
import { SETTINGS, TENANT_PATH } from './shop.js'
import { connect, startStandIns } from './stand-ins.js'

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const
/** Long enough for a visitor to find the failing plan, and retry it first. */
const OUTAGE_SECONDS = 15 * 60

async function loadExampleExecutor(plannerUrl: string, secret: string): Promise<RequestListener> {
  const urlOf = (name: string): string => pathToFileURL(packageFile('examples', 'executor', name)).href
  const { createExecutor } = await import(urlOf('executor.js'))
  const { terminalChannel } = await import(urlOf('terminal-channel.js'))
  return createExecutor({ plannerUrl, secret, channel: terminalChannel })
}

function answerWith(status: number, headers?: Record<string, number>): RequestListener {
  return (request, response) => {
    request.resume()
    response.writeHead(status, headers).end()
  }
}

async function seed(shop: Shop, nowMs: number): Promise<Undelivered> {
  const actionPlan = readFileSync(packageFile('examples', 'action-plans', 'repair-desk.yaml'), 'utf8')
  await shop.call('PUT', `${TENANT_PATH}/settings`, SETTINGS)
  await shop.call('PUT', `${TENANT_PATH}/action-plans/repair-desk`, actionPlan)
  await seedPastWeek(shop, nowMs)
  return seedInbox(shop, nowMs)
}

function instructions(url: string, chatUrl: string): string {
  return `
The console is at ${url}
Write to the shop as a client at ${chatUrl}, or:
  curl ${chatUrl}/messages -d 'Do you fix tablets?'

  1. The bot answers, after ${SETTINGS.burst.window_seconds} seconds in case you write more. Each reply is printed here.
  2. Ask "How much is a screen?". A price waits: approve it in the console, under ${VISITOR_NAME}.
  3. Ask for a person, and answer as one there.

The model is a script, not an AI, and the chat stands in for Telegram. The service reaches
both through its real connections, which the console lists under Connections.

The inbox also has dialogs from a pipeline, which the example executor answers:
  ${FIRST_DIALOG_ID} has a draft to approve or edit.
  In ${PRICE_DIALOG_ID} the bot chats alone, but its price waits for you.
  In ${BURST_DIALOG_ID} three quick messages got one draft.
  Two replies failed on purpose, hence the red line. Retry them under Deliveries.

Ctrl+C stops the demo and removes its data.
`
}

/** Also covers a stop before the service is up, and a terminal that is closed. */
function throwawayFolder(): string {
  const path = mkdtempSync(join(tmpdir(), 'dialog-planner-demo-'))
  process.on('exit', () => rmSync(path, { recursive: true, force: true }))
  process.on('SIGHUP', exit)
  return path
}

function exit(): void {
  process.exit()
}

async function runShop(options: ServiceOptions, standInsUrl: string): Promise<void> {
  const executorSecret = `whsec_${randomBytes(32).toString('base64')}`
  for (const signal of STOP_SIGNALS) process.on(signal, exit)
  const dataDir = throwawayFolder()
  console.log('Setting up a sample repair shop with a week of history…')

  // While the past is written, a plan needs no work: it went out long ago.
  let takePlan = answerWith(204)
  const refusals = new Map<unknown, RequestListener>()
  const executor = createServer((request, response) => {
    const listener = request.method === 'POST' ? (refusals.get(request.headers['webhook-id']) ?? takePlan) : serveMedia
    listener(request, response)
  })
  await once(executor.listen(0, '127.0.0.1').unref(), 'listening')
  const executorUrl = `http://127.0.0.1:${(executor.address() as AddressInfo).port}`

  let past: { nowMs: number } | null = { nowMs: Date.now() }
  const clock = past
  const running = await startService(
    { ...options, dataDir, executorUrl, executorSecret },
    async (service) => {
      const shop = new Shop(service, clock, executorUrl)
      const { deadPlanId, failingPlanId } = await seed(shop, Date.now())
      refusals.set(deadPlanId, answerWith(422)).set(failingPlanId, answerWith(503, { 'retry-after': OUTAGE_SECONDS }))
      await service.runtime.dispatcher.drain()
      refusals.clear()
      past = null
      await connect(shop, standInsUrl)
    },
    () => past?.nowMs ?? Date.now(),
  )
  takePlan = await loadExampleExecutor(running.server.url, executorSecret)

  const stopped = runUntilSignal(running)
  for (const signal of STOP_SIGNALS) process.off(signal, exit)
  console.log(instructions(running.server.url, standInsUrl))
  await stopped
  executor.close().closeAllConnections()
}

export async function runDemo(options: ServiceOptions): Promise<void> {
  const standIns = await startStandIns()
  await runShop(options, standIns.url).finally(standIns.close)
}
