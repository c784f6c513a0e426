// What came of a retry. Its answer says only that the plan is queued, so the result is read from the queue.
import type { VNode } from 'preact'
import type { Delivery } from '../../contract/answers.js'
import type { DetailedDelivery, Retried } from '../../contract/deliveries.js'
import type { TenantHealth } from '../../contract/health.js'
import { readList, tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { link } from '../lib/route.js'
import { useLoad } from '../lib/use-load.js'
import { Failure, Notice } from '../ui/parts.js'
import { describeFault } from '../words/faults.js'
import { formatCapped, formatCount } from '../words/format.js'
import { t } from '../words/language.js'
import { clientOf } from './delivery-row.js'

type Told = [tone: 'good' | 'warn' | 'bad' | 'info', words: string]

function resultOf(before: DetailedDelivery, now: Delivery | undefined): Told {
  if (!now) {
    const fate = before.details?.for_client
    if (fate === 'muted')
      return [
        'warn',
        t('The client got nothing. A person must answer.', 'Клиент ничего не получил. Ответить должен человек.'),
      ]
    return fate === 'outdated' || fate === 'sent'
      ? [
          'info',
          t(
            'It has left the queue, with nothing sent to the client.',
            'Убрано из очереди, клиенту ничего не отправлено.',
          ),
        ]
      : ['good', t('It was accepted this time.', 'На этот раз принято.')]
  }
  const attemptsBefore = before.status === 'dead' ? 0 : before.attempts
  if (now.attempts <= attemptsBefore)
    return ['info', t('Queued again. No result yet.', 'Снова в очереди. Результата пока нет.')]
  return ['bad', `${t('The retry failed.', 'Повтор не удался.')} ${describeFault(now.error_code ?? 'other')}`]
}

export function RetryResult({ tenant, before }: { tenant: string; before: DetailedDelivery }): VNode {
  const { dialog_id: dialogId, plan_id: planId, lane } = before
  const queue = useLoad(
    () => readList<Delivery>(tenantPath(tenant, 'deliveries'), Number.POSITIVE_INFINITY, { dialog_id: dialogId }),
    [],
  )
  useLiveReload(queue.reload, dialogId)
  if (!queue.data) return <Failure error={queue.error} retry={queue.reload} />
  const [tone, words] = resultOf(
    before,
    queue.data.items.find((item) => item.plan_id === planId && item.lane === lane),
  )
  return (
    <Notice tone={tone}>
      <p>
        <a href={link(tenant, 'inbox', dialogId)}>
          <bdi>{clientOf(before)}</bdi>
        </a>
        : {words}
      </p>
    </Notice>
  )
}

export function RetryAllResult({
  tenant,
  result,
  health,
}: {
  tenant: string
  result: Retried
  health: TenantHealth
}): VNode {
  const { pending, failing, dead, count_limit: limit } = health.deliveries
  const [stuck, onTheirWay] = [dead + failing, pending - failing]
  const counts = [
    `${t('Tried again', 'Повторено')}: ${formatCount(result.retried)}.`,
    onTheirWay > 0 && `${t('On their way', 'В пути')}: ${formatCapped(onTheirWay, limit)}.`,
    stuck > 0 && `${t('Still not delivered', 'По-прежнему не доставлено')}: ${formatCapped(stuck, limit)}.`,
    stuck + onTheirWay === 0 && t('The queue is empty now.', 'Очередь теперь пуста.'),
    result.muted > 0 &&
      `${t('Not sent to the client, so a person must answer', 'Не уйдёт клиенту, ответить должен человек')}: ${formatCount(result.muted)}.`,
  ]
  return (
    <Notice tone={stuck > 0 ? 'bad' : result.muted > 0 ? 'warn' : onTheirWay > 0 ? 'info' : 'good'}>
      <p>{counts.filter(Boolean).join(' ')}</p>
      {result.muted > 0 && (
        <a class="button" href={link(tenant, 'inbox')}>
          {t('Go to the inbox', 'К входящим')}
        </a>
      )}
    </Notice>
  )
}
