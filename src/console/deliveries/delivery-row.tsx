import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DeliveryDetails, DetailedDelivery } from '../../contract/deliveries.js'
import { link } from '../lib/route.js'
import { Badge, Button } from '../ui/parts.js'
import { describeFault } from '../words/faults.js'
import { formatTime } from '../words/format.js'
import { nameOf } from '../words/inbox.js'
import { type Phrase, t, word } from '../words/language.js'
import { ACTIONS, describeGoal } from '../words/vocabulary.js'

const AUTHORS: Record<NonNullable<DeliveryDetails['reply']>['from'], Phrase> = {
  bot: ['The bot’s reply', 'Ответ бота'],
  operator: ['An operator’s reply', 'Ответ оператора'],
  draft: ['A draft to be written', 'Подготовка черновика'],
  notice: ['A notice to the client', 'Уведомление клиенту'],
}

const FATES: Record<Exclude<DeliveryDetails['for_client'], 'goes' | null>, Phrase> = {
  muted: [
    'A retry will not send this to the client: the bot has been stopped here. A person must answer.',
    'Повтор не отправит это клиенту: бот здесь остановлен. Ответить должен человек.',
  ],
  outdated: [
    'A retry will not send this to the client: the dialog has moved on.',
    'Повтор не отправит это клиенту: диалог ушёл дальше.',
  ],
  sent: ['The client has this already, and will not get it twice.', 'Клиент это уже получил и не получит дважды.'],
}

export function clientOf({ details, dialog_id: dialogId }: DetailedDelivery): string {
  return details ? nameOf({ client: details.client, dialog_id: dialogId }) : dialogId
}

function Contents({ reply, actions }: DeliveryDetails): VNode {
  return (
    <>
      {reply && (
        <p>
          {word(AUTHORS, reply.from)}
          {reply.text !== null ? (
            <>
              : <q dir="auto">{reply.text}</q>
            </>
          ) : (
            reply.goal && `: ${describeGoal(reply.goal)}`
          )}
        </p>
      )}
      {reply?.from !== 'notice' && actions.length > 0 && (
        <p>
          {t('Actions', 'Действия')}: {actions.map((type) => word(ACTIONS, type)).join(', ')}
        </p>
      )}
      {!reply && actions.length === 0 && <p>{t('An update, with no reply', 'Обновление без ответа клиенту')}</p>}
    </>
  )
}

function Standing({ status, attempts }: DetailedDelivery): VNode {
  if (status === 'dead') return <Badge tone="bad">{t('Stopped', 'Попытки прекращены')}</Badge>
  if (attempts > 0) return <Badge tone="warn">{t('Still being tried', 'Попытки продолжаются')}</Badge>
  return <Badge>{t('Waits its turn', 'Ждёт очереди')}</Badge>
}

interface Props {
  tenant: string
  delivery: DetailedDelivery
  /** Absent for a key that may only read. */
  act: { isBusy: boolean; retry(): void; discard(): void } | undefined
}

export function DeliveryRow({ tenant, delivery, act }: Props): VNode {
  const { details, error_code: code, last_error: error, attempts } = delivery
  const [wasAsked, setAsking] = useState(false)
  const isAsking = wasAsked && delivery.status === 'dead'
  const fate = details?.for_client
  const dialog = link(tenant, 'inbox', delivery.dialog_id)
  return (
    <li class="stuck" data-plan={delivery.plan_id}>
      <div>
        <div class="row">
          <a href={dialog}>
            <bdi>{clientOf(delivery)}</bdi>
          </a>
          <Standing {...delivery} />
          <small>{formatTime(delivery.queued_at)}</small>
        </div>
        {details && <Contents {...details} />}
        {code && attempts > 0 && <p class="muted">{describeFault(code)}</p>}
        {fate && fate !== 'goes' && <p class="fate">{word(FATES, fate)}</p>}
        <details>
          <summary>{t('For a developer', 'Для разработчика')}</summary>
          <small>
            <bdi>{error ?? t('Not tried yet', 'Попыток ещё не было')}</bdi> · {t('attempts', 'попыток')}: {attempts} ·{' '}
            {delivery.lane} · {delivery.plan_id}
          </small>
        </details>
      </div>
      <div class="row">
        {fate === 'muted' && (
          <a class="button primary" href={dialog}>
            {t('Answer the client', 'Ответить клиенту')}
          </a>
        )}
        {act && (
          <Button disabled={act.isBusy} onClick={isAsking ? act.discard : act.retry}>
            {isAsking ? t('Yes, never deliver it', 'Да, не доставлять') : t('Retry', 'Повторить')}
          </Button>
        )}
        {act && delivery.status === 'dead' && (
          <Button look="quiet" disabled={act.isBusy} onClick={() => setAsking(!isAsking)}>
            {isAsking ? t('Keep it', 'Оставить') : t('Remove…', 'Убрать…')}
          </Button>
        )}
      </div>
    </li>
  )
}
