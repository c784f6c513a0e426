import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { isRecord, own } from '../../contract/json.js'
import { Button, Card } from '../ui/parts.js'
import { t, word } from '../words/language.js'
import { Adder } from './adder.js'
import { type Path, valueAt } from './edits.js'
import { errorsAt, type Field, type FieldProps, type Form, type Section } from './form.js'
import { GROUPS } from './groups.js'
import { idleName } from './idle.js'
import { IdleNote } from './idle-note.js'
import { Input } from './input.js'
import { namesAt } from './names.js'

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
  const names = namesAt(form.document, table.path)
  const choices = table.choices?.(form) ?? {}
  return (
    <>
      {names.map((name) => (
        <fieldset key={name} class="entry" aria-label={word(choices, name)}>
          <div class="row spread">
            <strong>{word(choices, name)}</strong>
            <Button
              look="quiet"
              icon="cross"
              label={t(`Remove ${word(choices, name)}`, `Удалить ${word(choices, name)}`)}
              onClick={() => form.set([table.path, name], undefined)}
            />
          </div>
          {fields[0]?.path !== '' && <small class="error">{errorsAt(form, [table.path, name], false)}</small>}
          <IdleNote idle={idleName(form, [table.path, name])} form={form} />
          <Inputs fields={fields} under={[table.path, name]} form={form} />
        </fieldset>
      ))}
      <Adder
        label={t(...table.name)}
        choices={choices}
        taken={names}
        isCaseless={table.isCaseless}
        onAdd={(name) => form.set([table.path, name], table.newRow)}
      />
    </>
  )
}

export function SectionCard({
  section: { title, lead, fields, table, idle },
  form,
}: {
  section: Section
  form: Form
}): VNode {
  return (
    <Card title={t(...title)} lead={t(...lead)}>
      <IdleNote idle={idle?.(form, [])} form={form} />
      {table ? <Table table={table} fields={fields} form={form} /> : <Inputs fields={fields} under={[]} form={form} />}
    </Card>
  )
}
