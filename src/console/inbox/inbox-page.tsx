import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { DialogPane } from '../dialog/dialog-pane.js'
import { useShortcuts } from '../lib/keyboard.js'
import { link } from '../lib/route.js'
import type { PageProps } from '../shell/session.js'
import { Await, Empty, ShowMore } from '../ui/parts.js'
import { useList } from '../ui/records.js'
import { type Glossary, t } from '../words/language.js'
import { WAITS } from '../words/vocabulary.js'
import { waitingCount } from './counts.js'
import { InboxRow } from './inbox-row.js'

const FILTERS: Glossary = { any: ['Waiting', 'Ожидают'], ...WAITS, all: ['All', 'Все'] }

/** Only the head of the queue is read and drawn, so its length costs nothing. */
function Queue({ tenant, filter, selected }: { tenant: string; filter: string; selected: string | undefined }): VNode {
  const list = useList<DialogView>(tenantPath(tenant, 'dialogs'), filter === 'all' ? {} : { waiting_for: filter })
  useLiveReload(list.reload)
  // A dialog can move between two pages while they are read.
  const dialogs = [...new Map(list.data?.items.map((view) => [view.dialog_id, view])).values()]

  function move(step: number): void {
    const index = dialogs.findIndex((view) => view.dialog_id === selected)
    const next = dialogs[index < 0 ? 0 : index + step]
    if (next) location.assign(link(tenant, 'inbox', next.dialog_id))
  }
  useShortcuts({ KeyJ: () => move(1), KeyK: () => move(-1) })

  return (
    <div class="queue">
      <Await loaded={list}>
        {({ next_cursor: more }) =>
          dialogs.length === 0 ? (
            <Empty
              icon="check"
              title={
                filter === 'all' ? t('No dialogs yet', 'Диалогов пока нет') : t('Nobody is waiting', 'Никто не ждёт')
              }
            >
              <p>{t('New ones appear here by themselves.', 'Новые появятся здесь сами.')}</p>
            </Empty>
          ) : (
            <>
              <ul aria-label={t('Dialogs', 'Диалоги')}>
                {dialogs.map((view) => (
                  <InboxRow key={view.dialog_id} view={view} isSelected={view.dialog_id === selected} />
                ))}
              </ul>
              {more && <ShowMore onClick={list.showMore} />}
            </>
          )
        }
      </Await>
    </div>
  )
}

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

export function InboxPage({ me, tenant, item, inbox }: PageProps): VNode {
  const [filter, setFilter] = useState('any')

  function openById(event: KeyboardEvent): void {
    const id = (event.currentTarget as HTMLInputElement).value.trim()
    if (event.key === 'Enter' && id) location.assign(link(tenant, 'inbox', id))
  }

  return (
    <div class="inbox" data-open={item !== undefined}>
      <section class="inbox-list" aria-label={t('Inbox', 'Входящие')}>
        <header>
          <div class="row spread">
            <h1>{t('Inbox', 'Входящие')}</h1>
            <input
              type="search"
              aria-label={t('Open a dialog by its id', 'Открыть диалог по id')}
              placeholder={t('Open by id', 'Открыть по id')}
              onKeyDown={openById}
            />
          </div>
          <fieldset class="chips" aria-label={t('Show', 'Показать')}>
            {Object.entries(FILTERS).map(([kind, phrase]) => (
              <button key={kind} type="button" aria-pressed={kind === filter} onClick={() => setFilter(kind)}>
                {t(...phrase)} <b>{waitingCount(inbox, kind)}</b>
              </button>
            ))}
          </fieldset>
        </header>
        <Queue key={filter} tenant={tenant} filter={filter} selected={item} />
      </section>
      <section class="inbox-dialog" aria-label={t('Dialog', 'Диалог')}>
        {item === undefined ? <NothingOpen /> : <DialogPane key={item} me={me} tenant={tenant} dialogId={item} />}
      </section>
    </div>
  )
}
