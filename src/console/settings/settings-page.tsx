import type { VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import { stringifyJson } from '../../contract/json.js'
import { listPlans } from '../action-plans/requests.js'
import { ApiError, problemOf } from '../api/http.js'
import { useLoad, useTask } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Await, Button, Failure, Notice, PageFrame } from '../ui/parts.js'
import type { ShownError } from '../words/field-errors.js'
import { t } from '../words/language.js'
import { addEdit, applyEdits, type Edit, parseEdits } from './edits.js'
import { SectionCard } from './fields.js'
import { describeErrorIn, type Form, isAtOrUnder } from './form.js'
import { SECTIONS } from './layout.js'
import { Preview } from './preview.js'
import { readSettings, saveSettings } from './stored.js'

/** By tenant. They outlive the page, so an owner can look at a dialog and come back. */
const unsaved = new Map<string, Edit[]>()
addEventListener('beforeunload', (event) => {
  if ([...unsaved.values()].some((edits) => edits.length > 0)) event.preventDefault()
})

/** Names the field as the form does. One in a table, or one that the form lacks, goes by its path. */
function describeWithPlace(error: ShownError): string {
  for (const { title, fields, table } of SECTIONS) {
    const field = !table && fields.find(({ path }) => isAtOrUnder(error, path))
    if (field) return `${t(...(field.opens ? title : field.label))}: ${describeErrorIn(field.kind, error)}`
  }
  return `${error.path}: ${describeErrorIn(undefined, error)}`
}

function SaveProblem({ error, merge }: { error: unknown; merge(): void }): VNode {
  const problem = problemOf(error)
  if (problem?.status === 412) {
    return (
      <Notice tone="warn">
        <p>
          {t(
            'Not saved: someone else has changed the settings meanwhile.',
            'Не сохранено: настройки уже изменил кто-то другой.',
          )}
        </p>
        <Button onClick={merge}>{t('Load theirs, and keep my edits', 'Загрузить их, оставив мои правки')}</Button>
      </Notice>
    )
  }
  if (!problem?.errors) return <Failure error={error} />
  const listed = [...new Set(problem.errors.map(describeWithPlace))].join('; ')
  return (
    <Notice tone="bad">
      <p>
        <strong>{t('Nothing was saved.', 'Ничего не сохранено.')}</strong> {listed}
      </p>
    </Notice>
  )
}

export function SettingsPage({ tenant }: PageProps): VNode {
  const stored = useLoad(() => readSettings(tenant), [])
  const plans = useLoad(() => listPlans(tenant), [])
  const [edits, setEdits] = useState(unsaved.get(tenant) ?? [])
  const [previewed, setPreviewed] = useState<unknown>(null)
  const [isSaved, setSaved] = useState(false)
  const task = useTask()
  const errors = problemOf(task.error)?.errors
  const edited = useMemo(() => applyEdits(stored.data?.document, edits), [stored.data, edits])
  const isChanged = stringifyJson(edited) !== stringifyJson(stored.data?.document)

  useEffect(() => void unsaved.set(tenant, edits), [edits])
  useEffect(() => document.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus(), [errors])

  function settingsToSend(): unknown {
    const { parsed, errors: unreadable } = parseEdits(edits)
    if (unreadable.length > 0)
      throw new ApiError({ status: 422, code: 'invalid_input', detail: '', errors: unreadable })
    return applyEdits(stored.data?.document, parsed)
  }

  async function save(): Promise<void> {
    setPreviewed(null)
    await saveSettings(tenant, { etag: stored.data?.etag ?? '', document: settingsToSend() })
    await stored.reload()
    setEdits((now) => now.filter((edit) => !edits.includes(edit)))
    setSaved(true)
  }

  function refuse(error: unknown): void {
    setPreviewed(null)
    void task.run(() => Promise.reject(error))
  }

  const form: Form = {
    document: edited,
    errors: errors ?? [],
    plans,
    set(at, value) {
      setEdits((now) => addEdit(now, { path: at, value }))
      setSaved(false)
    },
  }

  return (
    <PageFrame
      title={t('Settings', 'Настройки')}
      lead={t(
        'Try a change on past dialogs first. Once saved, it applies from the next message.',
        'Сначала проверьте изменение на прошлых диалогах. Оно действует со следующего сообщения.',
      )}
    >
      <Await loaded={stored}>
        {() => (
          <>
            {SECTIONS.map((section) => (
              <SectionCard key={section.title[0]} section={section} form={form} />
            ))}
            <div class="savebar">
              <SaveProblem error={task.error} merge={() => task.run(stored.reload)} />
              <div class="row">
                <p role="status" class="muted">
                  {isChanged
                    ? t('Unsaved changes', 'Есть несохранённые правки')
                    : isSaved
                      ? t('Saved', 'Сохранено')
                      : t('No changes', 'Изменений нет')}
                </p>
                {isChanged && (
                  <Button look="quiet" onClick={() => task.run(async () => setEdits([]))}>
                    {t('Discard', 'Сбросить')}
                  </Button>
                )}
                <Button
                  icon="play"
                  disabled={task.isBusy}
                  onClick={() => task.run(async () => setPreviewed(settingsToSend()))}
                >
                  {t('Preview on past dialogs', 'Проверить на истории')}
                </Button>
                <Button look="primary" disabled={!isChanged || task.isBusy} onClick={() => task.run(save)}>
                  {t('Save', 'Сохранить')}
                </Button>
              </div>
            </div>
          </>
        )}
      </Await>
      {previewed !== null && (
        <Preview
          tenant={tenant}
          settings={previewed}
          onClose={() => setPreviewed(null)}
          onRefused={refuse}
          onSave={isChanged ? () => task.run(save) : null}
        />
      )}
    </PageFrame>
  )
}
