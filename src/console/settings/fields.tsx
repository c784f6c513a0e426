import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { isRecord, own } from '../../contract/json.js'
import { Button, Card, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { type Path, valueAt } from './edits.js'
import { errorsAt, type Field, type FieldProps, type Form, type Section } from './form.js'
import { GROUPS } from './groups.js'
import { Input } from './input.js'

/** Switched off and on again, it has what it had. */
function Optional({ field, path, form }: FieldProps): VNode {
  const value = valueAt(form.document, path)
  const last = useRef(value)
  if (isRecord(value)) last.current = value
  const set: Form['set'] = (at, isOn) =>
    form.set(at, isOn ? (last.current ?? field.opens?.initial(form.document)) : null)
  return (
    <div class="optional">
      <Input field={field} path={path} form={{ ...form, set }} />
      {isRecord(value) && <Inputs fields={field.opens?.fields ?? []} under={path} form={form} />}
    </div>
  )
}

function Inputs({ fields, under, form }: { fields: Field[]; under: Path; form: Form }): VNode {
  return (
    <div class="fields">
      {fields.map((field) => {
        const Shown = field.opens ? Optional : (typeof field.kind === 'string' && own(GROUPS, field.kind)) || Input
        return (
          <Shown
            key={field.path}
            field={field}
            form={form}
            path={[...under, ...field.path.split('.').filter(Boolean)]}
          />
        )
      })}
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
  section: { title, lead, fields, table, warning },
  form,
}: {
  section: Section
  form: Form
}): VNode {
  const warned = warning?.(form.document)
  return (
    <Card title={t(...title)} lead={t(...lead)}>
      {table ? <Table table={table} fields={fields} form={form} /> : <Inputs fields={fields} under={[]} form={form} />}
      {warned && <Notice tone="warn">{t(...warned)}</Notice>}
    </Card>
  )
}
