import type { VNode } from 'preact'
import type { EscalationEntry } from '../../contract/escalation-entry.js'
import { tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { link } from '../lib/route.js'
import type { PageProps } from '../shell/session.js'
import { Badge, Empty, PageFrame } from '../ui/parts.js'
import { Records, useList } from '../ui/records.js'
import { describeEscalation } from '../words/escalations.js'
import { formatTime } from '../words/format.js'
import { t } from '../words/language.js'

export function EscalationsPage({ tenant }: PageProps): VNode {
  const list = useList<EscalationEntry>(tenantPath(tenant, 'escalations'), { order: 'newest' })
  useLiveReload(list.reload)
  const empty = (
    <Empty icon="check" title={t('The log is empty', 'Журнал пуст')}>
      <p>
        {t('No safety check or limit has stopped the bot.', 'Ни одна проверка и ни один лимит не останавливали бота.')}
      </p>
    </Empty>
  )
  return (
    <PageFrame
      title={t('Escalation log', 'Журнал эскалаций')}
      lead={t(
        'Each time that every possible reply was rejected, newest first.',
        'Случаи, когда были отклонены все варианты ответа. Сначала новые.',
      )}
    >
      <Records list={list} empty={empty}>
        {(entry) => (
          <li key={entry.log_entry_id}>
            <div>
              {entry.dialog_id === null ? (
                <strong>{t('Another agent’s loop', 'Цикл другого агента')}</strong>
              ) : (
                <a href={link(tenant, 'inbox', entry.dialog_id)}>{entry.dialog_id}</a>
              )}
              <p>{describeEscalation(entry)}</p>
              {/* Another agent names its checks in its own words, which only the logged sentences hold. */}
              {entry.dialog_id === null && (
                <p class="muted">
                  {entry.escalation_reason} {entry.fallback_details}
                </p>
              )}
              <small>
                {formatTime(entry.timestamp)} · {t('loop', 'цикл')} {entry.loop_id}
              </small>
            </div>
            {entry.fallback_triggered ? (
              <Badge tone="draft">
                {entry.dialog_id === null
                  ? t('Planned again', 'Планируется заново')
                  : t('Holding reply', 'Запасной ответ')}
              </Badge>
            ) : (
              <Badge tone="escalated">{t('Operator called', 'Вызван оператор')}</Badge>
            )}
          </li>
        )}
      </Records>
    </PageFrame>
  )
}
