import type { VNode } from 'preact'
import { useLiveReload } from '../api/live.js'
import { link } from '../lib/route.js'
import { useLoad } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Await, PageFrame } from '../ui/parts.js'
import { t } from '../words/language.js'
import { describeStatus, nameVersion, UsageBadge } from './labels.js'
import { NewPlan } from './new-plan.js'
import { PlanPage } from './plan-page.js'
import { type ListedPlan, listPlans } from './requests.js'
import { NO_DIALOG, type Usage, usageOf, useSetup } from './usage.js'

function describeVersions({ status, version, approved_version: approved }: ListedPlan, { isOn }: Usage): string {
  if (version === 0) return t('No version is written yet', 'Версий пока нет')
  const latest = `${nameVersion(version)}: ${describeStatus(status).toLowerCase()}`
  if (approved === null || approved === version) return latest
  const older = isOn
    ? t(`version ${approved} runs`, `работает версия ${approved}`)
    : t(`version ${approved} is approved`, `одобрена версия ${approved}`)
  return `${latest} · ${older}`
}

function PlanList({ tenant }: { tenant: string }): VNode {
  const list = useLoad(() => listPlans(tenant), [])
  useLiveReload(list.reload, NO_DIALOG)
  const setup = useSetup(tenant)
  return (
    <PageFrame
      title={t('Action plans', 'Планы действий')}
      lead={t(
        'Teams of agents, and how far each may go without a person.',
        'Команды агентов и границы их самостоятельности.',
      )}
    >
      <Await loaded={setup}>
        {({ settings, hasModel }) => (
          <Await loaded={list}>
            {(plans) => (
              <>
                {plans.length > 0 && (
                  <ul class="records">
                    {plans.map((plan) => (
                      <li key={plan.name}>
                        <div>
                          <a href={link(tenant, 'action-plans', plan.name)}>{plan.name}</a>
                          <small>{describeVersions(plan, usageOf(settings, plan.name))}</small>
                        </div>
                        <UsageBadge usage={usageOf(settings, plan.name)} />
                      </li>
                    ))}
                  </ul>
                )}
                <NewPlan tenant={tenant} hasModel={hasModel} taken={plans.map(({ name }) => name)} />
              </>
            )}
          </Await>
        )}
      </Await>
    </PageFrame>
  )
}

export function ActionPlansPage({ tenant, item }: PageProps): VNode {
  return item === undefined ? <PlanList tenant={tenant} /> : <PlanPage key={item} tenant={tenant} name={item} />
}
