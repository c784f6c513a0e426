import { UnreadableStateError } from '../../../machines/durable.js'
import type { GoalType } from '../../../machines/vocabulary.js'
import type { Stats } from '../../contract/answers.js'
import { waitingForPersonSinceMs } from '../../dialogs/measure.js'
import { type DialogState, readDialogState } from '../../dialogs/state.js'
import { replyStatus } from '../../dialogs/transcript.js'
import {
  type BotReply,
  type Measured,
  scanMeasures,
  scanNeeding,
  scanStates,
} from '../../store/dialogs/scan-measures.js'
import type { Db } from '../../store/store.js'
import { readTenant } from '../../store/tenants/read-tenant.js'
import { LATEST_SPOT_CHECKS, type SpotChecks, suggestionsFrom } from './suggestions.js'
import { waitFigures } from './waits.js'

/** One dialog that cannot be read must not take the figures with it. */
function readable(text: string): DialogState | null {
  try {
    return readDialogState(text)
  } catch (error) {
    if (error instanceof UnreadableStateError) return null
    throw error
  }
}

/** Those that the transcript shows as sent or unconfirmed. */
async function goneOut(db: Db, tenantId: string, replies: BotReply[]): Promise<BotReply[]> {
  const inDoubt = new Set(replies.filter(({ isUnreported }) => isUnreported).map(({ dialogId }) => dialogId))
  const replaced = new Map<string, readonly number[] | undefined>()
  for await (const { dialogId, state } of scanStates(db, tenantId, [...inDoubt]))
    replaced.set(dialogId, readable(state)?.memory.superseded)
  return replies.filter((reply) => {
    const status = replyStatus(reply, replaced.get(reply.dialogId)?.includes(reply.seq) === true, true)
    return status === 'sent' || status === 'unconfirmed'
  })
}

async function runningWaitsMs(db: Db, tenantId: string, nowMs: number): Promise<number[]> {
  const waitsMs: number[] = []
  for await (const states of scanNeeding(db, tenantId)) {
    for (const state of states.map(readable)) {
      const sinceMs = state && waitingForPersonSinceMs(state)
      if (sinceMs !== null) waitsMs.push(Math.max(0, nowMs - sinceMs))
    }
  }
  return waitsMs
}

class Tally {
  messages = 0
  answered = 0
  readonly replies = { planned: 0, unsent: 0 }
  readonly drafts = new Map<GoalType | null, Stats['drafts'][number]>()
  readonly spotChecks: SpotChecks = new Map()
  readonly causes = new Map<string, number>()
  readonly waitsMs: number[] = []

  add({ messages, drafts, causes, waitsMs, replies }: Measured, sent: BotReply[]): void {
    this.messages += messages
    this.replies.planned += replies.length
    this.replies.unsent += replies.length - sent.length
    for (const reply of sent) this.answered += reply.messages
    for (const cause of causes) this.causes.set(cause, (this.causes.get(cause) ?? 0) + 1)
    for (const waitMs of waitsMs) this.waitsMs.push(waitMs)
    for (const { goal, outcome, isSpotCheck } of drafts) {
      const counts = this.drafts.get(goal) ?? { goal, approved: 0, edited: 0, rejected: 0, timed_out: 0 }
      counts[outcome]++
      this.drafts.set(goal, counts)
      if (!isSpotCheck || outcome === 'timed_out') continue
      const checks = [...(this.spotChecks.get(goal) ?? []), outcome === 'approved']
      this.spotChecks.set(goal, checks.slice(-LATEST_SPOT_CHECKS))
    }
  }
}

function byGoal(a: Stats['drafts'][number], b: Stats['drafts'][number]): number {
  return a.goal === null ? 1 : b.goal === null ? -1 : a.goal.localeCompare(b.goal, 'en')
}

export async function readStats(db: Db, tenantId: string, sinceMs: number, nowMs: number): Promise<Stats> {
  const tally = new Tally()
  for await (const measured of scanMeasures(db, tenantId, sinceMs))
    tally.add(measured, await goneOut(db, tenantId, measured.replies))
  const runningMs = sinceMs > nowMs ? [] : await runningWaitsMs(db, tenantId, nowMs)
  const { settings } = await readTenant(db, tenantId)
  const drafts = [...tally.drafts.values()].sort(byGoal)
  const total = tally.messages
  // A reply early in the period may answer messages from before it.
  const alone = Math.min(total, tally.answered)
  return {
    since: new Date(sinceMs).toISOString(),
    drafts,
    suggestions: suggestionsFrom(drafts, tally.spotChecks, settings.approval),
    messages: { total, answered_alone: alone, answered_alone_share: total === 0 ? null : alone / total },
    bot_replies: tally.replies,
    escalations: [...tally.causes]
      .map(([cause, count]) => ({ cause, count }))
      .sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause, 'en')),
    ...waitFigures(tally.waitsMs, runningMs),
  }
}
