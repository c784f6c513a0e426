import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { DialogPane } from '../dialog/dialog-pane.js'
import { useShortcuts } from '../lib/keyboard.js'
import { operatorId, type PageProps } from '../shell/session.js'
import { Empty } from '../ui/parts.js'
import { t } from '../words/language.js'
import { emptyTitle, type Filter, Filters, queryOf } from './filters.js'
import { Queue } from './queue.js'

/** The service runs few searches at a time, so one waits for a pause in typing. */
const TYPING_PAUSE_MS = 400
const MAX_SEARCH_LENGTH = 200

function NothingOpen(): VNode {
  return (
    <Empty icon="chat" title={t('Choose a dialog', 'Выберите диалог')}>
      <p>{t('The client who has waited longest is at the top.', 'Вверху — клиент, который ждёт дольше всех.')}</p>
      <dl class="facts shortcuts">
        <dt>
          <kbd>J</kbd> <kbd>K</kbd>
        </dt>
        <dd>{t('Next and previous dialog', 'Следующий и предыдущий диалог')}</dd>
        <dt>
          <kbd>/</kbd>
        </dt>
        <dd>{t('Search', 'Поиск')}</dd>
        <dt>
          <kbd>E</kbd>
        </dt>
        <dd>{t('Edit the draft', 'Править черновик')}</dd>
        <dt>
          <kbd>R</kbd>
        </dt>
        <dd>{t('Write a reply', 'Написать ответ')}</dd>
        <dt>
          <kbd>Ctrl</kbd> <kbd>Enter</kbd>
        </dt>
        <dd>{t('Approve or send', 'Одобрить или отправить')}</dd>
      </dl>
    </Empty>
  )
}

function NothingListed({ filter }: { filter: Filter | null }): VNode {
  return filter ? (
    <Empty icon="check" title={emptyTitle(filter)}>
      <p>{t('New ones appear here by themselves.', 'Новые появятся здесь сами.')}</p>
    </Empty>
  ) : (
    <Empty icon="chat" title={t('Nothing found', 'Ничего не найдено')}>
      <p>
        {t(
          'Try a name, the last seven digits of a phone, the start of an id, or a word from a recent message.',
          'Попробуйте имя, последние семь цифр телефона, начало id или слово из недавнего сообщения.',
        )}
      </p>
    </Empty>
  )
}

function InboxList({ me, tenant, item, inbox }: PageProps): VNode {
  const [filter, setFilter] = useState<Filter>('any')
  const [typed, setTyped] = useState('')
  const [sought, setSought] = useState('')
  const searchBox = useRef<HTMLInputElement>(null)
  useShortcuts({ Slash: () => searchBox.current?.select() })
  useEffect(() => {
    const timer = setTimeout(() => setSought(typed.trim()), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])

  function choose(next: Filter): void {
    setFilter(next)
    setTyped('')
    setSought('')
  }

  /** Leaves the field, so that `J` opens the first match and a phone puts its keyboard away. */
  function searchNow(event: Event): void {
    event.preventDefault()
    setSought(typed.trim())
    searchBox.current?.blur()
  }

  const query = sought ? { q: sought } : queryOf(filter, operatorId(me))
  const chosen = sought ? null : filter
  return (
    <section class="inbox-list" aria-label={t('Inbox', 'Входящие')}>
      <header>
        <form onSubmit={searchNow}>
          <h1>{t('Inbox', 'Входящие')}</h1>
          <input
            ref={searchBox}
            type="search"
            maxLength={MAX_SEARCH_LENGTH}
            autocomplete="off"
            aria-label={t('Search all dialogs', 'Поиск по всем диалогам')}
            placeholder={t('Name, phone or word', 'Имя, телефон, слово')}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </form>
        <Filters inbox={inbox} chosen={chosen} onChoose={choose} />
      </header>
      <Queue
        key={JSON.stringify(query)}
        tenant={tenant}
        query={query}
        selected={item}
        empty={<NothingListed filter={chosen} />}
      />
    </section>
  )
}

export function InboxPage(props: PageProps): VNode {
  const { me, tenant, item } = props
  return (
    <div class="inbox" data-open={item !== undefined}>
      <InboxList {...props} />
      <section class="inbox-dialog" aria-label={t('Dialog', 'Диалог')}>
        <h1>{t('Dialog', 'Диалог')}</h1>
        {item === undefined ? (
          <NothingOpen />
        ) : (
          <DialogPane key={JSON.stringify([tenant, item])} me={me} tenant={tenant} dialogId={item} />
        )}
      </section>
    </div>
  )
}
