// The settings form's control for an action plan.
import type { VNode } from 'preact'
import type { Loaded } from '../lib/use-load.js'
import type { ControlProps } from '../settings/shaped-controls.js'
import { Failure } from '../ui/parts.js'
import { t } from '../words/language.js'
import type { ListedPlan } from './requests.js'

interface Props extends Omit<ControlProps, 'label'> {
  plans: Loaded<ListedPlan[]>
  isForAccount: boolean
}

export function PlanChoice({ value, set, attributes, plans, isForAccount }: Props): VNode {
  const chosen = String(value ?? '')
  const approved = plans.data?.filter((plan) => plan.approved_version !== null).map(({ name }) => name) ?? []
  const none = plans.data && approved.length === 0 ? t('None is approved yet', 'Одобренных пока нет') : t('None', 'Нет')
  return (
    <>
      <select {...attributes} value={chosen} onChange={(event) => set(event.currentTarget.value || null)}>
        <option value="">{isForAccount ? t('As above', 'Как выше') : none}</option>
        {[...new Set([...approved, chosen])].filter(Boolean).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <Failure error={plans.error} retry={plans.reload} />
    </>
  )
}
