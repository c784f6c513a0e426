// Typing `/` at the start of a word offers the tenant's templates.
import type { RefObject, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Templates } from '../../contract/conversation.js'
import { call, tenantPath } from '../api/http.js'
import { useLoad } from '../lib/use-load.js'
import { t } from '../words/language.js'

const PREVIEW_LENGTH = 200

export interface TemplateMenu {
  menu: VNode | null
  /** The id of the highlighted option. */
  activeId: string | undefined
  /** Call it when the text has been typed in. */
  onInput(): void
  /** True if the menu took the key. */
  onKey(event: KeyboardEvent): boolean
  close(): void
}

function wordAtCaret({ value, selectionStart }: HTMLTextAreaElement): string | null {
  return /(?:^|\s)\/([^\s/]*)$/.exec(value.slice(0, selectionStart))?.[1] ?? null
}

export function useTemplates(
  tenant: string,
  box: RefObject<HTMLTextAreaElement | null>,
  onInsert: (text: string) => void,
): TemplateMenu {
  const loaded = useLoad(() => call<Templates>(tenantPath(tenant, 'templates')), [])
  const [query, setQuery] = useState<string | null>(null)
  const [index, setIndex] = useState(0)
  const list = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => list.current?.children[index]?.scrollIntoView({ block: 'nearest' }), [index])

  const all = Object.entries(loaded.data?.templates ?? {})
  const holds = (text: string): boolean => query !== null && text.toLowerCase().includes(query.toLowerCase())
  const matches = [...all.filter(([id]) => holds(id)), ...all.filter(([id, text]) => !holds(id) && holds(text))]
  const close = (): void => setQuery(null)

  function insert(text: string): void {
    const field = box.current as HTMLTextAreaElement
    const typed = wordAtCaret(field)
    close()
    if (typed === null) return
    field.setRangeText(text, field.selectionStart - typed.length - 1, field.selectionStart, 'end')
    onInsert(field.value)
  }

  function onKey(event: KeyboardEvent): boolean {
    const chosen = matches[index]
    if (!chosen || event.isComposing) return false
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key]
    if (step !== undefined) setIndex((index + step) % matches.length)
    else if (event.key === 'Enter' || event.key === 'Tab') insert(chosen[1])
    else if (event.key === 'Escape') close()
    else return false
    event.preventDefault()
    return true
  }

  function onInput(): void {
    const typed = wordAtCaret(box.current as HTMLTextAreaElement)
    if (typed === '' && loaded.error) void loaded.reload()
    setQuery(typed)
    setIndex(0)
  }

  const hint = loaded.error
    ? t('The templates did not load.', 'Шаблоны не загрузились.')
    : t('There are no templates in the settings yet.', 'В настройках пока нет шаблонов.')
  const menu =
    matches.length > 0 ? (
      <div class="templates" ref={list} id="templates" role="listbox" aria-label={t('Templates', 'Шаблоны')}>
        {matches.map(([id, text], at) => (
          <div
            key={id}
            id={`template-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === index}
            onMouseDown={(event) => {
              // The focus stays in the box.
              event.preventDefault()
              insert(text)
            }}
          >
            <strong>/{id}</strong> <span class="muted">{text.slice(0, PREVIEW_LENGTH)}</span>
          </div>
        ))}
      </div>
    ) : query === '' && (loaded.data || loaded.error) ? (
      <p class="templates muted">{hint}</p>
    ) : null
  return { menu, activeId: matches[index] && `template-${index}`, onInput, onKey, close }
}
