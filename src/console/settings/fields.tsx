import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import { stringifyJson } from '../../contract/json.js'
import { Button, Card, Options } from '../ui/parts.js'
import { describeFieldError, type ShownError } from '../words/field-errors.js'
import { formatSpan } from '../words/format.js'
import { t } from '../words/language.js'
import { type Path, TypedJson, valueAt } from './edits.js'
import type { Field, Section } from './layout.js'

export interface Form {
  document: unknown
  errors: ShownError[]
  set(path: Path, value: unknown): void
}

function errorsAt({ errors }: Form, path: Path, withChildren: boolean): string {
  const dotted = path.join('.')
  return errors
    .filter((error) => error.path === dotted || (withChildren && error.path.startsWith(`${dotted}.`)))
    .map((error) => describeFieldError(error).replace(/^./, (first) => first.toUpperCase()))
    .join('; ')
}

function jsonText(value: unknown): string {
  if (value instanceof TypedJson) return value.text
  if (value == null || (Array.isArray(value) && value.length === 0)) return ''
  const line = stringifyJson(value)
  return line.length <= 80 ? line : stringifyJson(value, 2)
}

function Input({ field: { kind, label }, path, form }: { field: Field; path: Path; form: Form }): VNode {
  const id = useId()
  const value = valueAt(form.document, path)
  const isJson = kind === 'action' || kind === 'actions'
  const error = errorsAt(form, path, isJson)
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
    if (kind === 'toggle') {
      return (
        <input
          {...shared}
          type="checkbox"
          checked={value === true}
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
        {error || (kind === 'seconds' && t('In seconds', 'В секундах') + span)}
      </small>
    </div>
  )
}

function Inputs({ fields, under, form }: { fields: Field[]; under: Path; form: Form }): VNode {
  return (
    <div class="fields">
      {fields.map((field) => (
        <Input key={field.path} field={field} form={form} path={[...under, ...field.path.split('.').filter(Boolean)]} />
      ))}
    </div>
  )
}

function Table({ table, fields, form }: { table: NonNullable<Section['table']>; fields: Field[]; form: Form }): VNode {
  const [typed, setTyped] = useState('')
  const names = Object.keys(valueAt(form.document, [table.path]) ?? {})
  const newName = typed.trim()
  const mayAdd = newName !== '' && !names.includes(newName)
  function add(): void {
    form.set([table.path, newName], table.newRow)
    setTyped('')
  }
  return (
    <>
      {names.map((name) => (
        <fieldset key={name} class="entry" aria-label={name}>
          <div class="row spread">
            <code>{name}</code>
            <Button
              look="quiet"
              icon="cross"
              label={t(`Remove ${name}`, `Удалить ${name}`)}
              onClick={() => form.set([table.path, name], undefined)}
            />
          </div>
          {fields[0]?.path !== '' && <small class="error">{errorsAt(form, [table.path, name], false)}</small>}
          <Inputs fields={fields} under={[table.path, name]} form={form} />
        </fieldset>
      ))}
      <div class="row add">
        <input
          aria-label={t(...table.name)}
          placeholder={t(...table.name)}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && mayAdd && add()}
        />
        <Button disabled={!mayAdd} onClick={add}>
          {t('Add', 'Добавить')}
        </Button>
      </div>
    </>
  )
}

export function SectionCard({
  section: { title, lead, fields, table },
  form,
}: {
  section: Section
  form: Form
}): VNode {
  return (
    <Card title={t(...title)} lead={t(...lead)}>
      {table ? <Table table={table} fields={fields} form={form} /> : <Inputs fields={fields} under={[]} form={form} />}
    </Card>
  )
}
