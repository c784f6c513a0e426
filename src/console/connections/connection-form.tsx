import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Connection, ConnectionList, ConnectionType } from '../../contract/connections.js'
import { problemOf } from '../api/http.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import { isAtOrUnder } from '../settings/form.js'
import { Labelled } from '../ui/labelled.js'
import { Card, Failure, Notice } from '../ui/parts.js'
import { describeFieldError, describeFieldErrors } from '../words/field-errors.js'
import { t } from '../words/language.js'
import { FieldInput } from './field-input.js'
import { Guide } from './guide.js'
import { KINDS } from './kinds.js'
import { Clash, freeName, isName, saveConnection, type Typed } from './values.js'

/** By form. They outlive the page, but are only ever in memory, since they hold secrets. */
const unsaved = new Map<string, Typed>()
addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault())

interface Props {
  tenant: string
  type: ConnectionType
  /** Undefined for a new one. */
  saved: Connection | undefined
  list: ConnectionList
  onSaved(name: string): Promise<void>
}

export function ConnectionForm({ tenant, type, saved, list, onSaved }: Props): VNode {
  const { fields, role } = KINDS[type]
  const formId = JSON.stringify([tenant, type, saved?.name])
  const [typed, setTyped] = useState(unsaved.get(formId) ?? {})
  // The hook's address may have been pasted already, so the name does not follow the list.
  const [suggested] = useState(() => freeName(type, list.items))
  const name = saved?.name ?? (typed.name ?? suggested).trim()
  const frame = useRef<HTMLDivElement>(null)
  const task = useTask()
  const seen = useRef(saved)
  const [mended, setMended] = useState<string[]>([])
  const refused = problemOf(task.error)?.errors
  const errors = (refused ?? []).filter((error) => !mended.some((field) => isAtOrUnder(error, field)))
  const errorAt = (path: string): string => describeFieldErrors(errors.filter((error) => isAtOrUnder(error, path)))
  const unplaced = errors.filter((error) => ![{ name: 'name' }, ...fields].some((at) => isAtOrUnder(error, at.name)))

  // The link that led here is gone. A field would raise a phone's keyboard over the steps.
  useEffect(() => frame.current?.focus({ preventScroll: true }), [])
  useEffect(() => frame.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus(), [task.error])

  function set(field: string, text: string | null): void {
    const next = { ...unsaved.get(formId), [field]: text }
    unsaved.set(formId, next)
    setTyped(next)
    if (errorAt(field)) setMended([...mended, field])
  }
  function submit(event: Event): void {
    event.preventDefault()
    void task.run(async () => {
      setMended([])
      if (task.error instanceof Clash) seen.current = task.error.saved
      await saveConnection(tenant, { name, type, isNew: !saved, seen: seen.current }, typed)
      unsaved.delete(formId)
      await onSaved(name)
    })
  }

  const path = `/hooks/${encodeURIComponent(tenant)}/${name}`
  const hook = isName(name) ? { path, url: list.public_url && list.public_url.replace(/\/+$/, '') + path } : null
  const nameHint =
    role === 'channel'
      ? t('It starts the ids of its dialogs, and cannot be changed.', 'С него начинаются id диалогов. Изменить нельзя.')
      : t('It cannot be changed later.', 'Потом его нельзя изменить.')
  return (
    <div ref={frame} class="columns connection-form" tabIndex={-1}>
      <Card title={t('How to set it up', 'Как настроить')}>
        <Guide tenant={tenant} type={type} hook={hook} />
      </Card>
      <form class="card" noValidate onSubmit={submit} aria-label={t('Connection', 'Подключение')}>
        {!saved && (
          <Labelled label={t('Name', 'Имя')} error={errorAt('name')} hint={nameHint}>
            {(attributes) => (
              <input
                {...attributes}
                name="name"
                autocomplete="off"
                autocapitalize="off"
                spellcheck={false}
                value={typed.name ?? suggested}
                onInput={(event) => set('name', event.currentTarget.value)}
              />
            )}
          </Labelled>
        )}
        {fields.map((field) => (
          <FieldInput
            key={field.name}
            field={field}
            typed={typed}
            saved={saved}
            error={errorAt(field.name)}
            set={(text) => set(field.name, text)}
          />
        ))}
        {!refused?.length && <Failure error={task.error} />}
        {errors.length > 0 && (
          <Notice tone="bad">
            <p>
              <strong>{t('Nothing was saved.', 'Ничего не сохранено.')}</strong>{' '}
              {unplaced.map((error) => [error.path, describeFieldError(error)].filter(Boolean).join(': ')).join('; ')}
            </p>
          </Notice>
        )}
        <div class="row">
          <button type="submit" class="button primary" aria-disabled={task.isBusy}>
            {task.isBusy ? t('Saving…', 'Сохраняем…') : t('Save and test', 'Сохранить и проверить')}
          </button>
          <a class="button quiet" href={link(tenant, 'connections')} onClick={() => unsaved.delete(formId)}>
            {t('Cancel', 'Отмена')}
          </a>
        </div>
      </form>
    </div>
  )
}
