// What the client would notice goes out with the reply or not at all, though another lane carries it.
import { checksText } from '../../../machines/dialog/operator/approval-rules.js'
import type { PlannedAction } from '../../../machines/vocabulary.js'
import type { Settings } from '../../contract/settings.js'
import type { Delivery } from '../../delivery/destination.js'
import { actionsStillDue, maySend } from '../../dialogs/may-send.js'
import { withoutForbidden } from '../../planning/action-planner.js'
import { readProgress } from '../../store/outbox/read-progress.js'
import type { Host } from '../host.js'

/** How long an executor that has taken a plan may take to ask `reply.ready`. */
const ASKING_MS = 120_000

type Reader = Pick<Host, 'store' | 'now'>
type Queued = Pick<Delivery, 'key' | 'stored' | 'queuedMs' | 'state'>

async function fateOf(
  { store, now }: Reader,
  delivery: Queued,
  settings: Settings,
): Promise<'goes' | 'stopped' | 'open'> {
  const { key, stored, queuedMs } = delivery
  const progress = await readProgress(store.db, key, stored.seq, stored.plan.plan_id)
  if (!progress) return 'stopped'
  if (progress.receipt) return progress.receipt.status === 'not_sent' ? 'stopped' : 'goes'
  const state = delivery.state()
  if (progress.wasMuted || !maySend(stored, state, settings)) return 'stopped'
  if (!stored.plan.should_respond) return 'goes'
  if (progress.isQueued) return 'open'
  // A rule may yet catch the words, and the draft would then hold these actions a second time.
  const mayBeCaught = stored.plan.approved_text === null && (state.memory.reportsReplies || checksText(settings))
  return mayBeCaught && now() < queuedMs + ASKING_MS ? 'open' : 'goes'
}

/** Those of a lane's own actions that may run now, or null while that depends on the reply. */
export async function actionsToRun(
  host: Reader,
  delivery: Queued,
  settings: Settings,
  isOwn: (action: PlannedAction) => boolean,
): Promise<PlannedAction[] | null> {
  const own = withoutForbidden(actionsStillDue(delivery.stored, delivery.state()), settings).actions.filter(isOwn)
  const internal = own.filter((action) => !action.client_facing)
  if (internal.length === own.length) return own
  const fate = await fateOf(host, delivery, settings)
  if (fate === 'open') return null
  return fate === 'goes' ? own : internal
}
