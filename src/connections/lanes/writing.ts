// The model's part in a channel's plan: it is asked for the words, and its other wishes become events.

import type { Delivery } from '../../delivery/destination.js'
import { maySend } from '../../dialogs/may-send.js'
import { readDialogState } from '../../dialogs/state.js'
import { readPlan } from '../../store/dialogs/read-plan.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { connectionFor, hasAnyExecutor } from '../../tenants/wiring.js'
import { type Links, type Opened, providerError } from '../links.js'
import { ProviderError } from '../provider.js'
import type { WriteRequest, Written } from '../writer.js'
import { APPROVALS, agentsPart, concluded, type MoveEvent, moveIn, TRANSCRIPT_ITEMS, WHY } from './write-rules.js'

const TRIES = 3
/** A client is waiting, whatever the model's server asks for. */
const MAX_PAUSE_MS = 20_000
/** One that ends sooner is not worth a look at its dialog. */
const QUICK_WRITE_MS = 300
const UNWANTED = new Error('the reply is no longer wanted')

/** One attempt at one plan of a channel. */
export interface Turn {
  links: Links
  tenant: Tenant
  channel: Opened
  delivery: Delivery
  signal: AbortSignal
}

/** What the agent wants once its reply has gone out. */
interface Move {
  planId: string
  event: MoveEvent
}

function moveKey({ key }: Delivery): string {
  return `agent_move:${key.dialogId}`
}

/** A model takes long enough for an operator to have stepped in, or closed the dialog. */
async function isStillWanted({ links, tenant, delivery: { key, stored } }: Turn): Promise<boolean> {
  const [row] = await readPlan(links.host.store.db, { ...key, seq: stored.seq })
  if (!row) return false
  const state = readDialogState(row.state)
  if (stored.author === 'draft') return state.memory.draft?.planId === stored.plan.plan_id
  return maySend({ ...stored, isOvertaken: row.is_overtaken }, state, tenant.settings)
}

export async function callPerson(turn: Turn, reason: string): Promise<void> {
  const { key, plan } = turn.delivery
  if (await isStillWanted(turn))
    await turn.channel.dialogs.post(
      key.dialogId,
      { type: 'escalation.requested', reason },
      { key: `person:${plan.plan_id}` },
    )
}

async function requestOf({ links: { host }, tenant, channel, delivery }: Turn): Promise<WriteRequest | null> {
  const { key, plan, stored } = delivery
  const state = delivery.state()
  const seen = await channel.dialogs.viewWithTranscript(key.dialogId, TRANSCRIPT_ITEMS)
  const team = await host.cache.teamOf(key.tenantId, state)
  const takesPayments = connectionFor(tenant, 'payments') !== undefined || hasAnyExecutor(tenant, host.hasExecutor)
  return seen && { seq: stored.seq, plan, ...seen, takesPayments, ...agentsPart(stored.seq, state, team) }
}

/** An operator's reply, or the next plan, waits in the same lane, so words that nobody wants are not waited for. */
async function whileWanted<Result>(turn: Turn, write: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const { key } = turn.delivery
  const controller = new AbortController()
  const stop = (): void => controller.abort(turn.signal.reason)
  const check = async (): Promise<void> => {
    if (!(await isStillWanted(turn).catch(() => true))) controller.abort(UNWANTED)
  }
  let unsubscribe: (() => void) | undefined
  const timer = setTimeout(() => {
    unsubscribe = turn.links.host.changes.subscribe(key.tenantId, (dialogIds) => {
      if (dialogIds?.includes(key.dialogId) ?? true) void check()
    })
    void check()
  }, QUICK_WRITE_MS)
  turn.signal.addEventListener('abort', stop)
  if (turn.signal.aborted) stop()
  try {
    return await write(controller.signal)
  } catch (error) {
    throw controller.signal.reason === UNWANTED ? UNWANTED : error
  } finally {
    clearTimeout(timer)
    unsubscribe?.()
    turn.signal.removeEventListener('abort', stop)
  }
}

async function askModel(turn: Turn): Promise<Written | null> {
  const { links, tenant, delivery } = turn
  const model = connectionFor(tenant, 'model')
  if (!model) throw new ProviderError(WHY.noModel, { isFinal: true })
  const request = await requestOf(turn)
  if (!request) return null
  const answer = await whileWanted(turn, (signal) =>
    links.open(tenant, model, signal).use('call', async (provider, link) => provider.write?.(link, request)),
  )
  await links.health.record(model, 'event')
  const state = delivery.state()
  const written = concluded(answer as Written, state, await links.host.cache.teamOf(delivery.key.tenantId, state))
  if (delivery.plan.agent) {
    const event = written.handover === null && moveIn(written)
    // It replaces the move of any earlier reply, which has then been rejected or superseded.
    const move = event ? { planId: delivery.plan.plan_id, event } : null
    await turn.channel.notes.write(moveKey(delivery), move, delivery.key.dialogId)
  }
  return written
}

/** Makes the move that came with this plan's words, or with the draft that it approves. */
export async function makeMove(turn: Turn, { hasSpoken }: { hasSpoken: boolean }): Promise<void> {
  const { notes, dialogs } = turn.channel
  const { delivery } = turn
  const { key, stored } = delivery
  const { plan_id: planId, reason_code: code, agent } = stored.plan
  const move = agent && (await notes.read<Move | null>(moveKey(delivery)))
  if (!move || (move.planId !== planId && !APPROVALS.includes(code))) return
  const posted = await dialogs.post(key.dialogId, { ...move.event, plan_id: planId }, { key: `move:${move.planId}` })
  // The client has had no reply, or was promised another agent. If the turn has passed meanwhile, they have one.
  if (posted.status === 'refused' && !(hasSpoken && posted.code === 'stale_plan'))
    await callPerson(turn, WHY.moveRefused(posted.detail))
  await notes.remove(moveKey(delivery))
}

/** The fields of `reply.ready`, or null if there is to be no reply. Throws if the model is to be tried again. */
export async function writeReply(turn: Turn): Promise<{ text?: string; payment?: Written['payment'] } | null> {
  let written: Written | null
  try {
    written = await askModel(turn)
  } catch (error) {
    // The chart is still asked, since it may have to call a person.
    if (error === UNWANTED) return {}
    const { message, fault } = providerError(error)
    if (turn.signal.aborted || (!fault.isFinal && turn.delivery.attempts + 1 < TRIES))
      throw new ProviderError(`the model: ${message}`, {
        retryAfterMs: Math.min(fault.retryAfterMs ?? 0, MAX_PAUSE_MS),
      })
    await callPerson(turn, WHY.noReply(message))
    return null
  }
  if (written?.handover) await callPerson(turn, written.handover)
  else if (written?.reply) return { text: written.reply, payment: written.payment }
  else if (written && (await isStillWanted(turn))) await makeMove(turn, { hasSpoken: false })
  return null
}
