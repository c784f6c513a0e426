// A channel carries out a plan as any executor does: write, `reply.ready`, send, `reply.sent`.
import { type Attempted, type Destination, SENT } from '../../delivery/destination.js'
import { isMuted } from '../../dialogs/may-send.js'
import type { SavedConnection } from '../../store/connections/saved.js'
import { readProgress } from '../../store/outbox/read-progress.js'
import { readRevision, type Tenant } from '../../store/tenants/read-tenant.js'
import { failureOf, type Links, providerError } from '../links.js'
import type { Posted } from '../provider.js'
import { readSends, reportSends, type Send, sendAll, textsOf } from './sending.js'
import { WHY } from './write-rules.js'
import { callPerson, makeMove, type Turn, writeReply } from './writing.js'

const NOT_SENT: Attempted = { status: 'sent', isMuted: true }

async function askToSend(turn: Turn, words: object): Promise<Posted> {
  const { key, plan } = turn.delivery
  const posted = await turn.channel.dialogs.post(key.dialogId, { type: 'reply.ready', plan_id: plan.plan_id, ...words })
  if (posted.status === 'refused' && posted.code === 'invalid_input')
    await callPerson(turn, WHY.unsendable(posted.detail))
  return posted
}

async function wordDraft(turn: Turn): Promise<Attempted> {
  const { channel, delivery } = turn
  const { draft } = delivery.state().memory
  const lacksWords = draft?.planId === delivery.plan.plan_id && draft.reply && draft.text === null
  const words = lacksWords && channel.dialogs.getsDraftText(delivery.key.dialogId) && (await writeReply(turn))
  if (words) await askToSend(turn, words)
  return SENT
}

async function finish(turn: Turn, sends: Map<string, Send>): Promise<Attempted> {
  await reportSends(turn.channel, turn.delivery, sends)
  await makeMove(turn, { hasSpoken: true })
  await turn.links.health.record(turn.channel.saved, 'event')
  return { status: 'sent', isMuted: false }
}

async function carryOut(turn: Turn): Promise<Attempted> {
  const { links, tenant, channel, delivery } = turn
  const { key, plan, stored } = delivery
  if (stored.author === 'draft') return wordDraft(turn)
  // A crash counts no attempt, so any attempt may be a repeat.
  const [sends, progress] = await Promise.all([
    readSends(channel, delivery),
    readProgress(links.host.store.db, key, stored.seq, plan.plan_id),
  ])
  if (!progress) return SENT
  const begun = [...sends.values()]
  if (begun.some(({ id, of }) => id === null || of <= begun.length)) return finish(turn, sends)
  if (isMuted(plan)) return sends.size > 0 ? finish(turn, sends) : SENT

  const lacksWords = plan.should_respond && plan.approved_text === null && progress.receipt === null
  const words = lacksWords ? await writeReply(turn) : {}
  if (!words) return NOT_SENT
  const posted = await askToSend(turn, words)
  const clearance = posted.status === 'refused' ? undefined : posted.clearance
  if (!clearance) return sends.size > 0 ? finish(turn, sends) : NOT_SENT
  // The connection may have been saved or deleted while the model wrote. The next attempt finds the words on record.
  if (lacksWords && (await readRevision(links.host.store.db, key.tenantId)) !== tenant.revision)
    return { status: 'waiting' }
  await sendAll(channel, delivery, textsOf(clearance.text, clearance.actions, tenant.settings), sends)
  return finish(turn, sends)
}

export function channelLane(links: Links, tenant: Tenant, saved: SavedConnection): Destination {
  return {
    keepsOwnTime: true,
    deliver: (delivery, signal) =>
      carryOut({ links, tenant, channel: links.open(tenant, saved, signal), delivery, signal }).catch((error) =>
        failureOf(saved, providerError(error)),
      ),
    alarm: ({ plan }, reason) => ({ type: 'delivery.failed', plan_id: plan.plan_id, reason }),
  }
}
