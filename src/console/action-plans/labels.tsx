// What the list and a plan's page both say of a plan.
import type { VNode } from 'preact'
import type { VersionSummary } from '../../contract/authoring.js'
import type { FieldError } from '../../contract/problem.js'
import { link } from '../lib/route.js'
import { Badge, Notice } from '../ui/parts.js'
import { type Phrase, t } from '../words/language.js'
import type { Usage } from './usage.js'

const STATUSES: Record<VersionSummary['status'], Phrase> = {
  drafting: ['Unfinished', 'Не закончена'],
  awaiting_approval: ['Awaiting approval', 'Ждёт одобрения'],
  approved: ['Approved', 'Одобрена'],
  sent_back: ['Sent back', 'Возвращена'],
  replaced: ['Replaced', 'Заменена'],
}

export function describeStatus(status: VersionSummary['status']): string {
  return t(...STATUSES[status])
}

export function nameVersion(version: number): string {
  return t(`Version ${version}`, `Версия ${version}`)
}

export function UsageBadge({ usage: { isOn, isTenantWide } }: { usage: Usage }): VNode {
  if (!isOn) return <Badge tone="none">{t('Off', 'Выключен')}</Badge>
  return <Badge tone="good">{isTenantWide ? t('On', 'Включён') : t('On for some accounts', 'Включён частично')}</Badge>
}

export function Findings({ tone, findings }: { tone: 'warn' | 'bad'; findings: readonly FieldError[] }): VNode {
  return (
    <Notice tone={tone}>
      <ul class="plain">
        {findings.map(({ path, message }, index) => (
          <li key={index}>
            {path && <code>{path}</code>} {message}
          </li>
        ))}
      </ul>
    </Notice>
  )
}

export function NoModel({ tenant }: { tenant: string }): VNode {
  return (
    <Notice tone="info">
      <p>
        {t(
          'No model is connected, so none can write a plan. You can still paste or upload a document.',
          'Модель не подключена, поэтому написать план некому. Готовый документ можно вставить или загрузить.',
        )}
      </p>
      <a class="button" href={link(tenant, 'connections')}>
        {t('Connect a model', 'Подключить модель')}
      </a>
    </Notice>
  )
}
