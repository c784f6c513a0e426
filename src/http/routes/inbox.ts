// Finding dialogs: lists, search and counts.
import { z } from 'zod'
import { EXTERNAL_WAITS, MODES, NEEDS, WAITS } from '../../../machines/vocabulary.js'
import { dialogViewSchema, inboxSchema, pageSchema, WAITING_KINDS } from '../../contract/answers.js'
import { COUNT_LIMIT } from '../../contract/health.js'
import { id, oneOf, optional } from '../../contract/lenient.js'
import { DELIVERY_GRACE_MS } from '../../dialogs/needs.js'
import { searchFor } from '../../dialogs/search-terms.js'
import { readableViews } from '../../engine/views.js'
import { countWaiting } from '../../store/dialogs/count-waiting.js'
import { type DialogListing, type ListedDialog, listDialogs } from '../../store/dialogs/list-dialogs.js'
import { isUnavailable } from '../../store/errors.js'
import { indexQueued } from '../../store/search/index-queued.js'
import type { Store } from '../../store/store.js'
import { page, paging } from '../paging.js'
import { ANY_KEY, json, jsonFromStored, type Route, route, TENANT } from '../route.js'
import { Slots } from '../slots.js'

const MAX_QUERY_LENGTH = 200
/** Half of the pool, so that messages always find a connection. */
const searches = new Slots(4, 'searches')

function search(store: Store, listing: DialogListing): Promise<ListedDialog[]> {
  return searches.run(listing.tenantId, async () => {
    // So that a client who has just written is found. If another instance holds the queue, the index serves as it is.
    await indexQueued(store.db, listing.tenantId).catch((error) => {
      if (!isUnavailable(error)) throw error
    })
    return listDialogs(store, listing)
  })
}

export const inboxRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/dialogs`,
    access: ANY_KEY,
    summary: 'List or search dialogs',
    query: z.object({
      needs: optional(oneOf(['any', ...NEEDS])),
      awaiting: optional(oneOf(EXTERNAL_WAITS)).meta({ description: 'Whatever else the dialog waits for' }),
      wait_for_event: optional(oneOf(WAITS)),
      waiting_for: optional(oneOf([...WAITING_KINDS, 'any'])),
      operator_mode: optional(oneOf(MODES)),
      status: optional(oneOf(['open', 'closed'])),
      assignee: optional(id),
      q: optional(z.string().max(MAX_QUERY_LENGTH, `must be at most ${MAX_QUERY_LENGTH} characters`)).meta({
        description: "The start of an id, a client's name, username, email or phone, or words of a recent message",
      }),
      order: optional(oneOf(['oldest', 'recent'])).meta({
        description: 'By the oldest need or wait, or by last activity, which is the default with q',
      }),
      ...paging(z.tuple([z.number().min(0).max(1e14).nullable(), id])),
    }),
    answer: pageSchema(dialogViewSchema),
    async handle(call) {
      const { runtime, tenantId, query } = call
      const { q, limit, waiting_for: kind, order = q === undefined ? 'oldest' : 'recent' } = query
      const listing: DialogListing = {
        tenantId,
        waitingFor: [query.wait_for_event, kind].flatMap((wait) => (wait && wait !== 'any' ? wait : [])),
        onlyWaiting: kind === 'any',
        marks: [query.needs, query.awaiting].flatMap((mark) => mark ?? []),
        failingByMs: runtime.now() - DELIVERY_GRACE_MS,
        mode: query.operator_mode,
        status: query.status,
        assignee: query.assignee,
        search: q === undefined ? undefined : searchFor(q),
        recentFirst: order === 'recent',
        retainedSinceMs: runtime.retainedSinceMs(),
        after: query.cursor,
        limit: limit + 1,
      }
      const rows = await (listing.search ? search : listDialogs)(runtime.store, listing)
      const { items, next_cursor } = page(rows, limit, (row) => [row.sinceMs, row.dialogId])
      const chars = items.reduce((sum, { state }) => sum + state.length, 0)
      return jsonFromStored(call, chars, async () => ({
        items: await readableViews(runtime, tenantId, items),
        next_cursor,
      }))
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/inbox`,
    access: ANY_KEY,
    summary: 'Count the dialogs with each need, and in each kind of wait',
    answer: inboxSchema,
    async handle({ runtime, tenantId }) {
      const counts = await countWaiting(runtime.store.db, tenantId, runtime.now() - DELIVERY_GRACE_MS, COUNT_LIMIT)
      return json({ ...counts, count_limit: COUNT_LIMIT })
    },
  }),
]
