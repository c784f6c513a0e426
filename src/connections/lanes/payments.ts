// One payment for each plan that asks for it, and an end to its link once the dialog no longer waits for it.

import { isPaymentRequest } from '../../../machines/action-list.js'
import type { Receipt } from '../../../machines/dialog/context.js'
import { paymentRequestSchema } from '../../contract/payment-request.js'
import { describeErrors, fieldErrors } from '../../contract/problem.js'
import { type Attempted, type Delivery, type Destination, SENT } from '../../delivery/destination.js'
import { readDialogState } from '../../dialogs/state.js'
import { statusOf } from '../../dialogs/waiting.js'
import { PLAN_NOTES, type SavedConnection } from '../../store/connections/saved.js'
import { queueWatch } from '../../store/connections/tasks.js'
import { readReceipt } from '../../store/dialogs/list-spoken.js'
import { readStates } from '../../store/dialogs/read-states.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import type { Host } from '../host.js'
import { failureOf, type Links, type Opened, providerError } from '../links.js'
import type { Payment, Payments } from '../provider.js'
import type { Config } from '../providers.js'
import { actionsToRun } from './reply-fate.js'

export const NO_PAYMENT_PROVIDER = 'no payment provider is connected'

export function paymentsAlarm(error: string): { type: 'escalation.requested'; reason: string } {
  return { type: 'escalation.requested', reason: `no payment link could be made (${error})` }
}

/** No id holds a line break. */
function openLinksOf(dialogId: string): string {
  return `open_link:${dialogId}\n`
}

/** The request would reopen it. A plan that closes the dialog itself still gets its link. */
async function wasClosedSince({ store }: Host, { key, stored }: Delivery): Promise<boolean> {
  const [row] = await readStates(store.db, key.tenantId, [key.dialogId])
  if (!row) return true
  const state = readDialogState(row.state)
  return statusOf(state) === 'closed' && state.memory.silencedSeq > stored.seq
}

async function makePayment(host: Host, opened: Opened, delivery: Delivery, config: unknown): Promise<Attempted> {
  const { saved, notes, dialogs } = opened
  const { dialogId } = delivery.key
  const planId = delivery.plan.plan_id
  const read = paymentRequestSchema.safeParse(config)
  if (!read.success) return { status: 'failed', isFinal: true, error: describeErrors(fieldErrors(read.error)) }
  const dialog = await dialogs.view(dialogId)
  // After a failed attempt the payment may exist, and is fetched so that its link can be ended.
  if (!dialog || (delivery.attempts === 0 && (await wasClosedSince(host, delivery)))) return SENT

  // A provider forgets its keys after a day, and a dead plan can be tried again later than that.
  const key = `${PLAN_NOTES}${planId}:payment`
  const payment =
    (await notes.read<Payment>(key)) ??
    (await opened.use('call', ({ payments }, link) =>
      (payments as Payments<Config>).create(link, read.data, { key: planId, dialog }),
    ))
  await notes.write(key, payment, dialogId)
  const { amount, currency } = read.data
  const requested = { type: 'payment.requested', payment_id: payment.id, amount, currency }
  const isWanted = !(await wasClosedSince(host, delivery))
  const posted = isWanted ? await dialogs.post(dialogId, requested, { key, link: payment.url }) : null
  if (posted?.status === 'refused') return { status: 'failed', isFinal: true, error: posted.detail }
  if (saved.watches) {
    // Only now, or a watch could take it for a link whose wait is over. And the wait may be over already.
    await notes.write(openLinksOf(dialogId) + payment.id, true, dialogId)
    await queueWatch(host.store.db, saved, dialogId, host.now())
  }
  return SENT
}

export function paymentsLane(links: Links, tenant: Tenant, saved: SavedConnection | undefined): Destination {
  return {
    keepsOwnTime: true,
    async deliver(delivery, signal) {
      const actions = await actionsToRun(links.host, delivery, tenant.settings, isPaymentRequest)
      if (!actions) return { status: 'waiting' }
      if (!actions[0]) return SENT
      if (!saved) return { status: 'failed', isFinal: true, error: NO_PAYMENT_PROVIDER }
      return makePayment(links.host, links.open(tenant, saved, signal), delivery, actions[0].action_config).catch(
        (error) => failureOf(saved, providerError(error)),
      )
    },
    alarm: (_delivery, error) => paymentsAlarm(error),
  }
}

export async function endStaleLinks({ store }: Host, opened: Opened, dialogId: string): Promise<void> {
  const { saved, notes, dialogs } = opened
  // Before the view, which is then at least as new as each of them.
  const open = await notes.under(openLinksOf(dialogId))
  const awaited = open.size > 0 ? (await dialogs.view(dialogId))?.payment?.payment_id : undefined
  for (const id of open.keys()) {
    if (id === awaited) continue
    const receipt = await readReceipt(store.db, { tenantId: saved.tenantId, dialogId }, `payment:${id}`)
    const isPaid = receipt !== undefined && (JSON.parse(receipt) as Receipt).status !== 'marked'
    if (!isPaid) await opened.use('watch', async ({ payments }, link) => payments?.cancel?.(link, id))
    await notes.remove(openLinksOf(dialogId) + id)
  }
}
