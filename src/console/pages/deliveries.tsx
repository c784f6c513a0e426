import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { Delivery } from '../../contract/answers.js'
import { call, tenantPath } from '../api/http.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Badge, Button, Empty, Failure, Notice, PageFrame, Segments } from '../ui/parts.js'
import { Records, useList } from '../ui/records.js'
import { formatTime } from '../words/format.js'
import { type Phrase, t, word } from '../words/language.js'

/** Deliveries are not on the change stream. */
const REREAD_MS = 5000
const STATUSES = { dead: ['Failed', 'Не доставлены'], pending: ['Queued', 'В очереди'] } as const
const LANES: Record<Delivery['lane'], Phrase> = {
  main: ['Plan', 'План'],
  actions: ['Actions', 'Действия'],
  payments: ['Payment', 'Оплата'],
}

export function DeliveriesPage({ tenant, me }: PageProps): VNode {
  const [status, setStatus] = useState('dead')
  const [retried, setRetried] = useState<string | null>(null)
  const list = useList<Delivery>(tenantPath(tenant, 'deliveries'), { status })
  const task = useTask()
  useEffect(() => {
    const timer = setInterval(list.reload, REREAD_MS)
    return () => clearInterval(timer)
  }, [list.reload])

  async function retry({ plan_id: planId, dialog_id: dialogId }: Delivery): Promise<void> {
    setRetried(null)
    await call(tenantPath(tenant, 'deliveries', planId, 'retry'), { method: 'POST' })
    setRetried(dialogId)
    await list.reload()
  }

  const title =
    status === 'dead'
      ? t('No failed deliveries', 'Недоставленных планов нет')
      : t('The queue is empty', 'Очередь пуста')
  return (
    <PageFrame
      title={t('Deliveries', 'Доставка')}
      lead={t(
        'Plans that an executor, a channel or a payment provider has not taken. A failed one is not tried again by itself.',
        'Планы, которые не принял исполнитель, канал или платёжный сервис. Недоставленные сами не повторяются.',
      )}
      tools={<Segments label={t('Show', 'Показать')} options={STATUSES} value={status} onChange={setStatus} />}
    >
      <Failure error={task.error} />
      {retried !== null && (
        <Notice tone="good">
          {t(`The plan for ${retried} is queued again.`, `План для ${retried} снова в очереди.`)}
        </Notice>
      )}
      <Records list={list} empty={<Empty icon="check" title={title} />}>
        {(delivery) => (
          <li key={`${delivery.plan_id} ${delivery.lane}`}>
            <div>
              <div class="row">
                <a href={link(tenant, 'inbox', delivery.dialog_id)}>{delivery.dialog_id}</a>
                <Badge>{word(LANES, delivery.lane)}</Badge>
              </div>
              <p>{delivery.last_error ?? t('Not tried yet', 'Попыток ещё не было')}</p>
              <small>
                {formatTime(delivery.queued_at)} · {t('attempts', 'попыток')}: {delivery.attempts} · {delivery.plan_id}
              </small>
            </div>
            {me.role === 'admin' && (
              <Button disabled={task.isBusy} onClick={() => task.run(() => retry(delivery))}>
                {t('Retry', 'Повторить')}
              </Button>
            )}
          </li>
        )}
      </Records>
    </PageFrame>
  )
}
