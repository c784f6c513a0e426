import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { HistoryEntry } from '../../contract/answers.js'
import { isRecord } from '../../contract/json.js'
import { Button } from '../ui/parts.js'
import { asText, GoalLine, PlanFacts } from '../ui/plan.js'
import { formatTime } from '../words/format.js'
import { t, word } from '../words/language.js'
import { describeGoal, EVENTS, MODES, OUTCOMES, outcomeOf } from '../words/vocabulary.js'

/** An operator who has scrolled further up than this is reading, and is left there. */
const FOLLOW_WITHIN_PX = 80

function field({ input }: HistoryEntry, name: string): string {
  return input?.[name] == null ? '' : asText(input[name])
}

export function describeEntry(entry: HistoryEntry): string {
  const { type, actor, rules } = entry
  const reason = field(entry, 'reason')
  const isFromOutbox = type === 'delivery.failed' && actor === 'outbox'
  const details = [
    rules.includes('approval.redraft') ? t('Redraft requested', 'Запрошен новый черновик') : word(EVENTS, type),
    type === 'mode.set' && (word(MODES, field(entry, 'mode')) || t('Default', 'По умолчанию')),
    type.startsWith('payment.') && `${field(entry, 'amount')} ${field(entry, 'currency')}`.trim(),
    /^(?:operator|mode|vip)\./.test(type) && actor,
    type !== 'message' && (isFromOutbox ? t(reason, 'исполнитель его не принял') : reason),
  ]
  return details.filter(Boolean).join(' · ')
}

function Bubble({
  side,
  who,
  at,
  children,
}: {
  side: string
  who: string
  at: string
  children: ComponentChildren
}): VNode {
  return (
    <div class="turn" data-side={side}>
      <small>
        {who} · {formatTime(at)}
      </small>
      <p class="bubble" dir="auto">
        {children}
      </p>
    </div>
  )
}

/** Attachments are named, never fetched. */
function ClientMessage({ entry }: { entry: HistoryEntry }): VNode {
  const media = entry.input?.media
  const kind = isRecord(media) && typeof media.type === 'string' ? `: ${media.type}` : ''
  const hasMedia = Boolean(media) && !['{}', '[]'].includes(asText(media))
  const text = field(entry, 'text')
  return (
    <Bubble side="client" who={t('Client', 'Клиент')} at={entry.at}>
      {text}
      {hasMedia ? <em>{t('Attachment', 'Вложение') + kind}</em> : !text && <em>{t('No text', 'Без текста')}</em>}
    </Bubble>
  )
}

function Entry({ entry }: { entry: HistoryEntry }): VNode {
  const { type, plan, at, actor } = entry
  const outcome = outcomeOf(plan)
  const isByOperator = type.startsWith('operator.')
  const sentText = type === 'operator.reply' ? field(entry, 'text') : outcome === 'sent' ? plan?.approved_text : null
  const who =
    type === 'operator.approve'
      ? t(`Approved by ${actor}`, `Одобрено: ${actor}`)
      : isByOperator
        ? actor
        : t('Bot', 'Бот')
  const speaksForItself = type === 'message' || type === 'draft.ready' || (isByOperator && Boolean(sentText))
  return (
    <li>
      {type === 'message' && <ClientMessage entry={entry} />}
      {type === 'draft.ready' && (
        <Bubble side="draft" who={t('Draft', 'Черновик')} at={at}>
          {field(entry, 'text')}
        </Bubble>
      )}
      {!speaksForItself && (
        <p class="event">
          {describeEntry(entry)} · {formatTime(at)}
        </p>
      )}
      {sentText && (
        <Bubble side="sent" who={who} at={at}>
          {sentText}
        </Bubble>
      )}
      {plan && (
        <details class="why" data-side={sentText ? 'sent' : type === 'message' ? 'client' : 'event'}>
          <summary>
            {outcome !== 'sent' && `${word(OUTCOMES, outcome)} · `}
            {outcome === 'draft' && `${describeGoal(plan.response_goal)} · `}
            <u>{t('Why?', 'Почему?')}</u>
          </summary>
          <PlanFacts {...entry} plan={plan} />
        </details>
      )}
      {outcome === 'sent' && !sentText && plan?.response_goal && (
        <Bubble side="bot" who={t('Bot, in its own words', 'Бот, своими словами')} at={at}>
          <GoalLine goal={plan.response_goal} />
        </Bubble>
      )}
    </li>
  )
}

interface Props {
  entries: HistoryEntry[]
  /** The draft that the composer shows, and that is left out here. */
  pendingId: string | undefined
  showEarlier: (() => void) | null
}

export function Timeline({ entries, pendingId, showEarlier }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null)
  const follows = useRef(true)
  useLayoutEffect(() => {
    const box = frame.current as HTMLDivElement
    const toEnd = (): void => void (follows.current && box.scrollTo(0, box.scrollHeight))
    toEnd()
    const observer = new ResizeObserver(toEnd)
    observer.observe(box)
    return () => observer.disconnect()
  }, [entries.at(-1)?.seq])

  // Drafts that were approved word for word would otherwise be read twice.
  const sentTexts = new Map(
    entries.flatMap((entry) =>
      entry.type === 'operator.approve' ? [[field(entry, 'plan_id'), entry.plan?.approved_text]] : [],
    ),
  )
  const isRepeat = (entry: HistoryEntry): boolean =>
    entry.type === 'draft.ready' &&
    (field(entry, 'plan_id') === pendingId || sentTexts.get(field(entry, 'plan_id')) === field(entry, 'text'))

  return (
    <div
      class="timeline"
      ref={frame}
      onScroll={({ currentTarget: box }) => {
        follows.current = box.scrollHeight - box.scrollTop - box.clientHeight < FOLLOW_WITHIN_PX
      }}
    >
      {showEarlier && (
        <div class="more">
          <Button onClick={showEarlier}>{t('Show earlier', 'Показать ранние')}</Button>
        </div>
      )}
      <ol aria-label={t('Conversation', 'Переписка')}>
        {entries.map((entry) => !isRepeat(entry) && <Entry key={entry.seq} entry={entry} />)}
      </ol>
    </div>
  )
}
