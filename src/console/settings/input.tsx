import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import { own } from '../../contract/json.js'
import { PlanChoice } from '../action-plans/plan-choice.js'
import { Options } from '../ui/parts.js'
import { t } from '../words/language.js'
import { valueAt } from './edits.js'
import { errorsAt, type FieldProps } from './form.js'
import { idleField } from './idle.js'
import { IdleNote } from './idle-note.js'
import { asChoices, codeMeant } from './names.js'
import { SHAPED_CONTROLS } from './shaped-controls.js'

export function Input({ field: { kind, label, hint }, path, form }: FieldProps): VNode {
  const id = useId()
  const value = valueAt(form.document, path)
  const error = errorsAt(form, path, kind !== 'toggle', kind)
  const shared = { id, name: path.join('.'), 'aria-invalid': error !== '', 'aria-describedby': `${id}-note` }
  const text = String(value ?? '')

  // What was typed is sent as it is: the service reads numbers from text, and names what is wrong.
  function onInput({ currentTarget }: { currentTarget: { value: string } }): void {
    const typed = currentTarget.value
    form.set(path, typed.trim() === '' && kind === 'limit' ? null : typed)
  }

  function control(): VNode {
    if (typeof kind === 'object') {
      const known = codeMeant(kind, text)
      return (
        <select {...shared} value={known ?? text} onChange={onInput}>
          <Options of={known === undefined ? { ...asChoices([text]), ...kind } : kind} />
        </select>
      )
    }
    if (kind === 'plan')
      return (
        <PlanChoice
          value={value}
          set={(next) => form.set(path, next)}
          attributes={shared}
          plans={form.plans}
          isForAccount={path.length > 1}
        />
      )
    const Shaped = own(SHAPED_CONTROLS, kind)
    if (Shaped)
      return <Shaped value={value} set={(next) => form.set(path, next)} label={t(...label)} attributes={shared} />
    if (kind === 'toggle') {
      return (
        <input
          {...shared}
          type="checkbox"
          checked={Boolean(value) && value !== 'false'}
          onChange={(event) => form.set(path, event.currentTarget.checked)}
        />
      )
    }
    if (kind === 'prose') {
      return <textarea {...shared} rows={1} placeholder={t('None', 'Нет')} value={text} onInput={onInput} />
    }
    const placeholder =
      kind === 'name' ? t('None', 'Нет') : kind === 'count' ? t('Default', 'По умолчанию') : t('Off', 'Выкл.')
    return <input {...shared} autocomplete="off" placeholder={placeholder} value={text} onInput={onInput} />
  }

  return (
    <div class="field" data-kind={typeof kind === 'string' ? kind : 'choice'}>
      <label for={id}>{t(...label)}</label>
      {control()}
      <small id={`${id}-note`} class={error ? 'error' : ''}>
        {error || (hint && t(...hint))}
      </small>
      <IdleNote idle={idleField(form, path)} form={form} />
    </div>
  )
}
