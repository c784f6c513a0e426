// All that happens to a message before the chart sees it: planning, then governance.
import type { DialogContext, LatestMessage, Memory } from '../../machines/dialog/context.js'
import type { MessageEvent } from '../../machines/dialog/events.js'
import { ownMode } from '../../machines/dialog/mode.js'
import type { Action } from '../../machines/vocabulary.js'
import type { Settings } from '../contract/settings.js'
import { readSignals } from '../contract/signals.js'
import { govern, type Verdict } from '../governance/govern.js'
import { propose, type Stopwatch, waitsStartedBy } from '../planning/propose.js'
import type { Input, MessageInput } from './input.js'

/** The longest message that Telegram or WhatsApp carries. The chart keeps this much, and the history all. */
const REMEMBERED_TEXT_LENGTH = 4096

export interface PreparedMessage {
  event: MessageEvent
  rules: string[]
  forbidden: Action[]
  verdict: Verdict | null
}

function remembered(text: string): string {
  if (text.length <= REMEMBERED_TEXT_LENGTH) return text
  // The cut must not leave half of an emoji.
  return text.slice(0, REMEMBERED_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, '')
}

/** The account is the dialog's: a message that leaves it out must not free the bot from a manual one. */
export function accountOf(input: Input, memory: Memory): string | null {
  const named = input.kind === 'message' ? input.message.channel_account_id : undefined
  return named ?? memory.message?.channelAccountId ?? null
}

export function prepareMessage(
  input: MessageInput,
  { memory, moment }: DialogContext,
  settings: Settings,
  time: Stopwatch,
): PreparedMessage {
  const { message, proposal: given } = input
  // The mode router is asked about a message that it does not see, so what it is not told stays as it was.
  const known = given ? memory.message : null
  const latest: LatestMessage = {
    seq: moment.seq,
    atMs: moment.nowMs,
    text: message.text == null ? null : remembered(message.text),
    traceId: moment.traceId,
    channelAccountId: accountOf(input, memory),
    requestedMode: message.operator_mode ?? known?.requestedMode ?? null,
    isHighPriority: message.context?.priority ?? known?.isHighPriority ?? false,
  }
  const { proposal, forbidden, rules } = given
    ? { proposal: given, forbidden: [], rules: [] }
    : propose(message, settings, time)
  const { goal } = proposal
  const isGoverned =
    settings.governance.enabled &&
    !given &&
    proposal.reply &&
    memory.escalatedSinceMs === null &&
    ownMode({ ...memory, message: latest }, settings) !== 'manual'
  const verdict =
    isGoverned && goal
      ? time('governance', () =>
          govern({ ...proposal, goal }, { planId: moment.planId, signals: readSignals(message), settings, memory }),
        )
      : null
  return {
    event: {
      type: 'message',
      message: latest,
      proposal: verdict?.proposal ?? proposal,
      waits: waitsStartedBy(message, settings),
    },
    rules: verdict ? [...rules, ...verdict.rules] : rules,
    forbidden,
    verdict,
  }
}
