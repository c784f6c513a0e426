import type { VNode } from 'preact'
import { isUnanswered, problemOf } from '../api/http.js'
import { Button, Failure, Notice } from '../ui/parts.js'
import type { ShownError } from '../words/field-errors.js'
import { t } from '../words/language.js'
import { describeErrorIn, isAtOrUnder } from './form.js'
import { TOPICS } from './topics/index.js'

/** The topic that shows an error's field, and the field's name there. What the form lacks goes by its path. */
export function placeOf(error: ShownError): { topic: string; text: string } {
  for (const { id, sections } of TOPICS)
    for (const { title, fields, table } of sections) {
      const field = table ? undefined : fields.find(({ path }) => isAtOrUnder(error, path))
      if (!field && !(table && isAtOrUnder(error, table.path))) continue
      return {
        topic: id,
        text: `${t(...(field && !field.opens ? field.label : title))}: ${describeErrorIn(field?.kind, error)}`,
      }
    }
  return { topic: 'developers', text: [error.path, describeErrorIn(undefined, error)].filter(Boolean).join(': ') }
}

export function SaveProblem({
  error,
  errors,
  merge,
}: {
  error: unknown
  errors: ShownError[]
  merge(): void
}): VNode | null {
  const problem = problemOf(error)
  if (problem?.status === 412)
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
  if (isUnanswered(error) || !problem?.errors) return <Failure error={error} />
  if (errors.length === 0) return null
  return (
    <Notice tone="bad">
      <p>
        <strong>{t('Nothing was saved.', 'Ничего не сохранено.')}</strong>{' '}
        {[...new Set(errors.map((each) => placeOf(each).text))].join('; ')}
      </p>
    </Notice>
  )
}
