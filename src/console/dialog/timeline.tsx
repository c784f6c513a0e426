import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { HistoryEntry } from '../../contract/answers.js'
import type { TranscriptItem } from '../../contract/conversation.js'
import { Button } from '../ui/parts.js'
import { Fact, PlanFacts } from '../ui/plan.js'
import { formatTime } from '../words/format.js'
import { language, t, word } from '../words/language.js'
import { OUTCOMES, outcomeOf } from '../words/vocabulary.js'
import { DraftTurn, OutgoingTurn, Turn } from './turn.js'
import { Upcoming } from './upcoming.js'
import type { Conversation } from './use-conversation.js'
import type { DialogControls } from './use-dialog.js'
import { describeEntry, inputField } from './wording.js'

/** An operator who has scrolled further up than this is reading, and is left there. */
const FOLLOW_WITHIN_PX = 24
/** These only give words or a status to a bubble. */
const BOOKKEEPING = ['draft.ready', 'reply.ready', 'reply.sent']
const SPOKEN = [
  'message',
  'operator.reply',
  'operator.approve',
  'operator.note',
  'timer.burst',
  'timer.handover_notice',
  'timer.away_notice',
]

interface Step {
  entry?: HistoryEntry
  items: TranscriptItem[]
  /** What the bot wrote, if this step's plan was a draft. */
  draft?: string | undefined
}

function stepsOf({ entries, items }: Conversation): [number, Step][] {
  const written = entries.filter((entry) => /\.ready$/.test(entry.type))
  const texts = new Map(written.map((entry) => [inputField(entry, 'plan_id'), inputField(entry, 'text')]))
  const steps = new Map<number, Step>()
  for (const entry of entries) {
    const draft = outcomeOf(entry.plan) === 'draft' ? texts.get(entry.plan?.plan_id ?? '') : undefined
    if (entry.plan || !BOOKKEEPING.includes(entry.type)) steps.set(entry.seq, { entry, items: [], draft })
  }
  for (const item of items) {
    const step = steps.get(item.seq) ?? { items: [] }
    steps.set(item.seq, { ...step, items: [...step.items, item] })
  }
  return [...steps].sort(([a], [b]) => a - b)
}

function StepView({ step: { entry, items, draft }, client }: { step: Step; client: string | null }): VNode {
  const plan = entry?.plan ?? null
  const outcome = outcomeOf(plan)
  const speaksForItself = items.length > 0 && SPOKEN.includes(entry?.type ?? '')
  return (
    <li>
      {entry && !speaksForItself && (
        <p class="event">
          {describeEntry(entry)} · {formatTime(entry.at)}
        </p>
      )}
      {items.map((item) => (
        <Turn key={item.from} item={item} client={client} goal={plan?.response_goal ?? null} />
      ))}
      {entry && plan && entry.type !== 'operator.reply' && (
        <details class="why" data-from={items.at(-1)?.from ?? 'event'}>
          <summary>
            {(outcome === 'draft' || outcome === 'escalated') && `${word(OUTCOMES, outcome)} · `}
            <u>{t('Why?', 'Почему?')}</u>
          </summary>
          <PlanFacts {...entry} plan={plan}>
            {draft && <Fact label={t('Draft', 'Черновик')}>{draft}</Fact>}
          </PlanFacts>
        </details>
      )}
    </li>
  )
}

interface Props {
  conversation: Conversation
  controls: DialogControls
  /** Without it there is no composer, so the pending draft is shown here. */
  mayAct: boolean
}

export function Timeline({ conversation, controls, mayAct }: Props): VNode {
  const { isAtEnd, setAtEnd, seen, sends, loaded } = controls
  const frame = useRef<HTMLDivElement>(null)
  const follows = useRef(isAtEnd)
  /** Where it was last scrolled to, how far from the end that was, and how tall the frame was. */
  const place = useRef({ top: 0, fromEnd: 0, height: 0 })

  function keepPlace(): void {
    const box = frame.current as HTMLDivElement
    if (follows.current) box.scrollTop = box.scrollHeight
    place.current = { top: box.scrollTop, fromEnd: box.scrollHeight - box.scrollTop, height: box.clientHeight }
  }
  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = frame.current as HTMLDivElement
    const isNearEnd = scrollHeight - scrollTop - clientHeight < FOLLOW_WITHIN_PX
    // Growth moves the end away, and a resize of the frame scrolls it. Neither is the operator's doing.
    const wasScrolledUp = scrollTop < place.current.top && clientHeight === place.current.height
    if (isNearEnd || wasScrolledUp) follows.current = isNearEnd
    setAtEnd(follows.current)
    place.current = { top: scrollTop, fromEnd: scrollHeight - scrollTop, height: clientHeight }
  }
  useLayoutEffect(() => {
    const box = frame.current as HTMLDivElement
    box.scrollTop = box.scrollHeight - place.current.fromEnd
  }, [conversation.fromSeq])
  useLayoutEffect(() => {
    follows.current = isAtEnd
    keepPlace()
  }, [isAtEnd])
  useLayoutEffect(() => {
    const box = frame.current as HTMLDivElement
    const observer = new ResizeObserver(keepPlace)
    for (const part of [box, box.lastElementChild as Element]) observer.observe(part)
    return () => observer.disconnect()
  }, [])

  // Typing redraws the pane, and must not cost a long conversation's worth each time.
  const steps = useMemo(
    () =>
      stepsOf(conversation).map(([seq, step]) => (
        <StepView key={seq} step={step} client={conversation.view.client.name} />
      )),
    [conversation, language.value],
  )
  const draft = !mayAct && conversation.view.pending?.draft
  const outgoing = sends.filter(({ event, state }) => typeof event.text === 'string' && state !== 'refused')
  return (
    <div class="chat">
      <div class="timeline" ref={frame} onScroll={onScroll}>
        {conversation.fromSeq > 0 && (
          <div class="more">
            <Button onClick={loaded.showEarlier}>{t('Show earlier', 'Показать ранние')}</Button>
          </div>
        )}
        <ol aria-label={t('Conversation', 'Переписка')}>
          {steps}
          {draft && (
            <li>
              <DraftTurn text={draft} />
            </li>
          )}
          {outgoing.map((send) => (
            <li key={send.key}>
              <OutgoingTurn send={send} />
            </li>
          ))}
          {conversation.view.scheduled.length > 0 && <Upcoming view={conversation.view} />}
        </ol>
      </div>
      <div class="to-end" role="status">
        {!isAtEnd && (
          <button type="button" class={`button ${seen.unseenCount ? 'primary' : ''}`} onClick={() => setAtEnd(true)}>
            {seen.unseenCount
              ? `${t('New messages', 'Новые сообщения')}: ${seen.unseenCount}`
              : t('To the latest', 'К последним')}
          </button>
        )}
      </div>
    </div>
  )
}
