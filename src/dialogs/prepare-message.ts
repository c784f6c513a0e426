// What the chart is given for a message: the planners' proposal, and a way to have governance check it.
import type { InputFacts } from '../../machines/dialog/context.js'
import type { MessageEvent, OlderEditEvent } from '../../machines/dialog/events.js'
import { type LatestMessage, type Memory, REMEMBERED_TEXT_LENGTH } from '../../machines/dialog/memory.js'
import { type Action, cut } from '../../machines/vocabulary.js'
import type { Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'
import { mediaIn } from '../contract/shown.js'
import { readSignals } from '../contract/signals.js'
import { govern, type Verdict } from '../governance/govern.js'
import { propose, type Stopwatch, waitsStartedBy } from '../planning/propose.js'
import { lessReleased } from './edits.js'
import type { Input, MessageInput } from './input.js'

const REMEMBERED_CAPTION_LENGTH = 200

export interface PreparedMessage {
  event: MessageEvent
  rules: string[]
  forbidden: Action[]
  govern: InputFacts['govern']
  /** Set once the chart has called `govern`. */
  verdict: Verdict | null
}

function firstAttachment({ media }: Message): LatestMessage['media'] {
  const [first] = mediaIn(media)
  const caption = first?.caption ?? first?.transcription ?? first?.file_name
  return first && { type: first.type, caption: caption ? cut(caption, REMEMBERED_CAPTION_LENGTH) : null }
}

function allWords({ text, media }: Message): string {
  return [text, ...mediaIn(media).flatMap(({ caption, transcription }) => [caption, transcription])].join('\n')
}

/** The account is the dialog's: a message that leaves it out must not free the bot from a manual one. */
export function accountOf(input: Input, memory: Memory): string | null {
  const named = input.kind === 'message' ? input.message.channel_account_id : undefined
  return named ?? memory.message?.channelAccountId ?? null
}

export function olderEdit(input: Input): OlderEditEvent {
  if (input.kind !== 'message') return { type: 'message.edited' }
  const { text } = input.message
  return {
    type: 'message.edited',
    firstSeq: input.editOf,
    words: text == null ? null : cut(text, REMEMBERED_TEXT_LENGTH),
  }
}

export function prepareMessage(
  input: MessageInput,
  memory: Memory,
  facts: Pick<InputFacts, 'seq' | 'nowMs' | 'traceId' | 'planId' | 'wiring'>,
  settings: Settings,
  time: Stopwatch,
): PreparedMessage {
  const { message, proposal: given } = input
  // The mode router is asked about a message that it does not see, so what it is not told stays as it was.
  const known = given ? memory.message : null
  const latest: LatestMessage = {
    seq: facts.seq,
    atMs: facts.nowMs,
    text: message.text == null ? null : cut(message.text, REMEMBERED_TEXT_LENGTH),
    traceId: facts.traceId,
    channelAccountId: accountOf(input, memory),
    requestedMode: message.operator_mode ?? known?.requestedMode ?? null,
    isHighPriority: message.context?.priority ?? known?.isHighPriority ?? false,
  }
  const media = firstAttachment(message)
  if (media) latest.media = media
  const stage = message.funnel?.current_stage ?? memory.message?.stage
  if (stage !== undefined) latest.stage = cut(stage, REMEMBERED_CAPTION_LENGTH)
  if (input.editOf !== undefined) Object.assign(latest, { firstSeq: input.editOf, released: memory.message?.released })
  const { proposal, forbidden, rules } = given
    ? { proposal: given, forbidden: [], rules: [] }
    : propose(message, settings, time)
  const event: MessageEvent = {
    type: 'message',
    message: latest,
    proposal,
    waits: waitsStartedBy(message, settings),
    text: settings.escalation.on_phrases.length > 0 ? allWords(message) : undefined,
  }
  if (input.editOf !== undefined) {
    const { actions, waits } = lessReleased(memory, settings, facts.wiring, proposal.actions, event.waits ?? [])
    Object.assign(event, { proposal: { ...proposal, actions }, waits })
  }
  const prepared: PreparedMessage = { event, rules, forbidden, govern: null, verdict: null }
  if (given || !settings.governance.enabled) return prepared
  prepared.govern = ({ goal, ...rest }, counts) => {
    if (!goal) return { goal, ...rest }
    const loop = { planId: facts.planId, signals: readSignals(message), settings, counts }
    prepared.verdict = time('governance', () => govern({ goal, ...rest }, loop))
    return prepared.verdict.proposal
  }
  return prepared
}
