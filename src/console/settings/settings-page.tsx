import type { VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import { fingerprint } from '../../../machines/action-list.js'
import { stringifyJson } from '../../contract/json.js'
import { listPlans } from '../action-plans/requests.js'
import { isUnanswered, problemOf } from '../api/http.js'
import { link } from '../lib/route.js'
import { useLoad, useTask } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Await, Button, PageFrame } from '../ui/parts.js'
import { t } from '../words/language.js'
import { readConnected } from './connected.js'
import { DocumentCard, readDocument } from './document-card.js'
import { addEdit, applyEdits, type Edit, editsBetween } from './edits.js'
import { SectionCard } from './fields.js'
import { type Form, isMended } from './form.js'
import { Preview } from './preview.js'
import { placeOf, SaveProblem } from './save-problem.js'
import { readSettings, type Stored, saveSettings } from './stored.js'
import { TOPICS } from './topics/index.js'

interface Draft {
  edits: Edit[]
  /** The document as it is being typed, which may not parse yet. */
  text?: string
}

/** By tenant. They outlive the page, so an owner can look at a dialog and come back. */
const unsaved = new Map<string, Draft>()
addEventListener('beforeunload', (event) => {
  if ([...unsaved.values()].some(({ edits, text }) => edits.length > 0 || text !== undefined)) event.preventDefault()
})

export function SettingsPage({ tenant, item }: PageProps): VNode {
  const first = useLoad(() => readSettings(tenant), [])
  const plans = useLoad(() => listPlans(tenant), [])
  const connected = useLoad(() => readConnected(tenant), [])
  const [latest, setLatest] = useState<Stored>()
  const [draft, setDraft] = useState(unsaved.get(tenant) ?? { edits: [] })
  const [sent, setSent] = useState<unknown>()
  const [isPreviewed, setPreviewed] = useState(false)
  const [outcome, setOutcome] = useState<'saved' | 'unknown'>()
  const task = useTask()
  const stored = latest ?? first.data
  const edited = useMemo(() => applyEdits(stored?.document, draft.edits), [stored, draft.edits])
  const fault = draft.text === undefined ? '' : readDocument(draft.text).fault
  const isChanged = useMemo(() => fingerprint(edited) !== fingerprint(stored?.document), [edited])
  const maySave = (isChanged || outcome === 'unknown') && !fault
  const refused = problemOf(task.error)?.errors
  const errors = (refused ?? []).filter((error) => !isMended(error, sent, edited))
  const wrongTopics = errors.map((error) => placeOf(error).topic)
  const topic = TOPICS.find(({ id }) => id === (fault ? 'developers' : item)) ?? TOPICS[0]

  useEffect(() => void unsaved.set(tenant, draft), [draft])
  useEffect(() => {
    const [wrong] = wrongTopics
    if (wrong && ![...wrongTopics, 'developers'].includes(topic.id)) location.hash = link(tenant, 'settings', wrong)
  }, [refused])
  useEffect(() => document.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus(), [refused, topic])

  async function save(): Promise<void> {
    setPreviewed(false)
    setSent(edited)
    try {
      setLatest(await saveSettings(tenant, { etag: stored?.etag ?? '', document: edited }))
    } catch (error) {
      if (isUnanswered(error)) setOutcome('unknown')
      throw error
    }
    setDraft((now) =>
      now === draft ? { edits: [] } : { ...now, edits: now.edits.filter((edit) => !draft.edits.includes(edit)) },
    )
    setOutcome('saved')
  }

  async function readAgain(): Promise<void> {
    setLatest(await readSettings(tenant))
    setDraft(({ edits }) => ({ edits }))
    setOutcome(undefined)
  }

  async function discard(): Promise<void> {
    if (outcome === 'unknown') await readAgain()
    setDraft({ edits: [] })
    setOutcome(undefined)
  }

  function refuse(error: unknown): void {
    setPreviewed(false)
    setSent(edited)
    void task.run(() => Promise.reject(error))
  }

  function typeDocument(text: string): void {
    const { document } = readDocument(text)
    setDraft({ edits: document ? editsBetween(stored?.document, document) : draft.edits, text })
  }

  function status(): string {
    if (fault) return t('Mend the JSON to go on', 'Чтобы продолжить, исправьте JSON')
    if (outcome === 'unknown')
      return t('It may not have been saved. Save again.', 'Могло не сохраниться. Сохраните ещё раз.')
    if (isChanged) return t('Unsaved changes', 'Есть несохранённые правки')
    return outcome === 'saved' ? t('Saved', 'Сохранено') : t('No changes', 'Изменений нет')
  }

  const form: Form = {
    tenant,
    document: edited,
    errors,
    plans,
    setup: connected.data,
    set: (path, value) => setDraft(({ edits }) => ({ edits: addEdit(edits, { path, value }) })),
  }

  return (
    <PageFrame
      title={t('Settings', 'Настройки')}
      lead={t(
        'Try a change on past dialogs first. Once saved, it applies from the next message.',
        'Сначала проверьте изменение на прошлых диалогах. Оно действует со следующего сообщения.',
      )}
    >
      <Await loaded={first}>
        {() => (
          <>
            <nav class="topics" aria-label={t('Topics', 'Разделы')}>
              {TOPICS.map(({ id, title }) => (
                <a key={id} href={link(tenant, 'settings', id)} aria-current={id === topic.id && 'page'}>
                  {t(title[0], title[1])}
                  {wrongTopics.includes(id) && <b> · {t('error', 'ошибка')}</b>}
                </a>
              ))}
            </nav>
            {topic.id === 'developers' && (
              <DocumentCard text={draft.text ?? stringifyJson(edited, 2)} error={fault} onType={typeDocument} />
            )}
            {!fault &&
              topic.sections.map((section) => <SectionCard key={section.title[0]} section={section} form={form} />)}
            <div class="savebar">
              <SaveProblem error={task.error} errors={errors} merge={() => task.run(readAgain)} />
              <div class="row">
                <p role="status" class="muted">
                  {status()}
                </p>
                {(maySave || fault) && (
                  <Button look="quiet" onClick={() => task.run(discard)}>
                    {t('Discard', 'Сбросить')}
                  </Button>
                )}
                <Button icon="play" disabled={task.isBusy || fault !== ''} onClick={() => setPreviewed(true)}>
                  {t('Preview on past dialogs', 'Проверить на истории')}
                </Button>
                <Button look="primary" disabled={!maySave || task.isBusy} onClick={() => task.run(save)}>
                  {t('Save', 'Сохранить')}
                </Button>
              </div>
            </div>
          </>
        )}
      </Await>
      {isPreviewed && (
        <Preview
          tenant={tenant}
          settings={edited}
          onClose={() => setPreviewed(false)}
          onRefused={refuse}
          onSave={maySave ? () => task.run(save) : null}
        />
      )}
    </PageFrame>
  )
}
