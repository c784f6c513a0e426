import { Turns } from '../engine/turns.js'
import type { Db } from '../store/store.js'
import { listEscalations } from '../store/tenants/escalation-log.js'
import { Slots } from './slots.js'

const PAGE = 500
/** Each holds a page for as long as its reader likes. */
const exportsUnderWay = new Slots(32, 'exports')
const pageReads = new Turns(1)

/** The first read comes before the answer starts, so that a database that is away is still a 503. */
export async function exportLog(db: Db, tenantId: string, hungUp: AbortSignal): Promise<ReadableStream<Uint8Array>> {
  const release = exportsUnderWay.take(tenantId)
  if (hungUp.aborted) release()
  else hungUp.addEventListener('abort', release)
  const read = (afterPosition?: number): ReturnType<typeof listEscalations> =>
    pageReads
      .run(tenantId, () => listEscalations(db, tenantId, { limit: PAGE, afterPosition }))
      .catch((error) => {
        release()
        throw error
      })
  let rows = await read()
  let opening = '['
  return new ReadableStream(
    {
      async pull(controller) {
        if (rows.length === 0) {
          release()
          controller.enqueue(Buffer.from(opening === '[' ? '[]\n' : '\n]\n'))
          return controller.close()
        }
        controller.enqueue(Buffer.from(`${opening}\n${rows.map((row) => row.entry).join(',\n')}`))
        opening = ','
        rows = await read(rows.at(-1)?.position)
      },
      cancel: release,
    },
    { highWaterMark: 0 },
  )
}
