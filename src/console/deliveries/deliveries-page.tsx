import type { VNode } from 'preact'
import { useCallback, useEffect, useRef, useState } from 'preact/hooks'
import type { DetailedDelivery, Retried } from '../../contract/deliveries.js'
import type { TenantHealth } from '../../contract/health.js'
import { call, request, tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { reloadHealth, useHealth } from '../health/use-health.js'
import { useTask } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Button, Empty, Failure, PageFrame, Segments, Skeleton } from '../ui/parts.js'
import { Records, useList } from '../ui/records.js'
import { formatCapped } from '../words/format.js'
import { t } from '../words/language.js'
import { DeliveryRow } from './delivery-row.js'
import { RetryAllResult, RetryResult } from './results.js'

/** For plans that are new to the list. Those on it are followed live. */
const REREAD_MS = 5000
const STATUSES = { stuck: ['Not delivered', 'Не доставлены'], pending: ['Queued', 'В очереди'] } as const

/** The tick is only for a tenant whose plans do get through. */
function NoRows({ status, health }: { status: string; health: TenantHealth | undefined }): VNode {
  if (!health) return <Skeleton />
  const { pending, failing, dead, count_limit: limit } = health.deliveries
  if (!health.sending.is_set_up)
    return <Empty icon="plug" title={t('There is nowhere to deliver to', 'Доставлять пока некуда')} />
  if (health.failing.length > 0 || dead + failing > 0)
    return (
      <Empty icon="alert" title={t('This list is empty, but something is failing', 'Список пуст, но есть сбой')}>
        <p>{t('The line at the top says what.', 'Подробности — в строке наверху.')}</p>
      </Empty>
    )
  if (status === 'pending') return <Empty icon="check" title={t('The queue is empty', 'Очередь пуста')} />
  return pending > 0 ? (
    <Empty icon="clock" title={`${t('On their way', 'В пути')}: ${formatCapped(pending, limit)}`} />
  ) : (
    <Empty icon="check" title={t('No failed deliveries', 'Недоставленного нет')} />
  )
}

export function DeliveriesPage({ tenant, me }: PageProps): VNode {
  const [status, setStatus] = useState('stuck')
  const [last, setLast] = useState<{ one: DetailedDelivery } | { all: Retried } | null>(null)
  const health = useHealth(tenant)
  const list = useList<DetailedDelivery>(tenantPath(tenant, 'deliveries'), { status, details: 'true' })
  const task = useTask()
  // The health comes first, so that an empty list never stands beside an older, better one.
  const reload = useCallback(() => reloadHealth(tenant).then(list.reload), [list.reload])
  useEffect(() => {
    const timer = setInterval(reload, REREAD_MS)
    return () => clearInterval(timer)
  }, [reload])
  const listed = useRef(new Set<string>()).current
  for (const { dialog_id: dialogId } of list.data?.items ?? []) listed.add(dialogId)
  useLiveReload(
    reload,
    useCallback((dialogId: string) => listed.has(dialogId), []),
  )

  const change = (work: () => Promise<typeof last>) => (): Promise<void> =>
    task.run(async () => {
      setLast(null)
      setLast(await work().finally(reload))
    })
  const path = (...parts: string[]): string => tenantPath(tenant, 'deliveries', ...parts)
  const retryAll = change(async () => ({ all: await call<Retried>(path('retry'), { method: 'POST' }) }))
  const actOn = (one: DetailedDelivery): Parameters<typeof DeliveryRow>[0]['act'] => ({
    isBusy: task.isBusy,
    retry: change(() => call(path(one.plan_id, 'retry'), { method: 'POST' }).then(() => ({ one }))),
    discard: change(() => request(path(one.plan_id), { method: 'DELETE' }).then(() => null)),
  })

  const isAdmin = me.role === 'admin'
  return (
    <PageFrame
      title={t('Deliveries', 'Доставка')}
      lead={t(
        'Replies and actions that a channel, an executor or a payment provider has not taken. Each is tried for a day, unless it is refused outright.',
        'Ответы и действия, которые не принял канал, исполнитель или платёжный сервис. Попытки идут сутки, если нет прямого отказа.',
      )}
      tools={
        <div class="row">
          <Segments label={t('Show', 'Показать')} options={STATUSES} value={status} onChange={setStatus} />
          {isAdmin && status === 'stuck' && (
            <Button disabled={task.isBusy || !list.data?.items.length} onClick={retryAll}>
              {t('Retry all', 'Повторить все')}
            </Button>
          )}
        </div>
      }
    >
      <Failure error={task.error} />
      {last && 'one' in last && <RetryResult tenant={tenant} before={last.one} />}
      {last && 'all' in last && health && <RetryAllResult tenant={tenant} result={last.all} health={health} />}
      <Records list={list} empty={<NoRows status={status} health={health} />}>
        {(delivery) => (
          <DeliveryRow
            key={`${delivery.plan_id} ${delivery.lane}`}
            tenant={tenant}
            delivery={delivery}
            act={isAdmin ? actOn(delivery) : undefined}
          />
        )}
      </Records>
    </PageFrame>
  )
}
