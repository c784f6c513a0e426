import type { VNode } from 'preact'
import type { HealthFault, TenantHealth } from '../../contract/health.js'
import { KINDS } from '../connections/kinds.js'
import { useCell } from '../lib/cell.js'
import { link, place } from '../lib/route.js'
import type { Me } from '../shell/session.js'
import { Icon } from '../ui/icon.js'
import { Button } from '../ui/parts.js'
import { describeFault } from '../words/faults.js'
import { formatCapped, formatTime } from '../words/format.js'
import { t } from '../words/language.js'
import { lacksSender, ownSenders } from './sending.js'
import { useHealth } from './use-health.js'

function describeFailing({ connection, type, since, code }: HealthFault): string {
  const kind = t(...KINDS[type].title)
  const name =
    connection === null || connection === type ? kind : t(`${kind} “${connection}”`, `${kind} «${connection}»`)
  const time = since === null ? '' : `${t(' since', ' с')} ${formatTime(since)}`
  return `${t(`${name} has been failing${time}.`, `${name}: сбой${time}.`)} ${describeFault(code)}`
}

/** The first fault in full, and the rest as a count. */
function describeTrouble({ failing: [first, ...others], deliveries }: TenantHealth): string {
  const stuck = deliveries.dead + deliveries.failing
  return [
    first && describeFailing(first),
    others.length > 0 && `${t('Other connections failing', 'Других подключений со сбоем')}: ${others.length}.`,
    stuck > 0 && `${t('Not delivered', 'Не доставлено')}: ${formatCapped(stuck, deliveries.count_limit)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

function Line({ tenant, me, health }: { tenant: string; me: Me; health: TenantHealth }): VNode | null {
  const { page } = useCell(place)
  const told = useCell(ownSenders)
  const isAdmin = me.role === 'admin'
  const linkTo = (target: string, label: string): VNode | false =>
    target !== page && <a href={link(tenant, target)}>{label}</a>
  const trouble = describeTrouble(health)
  if (trouble) {
    const isConnection = health.failing.some(({ connection }) => connection !== null)
    const isStuck = health.deliveries.dead + health.deliveries.failing > 0
    return (
      <div class="health" data-tone="bad">
        <Icon name="alert" />
        <p>
          {trouble} {isConnection && !isAdmin && t('Tell an administrator.', 'Сообщите администратору.')}{' '}
          {isConnection && isAdmin && linkTo('connections', t('Check the connection', 'Проверить подключение'))}{' '}
          {isStuck && linkTo('deliveries', t('See what is stuck', 'Что не доставлено'))}
        </p>
      </div>
    )
  }
  // The guide says so itself, and first has the shop named.
  if (page === 'setup' || !lacksSender(health, tenant, told)) return null
  return (
    <div class="health" data-tone="warn">
      <Icon name="plug" />
      <p>
        {t(
          'No channel or executor is connected, so this service sends nothing to clients.',
          'Не подключён ни канал, ни исполнитель: сам сервис клиентам ничего не отправляет.',
        )}{' '}
        {isAdmin && linkTo('connections', t('Connect one', 'Подключить'))}
      </p>
      <Button
        look="quiet"
        icon="cross"
        label={t('Hide: our own system sends the replies', 'Скрыть: ответы отправляет наша система')}
        onClick={() => ownSenders.set(`${told}\n${tenant}`)}
      />
    </div>
  )
}

/** On every page, for as long as something needs attention. */
export function HealthLine({ tenant, me }: { tenant: string; me: Me }): VNode {
  const health = useHealth(tenant)
  return (
    <div class="health-slot" aria-live="polite">
      {health && <Line tenant={tenant} me={me} health={health} />}
    </div>
  )
}
