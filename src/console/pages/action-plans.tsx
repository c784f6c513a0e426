import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { AuthoringView } from '../../contract/authoring.js'
import { call, problemOf, tenantPath } from '../api/http.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Button, Card, Empty, Failure, PageFrame } from '../ui/parts.js'
import { Records, useList } from '../ui/records.js'
import { t } from '../words/language.js'
import { ActionPlan, describeVersions, Findings, StatusBadge } from './action-plan.js'

type Listed = Pick<AuthoringView, 'status' | 'version' | 'approved_version'> & { name: string }

function Submission({ tenant }: { tenant: string }): VNode {
  const [name, setName] = useState('')
  const [text, setText] = useState('')
  const task = useTask()
  const errors = problemOf(task.error)?.errors
  async function submit(): Promise<void> {
    await call(tenantPath(tenant, 'action-plans', name.trim()), { method: 'PUT', body: text })
    location.assign(link(tenant, 'action-plans', name.trim()))
  }
  return (
    <Card
      title={t('Submit a plan', 'Загрузить план')}
      lead={t(
        'An existing name gets a new version. Nothing runs until it is approved.',
        'Для существующего имени создаётся новая версия. Без одобрения она не работает.',
      )}
    >
      <label class="field">
        {t('Name', 'Имя')}
        <input value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <label class="field">
        {t('Document (YAML or JSON)', 'Документ (YAML или JSON)')}
        <textarea
          class="mono"
          rows={5}
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {errors ? <Findings tone="bad" findings={errors} /> : <Failure error={task.error} />}
      <div class="row">
        <Button disabled={task.isBusy || !name.trim() || !text.trim()} onClick={() => task.run(submit)}>
          {t('Submit for approval', 'Отправить на одобрение')}
        </Button>
      </div>
    </Card>
  )
}

function PlanList({ tenant }: { tenant: string }): VNode {
  const list = useList<Listed>(tenantPath(tenant, 'action-plans'))
  return (
    <PageFrame
      title={t('Action plans', 'Планы действий')}
      lead={t(
        'Teams of agents, and how far each may go without a person.',
        'Команды агентов и границы их самостоятельности.',
      )}
    >
      <Records list={list} empty={<Empty icon="agents" title={t('No action plans yet', 'Планов действий пока нет')} />}>
        {(plan) => (
          <li key={plan.name}>
            <div>
              <a href={link(tenant, 'action-plans', plan.name)}>{plan.name}</a>
              <small>{describeVersions(plan)}</small>
            </div>
            <StatusBadge status={plan.status} />
          </li>
        )}
      </Records>
      <Submission tenant={tenant} />
    </PageFrame>
  )
}

export function ActionPlansPage({ tenant, item }: PageProps): VNode {
  return item === undefined ? <PlanList tenant={tenant} /> : <ActionPlan key={item} tenant={tenant} name={item} />
}
