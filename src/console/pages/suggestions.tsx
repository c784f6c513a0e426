import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Stats } from '../../contract/answers.js'
import type { Settings } from '../../contract/settings.js'
import { problemOf } from '../api/http.js'
import { useTask } from '../lib/use-load.js'
import { applyEdits } from '../settings/edits.js'
import { Preview } from '../settings/preview.js'
import { readSettings, type Stored, saveSettings } from '../settings/stored.js'
import { Button, Card, Failure, Notice } from '../ui/parts.js'
import { t, word } from '../words/language.js'
import { GOALS } from '../words/vocabulary.js'

type Suggestion = Stats['suggestions'][number]

function describe({ goal, suggest }: Suggestion): { title: string; why: string; apply: string } {
  const name = word(GOALS, goal)
  if (suggest === 'waive')
    return {
      title: t(`Send “${name}” without approval`, `Отправлять «${name}» без одобрения`),
      why: t('Operators almost never change these drafts.', 'Операторы почти не правят эти черновики.'),
      apply: t('Send without approval', 'Отправлять без одобрения'),
    }
  return {
    title: t(`Have “${name}” approved again`, `Снова одобрять «${name}»`),
    why: t(
      'Operators changed too many of its spot checks.',
      'На выборочных проверках эти ответы слишком часто правят.',
    ),
    apply: t('Ask for approval again', 'Вернуть одобрение'),
  }
}

function following({ goal, suggest }: Suggestion, settings: Settings): unknown {
  const others = settings.approval.waived_for.goals.filter((each) => each !== goal)
  const value = suggest === 'waive' ? [...others, goal] : others
  return applyEdits(settings, [{ path: ['approval', 'waived_for', 'goals'], value }])
}

interface Props {
  tenant: string
  suggestions: Suggestion[]
  mayApply: boolean
  reload(): Promise<void>
}

/** What is saved is what was previewed: the settings as they were read then, with the one change. */
export function Suggestions({ tenant, suggestions, mayApply, reload }: Props): VNode | null {
  const [tried, setTried] = useState<{ suggestion: Suggestion; stored: Stored<Settings> } | null>(null)
  const [applied, setApplied] = useState<Suggestion | null>(null)
  const task = useTask()
  if (suggestions.length === 0 && !applied && !task.error) return null

  async function preview(suggestion: Suggestion): Promise<void> {
    setApplied(null)
    setTried({ suggestion, stored: await readSettings<Settings>(tenant) })
  }
  async function apply({ suggestion, stored }: NonNullable<typeof tried>): Promise<void> {
    setTried(null)
    try {
      await saveSettings(tenant, { etag: stored.etag, document: following(suggestion, stored.document) })
      setApplied(suggestion)
    } finally {
      await reload()
    }
  }
  function refuse(error: unknown): void {
    setTried(null)
    void task.run(() => Promise.reject(error))
  }

  return (
    <Card title={t('Suggestions', 'Рекомендации')}>
      {applied && <Notice tone="good">{`${t('Saved', 'Сохранено')}: ${describe(applied).title}`}</Notice>}
      {problemOf(task.error)?.status === 412 ? (
        <Notice tone="warn">
          {t(
            'Not saved: someone else has changed the settings meanwhile. Preview it again.',
            'Не сохранено: настройки уже изменил кто-то другой. Проверьте ещё раз.',
          )}
        </Notice>
      ) : (
        <Failure error={task.error} />
      )}
      {suggestions.map((suggestion) => (
        <fieldset key={suggestion.goal} class="suggestion" aria-label={describe(suggestion).title}>
          <p>
            <strong>{describe(suggestion).title}</strong>
            <span class="muted">{describe(suggestion).why}</span>
          </p>
          {mayApply && (
            <Button icon="play" onClick={() => task.run(() => preview(suggestion))}>
              {t('Preview and apply', 'Проверить и применить')}
            </Button>
          )}
        </fieldset>
      ))}
      {!mayApply && <p class="muted">{t('An admin can apply these.', 'Применить их может администратор.')}</p>}
      {tried && (
        <Preview
          tenant={tenant}
          settings={following(tried.suggestion, tried.stored.document)}
          title={describe(tried.suggestion).title}
          saveLabel={describe(tried.suggestion).apply}
          onClose={() => setTried(null)}
          onRefused={refuse}
          onSave={() => task.run(() => apply(tried))}
        />
      )}
    </Card>
  )
}
