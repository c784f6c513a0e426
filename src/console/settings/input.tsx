import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import { own, stringifyJson } from '../../contract/json.js'
import { PlanChoice } from '../action-plans/plan-choice.js'
import { Options } from '../ui/parts.js'
import { formatSpan } from '../words/format.js'
import { t } from '../words/language.js'
import { TypedJson, valueAt } from './edits.js'
import { errorsAt, type FieldProps } from './form.js'
import { SHAPED_CONTROLS } from './shaped-controls.js'

function jsonText(value: unknown): string {
  if (value instanceof TypedJson) return value.text
  if (value == null || (Array.isArray(value) && value.length === 0)) return ''
  const line = stringifyJson(value)
  return line.length <= 80 ? line : stringifyJson(value, 2)
}

export function Input({ field: { kind, label, hint }, path, form }: FieldProps): VNode {
  const id = useId()
  const value = valueAt(form.document, path)
  const isJson = kind === 'action' || kind === 'actions'
  const error = errorsAt(form, path, kind !== 'toggle', kind)
  const shared = { id, name: path.join('.'), 'aria-invalid': error !== '', 'aria-describedby': `${id}-note` }
  const text = isJson ? jsonText(value) : String(value ?? '')

  // What was typed is sent as it is: the service reads numbers from text, and names what is wrong.
  function onInput({ currentTarget }: { currentTarget: { value: string } }): void {
    const typed = currentTarget.value
    if (isJson) form.set(path, new TypedJson(typed, kind === 'actions' ? [] : null))
    else form.set(path, typed === '' && kind !== 'count' && kind !== 'prose' ? null : typed)
  }

  function control(): VNode {
    if (typeof kind === 'object')
      return (
        <select {...shared} value={text} onChange={onInput}>
          <Options of={kind} />
        </select>
      )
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
          checked={Boolean(value)}
          onChange={(event) => form.set(path, event.currentTarget.checked)}
        />
      )
    }
    if (isJson || kind === 'prose') {
      return (
        <textarea
          {...shared}
          class={isJson ? 'mono' : ''}
          rows={1}
          spellcheck={!isJson}
          placeholder={t('None', 'Нет')}
          value={text}
          onInput={onInput}
        />
      )
    }
    const placeholder =
      kind === 'name' ? t('None', 'Нет') : kind === 'count' ? t('Default', 'По умолчанию') : t('Off', 'Выкл.')
    return <input {...shared} autocomplete="off" placeholder={placeholder} value={text} onInput={onInput} />
  }

  const span = kind === 'seconds' && Number(value) >= 60 ? ` (${formatSpan(Number(value) * 1000)})` : ''
  return (
    <div class="field" data-kind={typeof kind === 'string' ? kind : 'choice'}>
      <label for={id}>{t(...label)}</label>
      {control()}
      <small id={`${id}-note`} class={error ? 'error' : ''}>
        {error || (hint ? t(...hint) : kind === 'seconds' && t('In seconds', 'В секундах') + span)}
      </small>
    </div>
  )
}
