import type { VNode } from 'preact'
import type { Inbox } from '../../contract/answers.js'
import { type Phrase, t } from '../words/language.js'
import { type Counted, countOf } from './counts.js'

export type Filter = Counted | 'mine' | 'all'

const FILTERS: Record<Filter, { name: Phrase; hint: Phrase; empty: Phrase }> = {
  any: {
    name: ['Waiting', 'Ожидают'],
    hint: ['Dialogs that need a person', 'Диалоги, которым нужен человек'],
    empty: ['Nobody is waiting', 'Никто не ждёт'],
  },
  mine: {
    name: ['Mine', 'Мои'],
    hint: ['Dialogs that you have taken', 'Диалоги, которые вы взяли'],
    empty: ['You have taken no dialogs', 'У вас нет диалогов'],
  },
  all: {
    name: ['All', 'Все'],
    hint: ['Every dialog, the most recent first', 'Все диалоги, сначала недавние'],
    empty: ['No dialogs yet', 'Диалогов пока нет'],
  },
  approval: {
    name: ['Drafts', 'Черновики'],
    hint: ['Drafts to approve', 'Черновики на одобрение'],
    empty: ['No drafts to approve', 'Черновиков нет'],
  },
  answer: {
    name: ['Answer', 'Ответить'],
    hint: ['Clients who wait for a person’s answer', 'Клиенты, которые ждут ответа оператора'],
    empty: ['Everyone is answered', 'Всем ответили'],
  },
  notice: {
    name: ['Check', 'Проверить'],
    hint: ['Overdue or unexpected payments and callbacks', 'Просроченные и неожиданные платежи и внешние ответы'],
    empty: ['Nothing to check', 'Проверять нечего'],
  },
  delivery: {
    name: ['Failing', 'Сбои'],
    hint: ['Plans that the executor is not taking', 'Планы, которые исполнитель не принимает'],
    empty: ['No delivery is failing', 'Сбоев доставки нет'],
  },
  payment_confirmation: {
    name: ['Payment', 'Оплата'],
    hint: ['Dialogs that wait for a payment', 'Диалоги, которые ждут оплату'],
    empty: ['No payment is awaited', 'Оплат не ждём'],
  },
  external_callback: {
    name: ['Callback', 'Внешние'],
    hint: ['Dialogs that wait for another system', 'Диалоги, которые ждут внешнюю систему'],
    empty: ['No callback is awaited', 'Внешних ответов не ждём'],
  },
}

export function queryOf(filter: Filter, operator: string): Record<string, string> {
  if (filter === 'all') return { order: 'recent' }
  if (filter === 'mine') return { assignee: operator }
  return filter === 'payment_confirmation' || filter === 'external_callback' ? { awaiting: filter } : { needs: filter }
}

export function emptyTitle(filter: Filter): string {
  return t(...FILTERS[filter].empty)
}

interface Props {
  inbox: Inbox | undefined
  /** Null during a search, which looks through every dialog. */
  chosen: Filter | null
  onChoose(filter: Filter): void
}

/** Each has a fixed cell, so a count that changes moves nothing. */
export function Filters({ inbox, chosen, onChoose }: Props): VNode {
  const choice = (filter: Filter): VNode => (
    <button
      key={filter}
      type="button"
      title={t(...FILTERS[filter].hint)}
      aria-pressed={filter === chosen}
      onClick={() => onChoose(filter)}
    >
      <span>{t(...FILTERS[filter].name)}</span>{' '}
      {filter !== 'mine' && filter !== 'all' && <b>{countOf(inbox, filter)}</b>}
    </button>
  )
  const filters = Object.keys(FILTERS) as Filter[]
  return (
    <fieldset class="filters" aria-label={t('Show', 'Показать')}>
      <div class="segments">{filters.slice(0, 3).map(choice)}</div>
      <div class="chips">{filters.slice(3).map(choice)}</div>
    </fieldset>
  )
}
