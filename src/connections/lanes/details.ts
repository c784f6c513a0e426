// An undelivered plan as its shop sees it: for whom it is, what it holds, and what an attempt would still do.

import { isPaymentRequest } from '../../../machines/action-list.js'
import type { Receipt } from '../../../machines/dialog/context.js'
import { UnreadableStateError } from '../../../machines/durable.js'
import { cut, type PlannedAction } from '../../../machines/vocabulary.js'
import type { DeliveryDetails } from '../../contract/deliveries.js'
import type { Settings } from '../../contract/settings.js'
import { isSuperseded, maySend, noticeIn, reachesClient, type StoredPlan, storedPlan } from '../../dialogs/may-send.js'
import { readRecord } from '../../dialogs/record.js'
import { type DialogState, readDialogState } from '../../dialogs/state.js'
import { clientOf } from '../../dialogs/view.js'
import { statusOf } from '../../dialogs/waiting.js'
import { contactsOf } from '../../engine/views.js'
import { readPlan } from '../../store/dialogs/read-plan.js'
import { readStates } from '../../store/dialogs/read-states.js'
import type { OutboxRow } from '../../store/outbox/list-deliveries.js'
import { readProgress } from '../../store/outbox/read-progress.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { channelOf, laneOnChannel } from '../../tenants/wiring.js'
import type { Host } from '../host.js'
import { actionsToRun } from './reply-fate.js'

const MAX_TEXT_LENGTH = 300
const MAX_ACTIONS = 20

type Reader = Pick<Host, 'store' | 'now'>
type Fate = DeliveryDetails['for_client']

function isIn({ lane, dialogId, omitsPayment }: OutboxRow, tenant: Tenant, action: PlannedAction): boolean {
  if (omitsPayment && isPaymentRequest(action)) return lane === 'payments'
  return lane === 'actions' || channelOf(tenant, dialogId) ? laneOnChannel(action) === lane : lane === 'main'
}

function replyIn({ plan, author }: StoredPlan, receipt: Receipt | null): DeliveryDetails['reply'] {
  const notice = noticeIn(plan)
  if (!notice && !plan.should_respond) return null
  const text = notice?.text ?? receipt?.text ?? plan.approved_text
  const goal = plan.response_goal
  return {
    from: notice ? 'notice' : author === 'person' ? 'operator' : author === 'draft' ? 'draft' : 'bot',
    text: text === null ? null : cut(text, MAX_TEXT_LENGTH),
    goal: goal && { type: goal.type, field_to_ask: goal.field_to_ask && cut(goal.field_to_ask, MAX_TEXT_LENGTH) },
  }
}

function whyStopped(stored: StoredPlan, state: DialogState, settings: Settings): Fate {
  return stored.isOvertaken || statusOf(state) === 'closed' || isSuperseded(stored, state, settings)
    ? 'outdated'
    : 'muted'
}

async function describe(reader: Reader, tenant: Tenant, row: OutboxRow): Promise<DeliveryDetails | null> {
  const { db } = reader.store
  const { tenantId, dialogId, seq } = row
  const { settings } = tenant
  const [found] = await readPlan(db, { tenantId, dialogId, seq })
  const [dialog] = await readStates(db, tenantId, [dialogId])
  if (!found || !dialog) return null
  const stored = storedPlan(seq, readRecord(found.record), found.author, found.is_overtaken)
  const state = readDialogState(found.state)
  const isOwn = (action: PlannedAction): boolean => isIn(row, tenant, action)
  const own = stored.plan.actions_to_execute.filter(isOwn)
  const receipt = (await readProgress(db, row, seq, row.planId))?.receipt ?? null

  async function fate(): Promise<Fate> {
    if (row.lane === 'main') {
      if (!reachesClient(stored)) return null
      if (receipt?.status === 'sent') return 'sent'
      return receipt?.status !== 'not_sent' && maySend(stored, state, settings)
        ? 'goes'
        : whyStopped(stored, state, settings)
    }
    if (!own.some((action) => action.client_facing)) return null
    const delivery = { key: row, stored, queuedMs: row.queuedAt.getTime(), state: () => state }
    const due = (await actionsToRun(reader, delivery, settings, isOwn)) ?? own
    return due.some((action) => action.client_facing) ? 'goes' : whyStopped(stored, state, settings)
  }

  const [contact = {}] = await contactsOf(reader, tenantId, [dialog])
  return {
    client: clientOf(contact),
    reply: row.lane === 'main' ? replyIn(stored, receipt) : null,
    actions: [...new Set(own.map(({ action_type: type }) => cut(type, MAX_TEXT_LENGTH)))].slice(0, MAX_ACTIONS),
    for_client: await fate(),
  }
}

/** Null if its dialog was erased meanwhile or cannot be read, which must not take the list with it. */
export function detailsOf(reader: Reader, tenant: Tenant, row: OutboxRow): Promise<DeliveryDetails | null> {
  return describe(reader, tenant, row).catch((error) =>
    error instanceof UnreadableStateError ? null : Promise.reject(error),
  )
}
