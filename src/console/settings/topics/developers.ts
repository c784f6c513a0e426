import type { Glossary } from '../../words/language.js'
import { field, type Section } from '../form.js'
import { RULED_ACTIONS } from '../names.js'

const ACTION_KINDS: Glossary = {
  internal: ['Runs at once', 'Выполняется сразу'],
  client_facing: ['Waits with the reply', 'Ждёт вместе с ответом'],
  closes: ['Closes the dialog', 'Закрывает диалог'],
  escalates: ['Calls an operator', 'Вызывает оператора'],
}

export const DEVELOPERS: Section[] = [
  {
    title: ['Kinds of action', 'Виды действий'],
    lead: ['Say what an action of your own means to the dialog.', 'Что ваше собственное действие значит для диалога.'],
    table: {
      path: 'action_kinds',
      name: ['Action type', 'Тип действия'],
      choices: () => RULED_ACTIONS,
      isCaseless: true,
      newRow: 'client_facing',
    },
    fields: [field('', ACTION_KINDS, 'Kind', 'Вид')],
  },
  {
    title: ['Integrations', 'Интеграции'],
    lead: ['Extra actions for the executor.', 'Дополнительные действия для исполнителя.'],
    fields: [
      field('graph_enabled', 'toggle', 'Write extracted details to the graph', 'Записывать извлечённые данные в граф'),
      field('pricing_action', 'action', 'Action that looks up a price', 'Действие для запроса цены'),
      field('callback.timeout_seconds', 'span', 'Wait for a callback', 'Ждать внешний ответ'),
    ],
  },
]
