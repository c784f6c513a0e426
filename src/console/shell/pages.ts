import type { ComponentType } from 'preact'
import { ActionPlansPage } from '../action-plans/action-plans-page.js'
import { ConnectionsPage } from '../connections/connections-page.js'
import { DeliveriesPage } from '../deliveries/deliveries-page.js'
import { InboxPage } from '../inbox/inbox-page.js'
import { ChartsPage } from '../pages/charts.js'
import { EscalationsPage } from '../pages/escalations.js'
import { StatsPage } from '../pages/stats.js'
import { PeoplePage } from '../people/people-page.js'
import { PlaygroundPage } from '../playground/playground-page.js'
import { SettingsPage } from '../settings/settings-page.js'
import { SetupPage } from '../setup/setup-page.js'
import type { IconName } from '../ui/icon.js'
import type { Phrase } from '../words/language.js'
import type { PageProps, Role } from './session.js'

export interface PageEntry {
  id: string
  title: Phrase
  icon: IconName
  View: ComponentType<PageProps>
  /** Absent when every role may open it. */
  roles?: Role[]
}

const PAGES: PageEntry[] = [
  { id: 'inbox', title: ['Inbox', 'Входящие'], icon: 'inbox', View: InboxPage },
  { id: 'stats', title: ['Stats', 'Статистика'], icon: 'stats', View: StatsPage },
  { id: 'escalations', title: ['Escalation log', 'Журнал эскалаций'], icon: 'alert', View: EscalationsPage },
  { id: 'deliveries', title: ['Deliveries', 'Доставка'], icon: 'send', View: DeliveriesPage },
  { id: 'connections', title: ['Connections', 'Подключения'], icon: 'plug', View: ConnectionsPage, roles: ['admin'] },
  { id: 'settings', title: ['Settings', 'Настройки'], icon: 'settings', View: SettingsPage, roles: ['admin'] },
  { id: 'people', title: ['People', 'Сотрудники'], icon: 'person', View: PeoplePage, roles: ['admin'] },
  {
    id: 'action-plans',
    title: ['Action plans', 'Планы действий'],
    icon: 'agents',
    View: ActionPlansPage,
    roles: ['admin'],
  },
  {
    id: 'playground',
    title: ['Playground', 'Песочница'],
    icon: 'play',
    View: PlaygroundPage,
    roles: ['admin', 'pipeline'],
  },
  { id: 'charts', title: ['Statecharts', 'Схемы состояний'], icon: 'chart', View: ChartsPage },
  { id: 'setup', title: ['Setup guide', 'Первые шаги'], icon: 'flag', View: SetupPage, roles: ['admin'] },
]

export function pagesFor(role: Role): PageEntry[] {
  return PAGES.filter(({ roles }) => roles?.includes(role) ?? true)
}
