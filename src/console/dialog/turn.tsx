import type { VNode } from 'preact'
import type { Goal } from '../../../machines/vocabulary.js'
import type { ReplyStatus, TranscriptItem } from '../../contract/conversation.js'
import { Icon, type IconName } from '../ui/icon.js'
import { formatTime } from '../words/format.js'
import { type Phrase, t, word } from '../words/language.js'
import { describeGoal, EVENTS } from '../words/vocabulary.js'
import { Attachment } from './attachment.js'
import type { Send } from './sends.js'

const STATUSES: Record<ReplyStatus, [IconName, label: Phrase, meaning: Phrase]> = {
  queued: [
    'clock',
    ['Queued', 'В очереди'],
    ['No executor or channel has taken it yet', 'Исполнитель или канал его ещё не принял'],
  ],
  unconfirmed: [
    'send',
    ['Not confirmed', 'Не подтверждено'],
    ['Nobody has said that it was sent', 'Никто не подтвердил отправку'],
  ],
  sent: ['check', ['Sent', 'Отправлено'], ['Its sending was confirmed', 'Отправка подтверждена']],
  failed: ['alert', ['Not delivered', 'Не доставлено'], ['The client did not get it', 'Клиент его не получил']],
  not_sent: ['cross', ['Not sent', 'Не отправлено'], ['The dialog moved on first', 'Диалог успел уйти дальше']],
}

function Status({ status }: { status: ReplyStatus }): VNode {
  const [icon, label, meaning] = STATUSES[status]
  return (
    <span class="delivery" title={t(...meaning)}>
      <Icon name={icon} />
      {t(...label)}
    </span>
  )
}

function speakerOf({ from, author, notice }: TranscriptItem, client: string | null): string {
  if (notice) return word(EVENTS, `timer.${notice}_notice`)
  if (from === 'client') return client ?? t('Client', 'Клиент')
  if (from === 'note') return `${t('Note', 'Заметка')} · ${author}`
  if (from === 'operator') return author ?? t('Operator', 'Оператор')
  return author ? t(`Bot, approved by ${author}`, `Бот, одобрено: ${author}`) : t('Bot', 'Бот')
}

interface Props {
  item: TranscriptItem
  client: string | null
  /** Stands in for words that the executor has not reported. */
  goal: Goal | null
}

export function Turn({ item, client, goal }: Props): VNode {
  const { from, text, media, status, at, edited, notice } = item
  // No words are missing from a reply that was never to go out.
  const missing =
    status === 'not_sent' ? t('Reply withdrawn', 'Ответ отменён') : t('Words not reported', 'Текст не получен')
  const unworded = from === 'bot' ? `${missing}${goal ? ` · ${describeGoal(goal)}` : ''}` : t('No text', 'Без текста')
  return (
    <div class="turn" data-from={from} data-status={status} data-notice={notice}>
      <div class="bubble">
        {text && <p dir="auto">{text}</p>}
        {media.map((each, index) => (
          <Attachment key={index} media={each} />
        ))}
        {!text && media.length === 0 && <em>{unworded}</em>}
      </div>
      <small>
        <bdi>{speakerOf(item, client)}</bdi> <time dateTime={at}>{formatTime(at)}</time>{' '}
        {edited && <i>{t('edited', 'изменено')}</i>}
        {status && <Status status={status} />}
      </small>
    </div>
  )
}

export function DraftTurn({ text }: { text: string }): VNode {
  return (
    <div class="turn" data-from="draft">
      <div class="bubble">
        <p dir="auto">{text}</p>
      </div>
      <small>{t('Draft for approval', 'Черновик на одобрение')}</small>
    </div>
  )
}

/** Words that have left the box, and are not in the transcript yet. */
export function OutgoingTurn({ send: { event, state } }: { send: Send }): VNode {
  return (
    <div class="turn" data-from={event.type === 'operator.note' ? 'note' : 'operator'} data-status="outgoing">
      <div class="bubble">
        <p dir="auto">{String(event.text)}</p>
      </div>
      <small class="delivery">
        <Icon name="clock" />
        {state === 'unknown' ? t('No answer from the service', 'Сервис не ответил') : t('Sending…', 'Отправляется…')}
      </small>
    </div>
  )
}
