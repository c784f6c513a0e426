import type { VNode } from 'preact'
import { isRecord, parseJson } from '../../contract/json.js'
import { Labelled } from '../ui/labelled.js'
import { Card } from '../ui/parts.js'
import { t } from '../words/language.js'

/** The settings in a text, or why it holds none. */
export function readDocument(text: string): { document?: object; fault: string } {
  try {
    const document = parseJson(text)
    return isRecord(document)
      ? { document, fault: '' }
      : { fault: t('Must be an object, in { }', 'Нужен объект, в { }') }
  } catch (error) {
    return { fault: `${t('Must be valid JSON', 'Нужен корректный JSON')}: ${(error as Error).message}` }
  }
}

export function DocumentCard({
  text,
  error,
  onType,
}: {
  text: string
  error: string
  onType(text: string): void
}): VNode {
  return (
    <Card
      title={t('The whole document', 'Документ целиком')}
      lead={t(
        'Every setting, with your unsaved changes. A key that you remove takes its default.',
        'Все настройки, с несохранёнными правками. Удалённый ключ получает значение по умолчанию.',
      )}
    >
      <Labelled label="JSON" error={error}>
        {(attributes) => (
          <textarea
            {...attributes}
            class="mono document"
            spellcheck={false}
            value={text}
            onInput={(event) => onType(event.currentTarget.value)}
          />
        )}
      </Labelled>
    </Card>
  )
}
