import { Feed } from '../feed.js'
import { FeedReader } from '../feed-reader.js'
import { ANY_KEY, type Call, type Route, route, TENANT } from '../route.js'
import type { HttpRuntime } from '../runtime.js'
import { Slots } from '../slots.js'
import { UNBUFFERED } from '../unbuffered.js'

const HEADERS = {
  'content-type': 'text/event-stream',
  'transfer-encoding': 'chunked',
  ...UNBUFFERED,
}
const streams = new Slots(1000, 'streams')
const feedsByRuntime = new WeakMap<HttpRuntime, Map<string, Feed>>()

function feedOf({ runtime, tenantId }: Call): Feed {
  const feeds = feedsByRuntime.get(runtime) ?? new Map<string, Feed>()
  const feed = feeds.get(tenantId) ?? new Feed(runtime, tenantId, () => feeds.delete(tenantId))
  feedsByRuntime.set(runtime, feeds.set(tenantId, feed))
  return feed
}

function follow(call: Call): ReadableStream<Uint8Array> {
  const release = streams.take(call.ownerId)
  // The key was revoked or the database is away. The reader reconnects, and is then told which.
  const isStillAllowed = (): Promise<boolean> => call.recheckKey().then(Boolean, () => false)
  const reader = new FeedReader(call.header('authorization') ?? '', isStillAllowed)
  void reader.ended.then(release)
  feedOf(call).add(reader)
  return reader.body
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
      return new Response(call.hono.req.method === 'HEAD' ? null : follow(call), { headers: HEADERS })
    },
  }),
]
