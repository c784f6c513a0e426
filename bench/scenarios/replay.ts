// A long replay, while another tenant's messages keep coming.
import type { ReplayReport } from '../../src/contract/answers.js'
import { cloneDialogs, settle } from '../harness/clone.js'
import { SERVICE } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { fail, figure, type Target, target } from '../harness/report.js'
import { Subject } from '../harness/subject.js'
import { SETTINGS, uuidOf } from '../harness/tenant.js'
import { memoryMb } from '../harness/usage.js'
import { beside, printLive } from './beside.js'
import { CONNECTIONS, DIALOG_COUNT, LIVE_CONNECTIONS, type Options, SPARE_DIALOGS, scaled } from './scenario.js'

const INPUTS_PER_DIALOG = 10
const ORIGINAL_COUNT = 500

export async function replay(options: Options): Promise<Target[]> {
  const { seconds = 3, warmup = seconds } = options
  const count = scaled(DIALOG_COUNT, options)
  const subject = await Subject.start(SERVICE, options)
  const originals = new Dialogs(Math.min(ORIGINAL_COUNT, count))
  await subject.send({ dialogs: originals, connections: CONNECTIONS, messages: originals.count * INPUTS_PER_DIALOG })
  await cloneDialogs(subject.database.query, originals, count)
  await settle(subject.database.query)
  // A new process, so that the peak is not the seeding's.
  await subject.restart()

  const live = new Dialogs(count, SPARE_DIALOGS, uuidOf('live-tenant'))
  await subject.putSettings({}, live.tenantId)
  await subject.send({ dialogs: live, connections: LIVE_CONNECTIONS, seconds: warmup })
  const before = await subject.measure({ dialogs: live, connections: LIVE_CONNECTIONS, seconds })
  const beforeMb = memoryMb(subject.server.pid).peak
  const body = { settings: { ...SETTINGS, governance: { enabled: true } }, max_dialogs: count }
  const [meanwhile, report] = await beside(subject, live, () => subject.call<ReplayReport>('POST', '/replay', body))

  const inputs = count * INPUTS_PER_DIALOG
  const isWhole = report.inputs === inputs && report.skipped === 0
  if (!isWhole) fail(`replay: of ${inputs} inputs, ${report.inputs} were replayed and ${report.skipped} skipped`)
  const { peakMb, audit } = await subject.finish()
  const done = `${figure(report.inputs)} inputs replayed in ${figure(meanwhile.seconds)} s, ${figure(report.changed)} changed`
  printLive(`${done} (peak ${figure(peakMb)} MB, ${figure(beforeMb)} MB before; stored: ${audit})`, before, meanwhile)
  return [
    target(`Replay of ${figure(inputs)} inputs within 20 s`, meanwhile.seconds, ' s', (s) => isWhole && s <= 20),
    target('Memory under 200 MB during the replay', peakMb, ' MB', (mb) => mb < 200),
  ]
}
