// What an operator reads, among 1,000,000 dialogs of one tenant.
import { addSearchTerms, cloneDialogs, settle } from '../harness/clone.js'
import { SERVICE } from '../harness/contenders.js'
import { readLatencyMs } from '../harness/load.js'
import { Dialogs, dialogIdOf } from '../harness/messages.js'
import { fail, printTable, type Target, target } from '../harness/report.js'
import { Subject } from '../harness/subject.js'
import { TENANT_ID } from '../harness/tenant.js'
import { CONNECTIONS, type Options, SPARE_DIALOGS, scaled } from './scenario.js'

const ORIGINAL_COUNT = 1000
const DIALOG_COUNT = 1_000_000
const LONG_DIALOG_ENTRIES = 10_000
/** As many as search reads, and spread over the dialogs as a day's traffic is. */
const RECENT_MESSAGES = 10_000
const READS = 41
const PAGE = 'limit=50'

/** Each read, and the milliseconds that it may take. */
function readsOf(client: number): [name: string, path: string, limitMs: number | null][] {
  const search = (q: string): string => `/dialogs?${PAGE}&q=${encodeURIComponent(q)}`
  return [
    ['The inbox: needs=any', `/dialogs?${PAGE}&needs=any`, 20],
    ['The inbox: needs=approval', `/dialogs?${PAGE}&needs=approval`, 20],
    ['The inbox: its counts', '/inbox', 20],
    ['The inbox: order=recent', `/dialogs?${PAGE}&order=recent`, 20],
    ["A transcript's page", `/dialogs/${dialogIdOf(SPARE_DIALOGS)}/transcript?${PAGE}&order=newest`, 20],
    ['Search by id', search(dialogIdOf(client).slice(0, 8).toUpperCase()), 200],
    ['Search by phone', search(`+1 202 ${String(client).padStart(7, '0')}`), 200],
    ['Search by full name', search(`First${client % 50}x Last${client % 5003}x`), 200],
    ['Search by a name that one in 50 has', search(`First${client % 50}x`), 200],
    ['Search by words of a message', search('cracked screen'), null],
  ]
}

export async function inbox(options: Options): Promise<Target[]> {
  const subject = await Subject.start(SERVICE, options)
  const { query } = subject.database
  await subject.putSettings({ approval: { timeout_seconds: 86_400 } })
  const dialogs = new Dialogs(scaled(DIALOG_COUNT, options))
  const originals = new Dialogs(Math.min(ORIGINAL_COUNT, dialogs.count))
  await subject.send({ dialogs: originals, connections: CONNECTIONS, messages: originals.count })
  await cloneDialogs(query, originals, dialogs.count)
  await addSearchTerms(query, dialogs)
  await subject.send({
    dialogs: new Dialogs(1, SPARE_DIALOGS),
    connections: CONNECTIONS,
    messages: scaled(LONG_DIALOG_ENTRIES, options),
  })
  await subject.send({ dialogs, connections: CONNECTIONS, messages: RECENT_MESSAGES })
  await settle(query)

  const rows: (string | number)[][] = []
  const targets: Target[] = []
  for (const [name, path, limitMs] of readsOf(dialogs.count - 7)) {
    const url = `/v1/tenants/${TENANT_ID}${path}`
    const answer = (await (await fetch(`http://127.0.0.1:${subject.server.port}${url}`)).json()) as {
      items?: unknown[]
      needs?: { any: number }
    }
    const found = answer.items?.length ?? answer.needs?.any ?? 0
    if (found === 0) fail(`${name} found nothing`)
    const ms = await readLatencyMs(subject.server.port, url, READS)
    rows.push([name, ms, found])
    if (limitMs !== null)
      targets.push(target(`${name}: under ${limitMs} ms`, ms, ' ms', (measured) => measured < limitMs))
  }
  await subject.finish()
  printTable(
    `Reads among ${dialogs.count.toLocaleString('en')} dialogs, medians of ${READS}`,
    ['Read', 'ms', 'found'],
    rows,
  )
  return targets
}
