import type { ComponentChildren, VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { Reason } from '../../../machines/reasons.js'
import type { DetailedEntry, Details, Handover } from '../../contract/handovers.js'
import { own } from '../../contract/json.js'
import { tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { link } from '../lib/route.js'
import type { PageProps } from '../shell/session.js'
import { Badge, Empty, PageFrame, Segments } from '../ui/parts.js'
import { PERIODS } from '../ui/periods.js'
import { Records, useList } from '../ui/records.js'
import { describeBreach, describeEscalation } from '../words/escalations.js'
import { daysAgo, formatTime } from '../words/format.js'
import { nameOf } from '../words/inbox.js'
import { type Glossary, t, word } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { CAUSES } from '../words/vocabulary.js'

const VIEWS: Glossary = {
  handovers: ['Passed to a person', 'Переданы человеку'],
  rejections: ['Stopped by a check', 'Остановлены проверкой'],
}

type AboutProps = Details & { tenant: string; dialogId: string; children: ComponentChildren }

function About({ tenant, dialogId, client, breaches, children }: AboutProps): VNode {
  return (
    <>
      <a href={link(tenant, 'inbox', dialogId)}>{nameOf({ client, dialog_id: dialogId })}</a>
      {children}
      {breaches.map(describeBreach).map((line) => (
        <p key={line}>{line}</p>
      ))}
    </>
  )
}

/** A dead plan's cause is a server's own error, which Deliveries puts in words. */
function describeWhy(why: Reason): string {
  return why.reason_code === 'plan_dead'
    ? t('The channel or the executor did not take it', 'Канал или исполнитель его не принял')
    : describeReason(why)
}

function Handovers({ tenant, days }: { tenant: string; days: string }): VNode {
  const since = useMemo(() => daysAgo(Number(days)), [days])
  const list = useList<Handover>(tenantPath(tenant, 'handovers'), { since })
  useLiveReload(list.reload)
  const empty = <Empty icon="check" title={t('None in this period', 'За этот период эскалаций нет')} />
  return (
    <Records list={list} empty={empty}>
      {({ dialog_id: dialogId, seq, at, cause, actor, why, ...details }) => (
        <li key={`${seq} ${dialogId}`}>
          <div>
            <About tenant={tenant} dialogId={dialogId} {...details}>
              {cause === 'takeover' ? (
                <p>{`${t('Operator', 'Оператор')}: ${actor}`}</p>
              ) : (
                why && details.breaches.length === 0 && <p>{describeWhy(why)}</p>
              )}
            </About>
            <small>{formatTime(at)}</small>
          </div>
          <Badge tone={cause === 'takeover' ? 'none' : 'escalated'}>{word(CAUSES, cause)}</Badge>
        </li>
      )}
    </Records>
  )
}

function Rejection({ tenant, entry }: { tenant: string; entry: DetailedEntry }): VNode {
  const { dialog_id: dialogId, client, breaches = [] } = entry
  return (
    <li>
      <div>
        {dialogId !== null && client ? (
          <About tenant={tenant} dialogId={dialogId} client={client} breaches={breaches}>
            <p>{describeEscalation(entry)}</p>
          </About>
        ) : (
          <>
            <strong>
              {t('Another agent’s loop', 'Цикл другого агента')} {entry.loop_id}
            </strong>
            <p>{describeEscalation(entry)}</p>
            {/* Another agent names its checks in its own words, which only the logged sentences hold. */}
            <p class="muted">
              {entry.escalation_reason} {entry.fallback_details}
            </p>
          </>
        )}
        <small>{formatTime(entry.timestamp)}</small>
      </div>
      {entry.fallback_triggered ? (
        <Badge tone="draft">
          {dialogId === null ? t('Planned again', 'Планируется заново') : t('Holding reply', 'Запасной ответ')}
        </Badge>
      ) : (
        <Badge tone="escalated">{t('Operator called', 'Вызван оператор')}</Badge>
      )}
    </li>
  )
}

function Rejections({ tenant }: { tenant: string }): VNode {
  const list = useList<DetailedEntry>(tenantPath(tenant, 'escalations'), { order: 'newest', details: 'true' })
  useLiveReload(list.reload)
  const empty = (
    <Empty icon="check" title={t('The log is empty', 'Журнал пуст')}>
      <p>
        {t('No safety check or limit has stopped the bot.', 'Ни одна проверка и ни один лимит не останавливали бота.')}
      </p>
    </Empty>
  )
  return (
    <Records list={list} empty={empty}>
      {(entry) => <Rejection key={entry.log_entry_id} tenant={tenant} entry={entry} />}
    </Records>
  )
}

/** Stats links here with its period as the item. */
export function EscalationsPage({ tenant, item = '' }: PageProps): VNode {
  const [view, setView] = useState('handovers')
  const [days, setDays] = useState(own(PERIODS, item) ? item : '7')
  const isHandovers = view === 'handovers'
  return (
    <PageFrame
      title={t('Escalation log', 'Журнал эскалаций')}
      lead={
        isHandovers
          ? t('Every escalation that Stats counts, newest first.', 'Все эскалации из статистики. Сначала новые.')
          : t(
              'Each time that every possible reply was rejected, newest first.',
              'Случаи, когда были отклонены все варианты ответа. Сначала новые.',
            )
      }
    >
      <div class="row">
        <Segments label={t('Show', 'Показать')} options={VIEWS} value={view} onChange={setView} />
        {isHandovers && <Segments label={t('Period', 'Период')} options={PERIODS} value={days} onChange={setDays} />}
      </div>
      {isHandovers ? <Handovers tenant={tenant} days={days} /> : <Rejections tenant={tenant} />}
    </PageFrame>
  )
}
