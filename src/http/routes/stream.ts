import type { SSEStreamingApi } from 'hono/streaming'
import { streamSSE } from 'hono/streaming'
import { stringifyJson } from '../../contract/json.js'
import { MAX_LISTED_CHANGES } from '../../engine/changes.js'
import { readableViews } from '../../engine/views.js'
import { readStates } from '../../store/dialogs/read-states.js'
import { ANY_KEY, type Call, type Route, route, TENANT } from '../route.js'
import { Slots } from '../slots.js'

const HEARTBEAT_MS = 15_000
const streams = new Slots(1000, 'streams')

async function sendViews({ runtime, tenantId }: Call, stream: SSEStreamingApi, dialogIds: string[]): Promise<void> {
  const rows = await readStates(runtime.store.db, tenantId, dialogIds)
  for (const view of await readableViews(runtime, tenantId, rows))
    await stream.writeSSE({ event: 'dialog', data: stringifyJson(view) })
  for (const erased of dialogIds.filter((dialogId) => !rows.some((row) => row.dialogId === dialogId))) {
    await stream.writeSSE({ event: 'erased', data: JSON.stringify({ dialog_id: erased }) })
  }
}

/** A slow reader costs one bounded set: changes merge while it is written to. */
async function follow(call: Call, stream: SSEStreamingApi): Promise<void> {
  const { changes, stopping } = call.runtime
  const changed = new Set<string>()
  let missedSome = false
  let wake = (): void => {}
  const onWake = (): void => wake()
  const unsubscribe = changes.subscribe(call.tenantId, (dialogIds) => {
    missedSome ||= dialogIds === null || changed.size > MAX_LISTED_CHANGES
    if (!missedSome) for (const dialogId of dialogIds ?? []) changed.add(dialogId)
    wake()
  })
  const heartbeat = setInterval(onWake, HEARTBEAT_MS)
  stream.onAbort(onWake)
  stopping.addEventListener('abort', onWake)
  try {
    await stream.write('retry: 1000\n: connected\n\n')
    while (!stream.aborted && !stopping.aborted) {
      if (changed.size === 0 && !missedSome)
        await new Promise<void>((resolve) => {
          wake = resolve
        })
      await call.recheckKey()
      const [dialogIds, mustResync] = [[...changed], missedSome]
      changed.clear()
      missedSome = false
      if (mustResync) await stream.writeSSE({ event: 'resync', data: '{}' })
      else if (dialogIds.length > 0) await sendViews(call, stream, dialogIds)
      else await stream.write(': still here\n\n')
    }
  } catch {
    // The key was revoked or the database is away. The reader reconnects, and is then told which.
  } finally {
    unsubscribe()
    clearInterval(heartbeat)
    stopping.removeEventListener('abort', onWake)
  }
}

export const streamRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/stream`,
    access: ANY_KEY,
    summary: 'Follow changes: a `dialog` event holds a view, `erased` an id, and `resync` asks for a fresh read',
    answer: 'text/event-stream',
    handle(call) {
      // Nobody would ever read, or close, the body of an answer to HEAD.
      if (call.hono.req.method === 'HEAD')
        return new Response(null, { headers: { 'content-type': 'text/event-stream' } })
      const release = streams.take()
      call.hono.header('x-accel-buffering', 'no')
      return streamSSE(call.hono, (stream) => follow(call, stream).finally(release))
    },
  }),
]
