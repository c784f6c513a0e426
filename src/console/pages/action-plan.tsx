import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { AuthoringView } from '../../contract/authoring.js'
import { stringifyJson } from '../../contract/json.js'
import type { FieldError } from '../../contract/problem.js'
import { call, problemOf, tenantPath } from '../api/http.js'
import { useLoad, useTask } from '../lib/use-load.js'
import { Diagram } from '../ui/diagram.js'
import { Await, Badge, Button, Card, Failure, Notice, PageFrame } from '../ui/parts.js'
import { type Phrase, t } from '../words/language.js'

type Status = AuthoringView['status']

const STATUSES: Record<Status, [tone: string, ...Phrase]> = {
  drafting: ['none', 'Being written', 'В работе'],
  awaiting_approval: ['draft', 'Awaiting approval', 'Ждёт одобрения'],
  approved: ['sent', 'Approved', 'Одобрен'],
}

export function StatusBadge({ status }: { status: Status }): VNode {
  const [tone, ...phrase] = STATUSES[status]
  return <Badge tone={tone}>{t(...phrase)}</Badge>
}

export function describeVersions({
  version,
  approved_version: approved,
}: Pick<AuthoringView, 'version' | 'approved_version'>): string {
  const latest = t(`Version ${version}`, `Версия ${version}`)
  return approved === null || approved === version
    ? latest
    : `${latest} · ${t(`version ${approved} is approved`, `одобрена версия ${approved}`)}`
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

export function ActionPlan({ tenant, name }: { tenant: string; name: string }): VNode {
  const path = tenantPath(tenant, 'action-plans', name)
  const loaded = useLoad(() => call<AuthoringView>(path), [])
  const [feedback, setFeedback] = useState('')
  const task = useTask()
  const { data } = loaded
  // To the service this word is an approval, whichever button sends it.
  const isFeedback = !['', 'approve'].includes(feedback.trim().toLowerCase())

  function review(version: number, message: string): Promise<void> {
    return task.run(async () => {
      await call(`${path}/events`, { method: 'POST', body: { type: 'review', version, message } })
      setFeedback('')
      await loaded.reload()
    })
  }

  return (
    <PageFrame
      title={name}
      lead={data ? describeVersions(data) : ''}
      tools={data && <StatusBadge status={data.status} />}
    >
      {problemOf(task.error)?.status === 409 ? (
        <Notice tone="warn">
          <p>
            {t(
              'Nothing was done: this version was already reviewed or replaced.',
              'Ничего не изменилось: эта версия уже рассмотрена или заменена.',
            )}
          </p>
          <Button onClick={() => task.run(loaded.reload)}>{t('Show the latest', 'Показать последнюю')}</Button>
        </Notice>
      ) : (
        <Failure error={task.error} />
      )}
      <Await loaded={loaded}>
        {({ status, version, next, warnings, mermaid, action_plan: plan }) => (
          <>
            {status === 'drafting' && (
              <Notice tone="info">
                {t('Next to write', 'Следующий шаг')}: {next.map(({ agent, schema }) => schema ?? agent).join(', ')}
                {next[0]?.feedback && ` · ${t('Feedback', 'Замечания')}: ${next[0].feedback}`}
              </Notice>
            )}
            {warnings.length > 0 && (
              <Card title={t('Warnings', 'Предупреждения')}>
                <Findings tone="warn" findings={warnings} />
              </Card>
            )}
            {status === 'awaiting_approval' && (
              <Card
                title={t('Review', 'Решение')}
                lead={t(
                  'An approved version never changes. Dialogs under way keep the version that they began with.',
                  'Одобренная версия не меняется. Начатые диалоги остаются на прежней.',
                )}
              >
                <label class="field">
                  {t('What should change?', 'Что изменить?')}
                  <textarea rows={2} value={feedback} onInput={(event) => setFeedback(event.currentTarget.value)} />
                </label>
                <div class="row">
                  <Button look="primary" icon="check" disabled={task.isBusy} onClick={() => review(version, 'approve')}>
                    {t(`Approve version ${version}`, `Одобрить версию ${version}`)}
                  </Button>
                  <Button disabled={task.isBusy || !isFeedback} onClick={() => review(version, feedback)}>
                    {t('Ask for changes', 'Вернуть на доработку')}
                  </Button>
                </div>
              </Card>
            )}
            {mermaid && (
              <Card title={t('How the agents work together', 'Как взаимодействуют агенты')}>
                <Diagram source={mermaid} />
              </Card>
            )}
            <details class="card">
              <summary>{t('The whole document', 'Документ целиком')}</summary>
              <pre>{stringifyJson(plan, 2)}</pre>
            </details>
          </>
        )}
      </Await>
    </PageFrame>
  )
}
