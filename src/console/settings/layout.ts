// Which settings the form shows, and in what words.
import type { Glossary } from '../words/language.js'
import { GOALS, MODES, TONES, WAITS } from '../words/vocabulary.js'
import { APPROVAL_SECTIONS, CHAT_SECTIONS, STAGE_FOLLOW_UPS } from './chat-layout.js'
import { field, hinted, type Section } from './form.js'

const ON_TIMEOUT: Glossary = {
  escalate: ['Call an operator', 'Позвать оператора'],
  approve: ['Send the draft', 'Отправить черновик'],
  drop: ['Drop the draft', 'Удалить черновик'],
}
const ACTION_KINDS: Glossary = {
  internal: ['Runs at once', 'Выполняется сразу'],
  client_facing: ['Waits with the reply', 'Ждёт вместе с ответом'],
  closes: ['Closes the dialog', 'Закрывает диалог'],
  escalates: ['Calls an operator', 'Вызывает оператора'],
}
const WAIT_FOR = field(
  'wait_for',
  {
    '': ['Nothing', 'Ничего'],
    payment_confirmation: WAITS.payment_confirmation,
    external_callback: WAITS.external_callback,
  },
  'Then wait for',
  'Затем ждать',
)

export const SECTIONS: Section[] = [
  {
    title: ['How the bot answers', 'Как отвечает бот'],
    lead: [
      'In auto the bot answers alone. In semi-auto an operator approves each reply. In manual only operators write.',
      'В авто бот отвечает сам. В полуавто каждый ответ одобряет оператор. Вручную пишут только операторы.',
    ],
    fields: [
      field('operator_mode', MODES, 'Mode', 'Режим'),
      field('tone', TONES, 'Tone', 'Тон'),
      field('action_plan', 'plan', 'Action plan', 'План действий'),
    ],
  },
  {
    title: ['What the model is told', 'Что знает модель'],
    lead: [
      'The model under Connections reads both before each reply in a channel. A client can get it to repeat them, so put no secrets here.',
      'Модель из «Подключений» читает оба текста перед каждым ответом в канале. Клиент может их у неё выведать, поэтому не пишите здесь секретов.',
    ],
    fields: [
      hinted(
        field('bot.instructions', 'prose', 'How to behave', 'Как себя вести'),
        'Who it speaks for, how it talks, and when it calls a person.',
        'От чьего имени говорить, как разговаривать и когда звать человека.',
      ),
      hinted(
        field('bot.knowledge', 'prose', 'What it knows', 'Что ей известно'),
        'Prices, address, opening hours and policies, as plain text.',
        'Цены, адрес, часы работы и правила, обычным текстом.',
      ),
    ],
  },
  ...APPROVAL_SECTIONS,
  {
    title: ['Drafts', 'Черновики'],
    lead: [
      'What happens while a draft waits for an operator. When time runs out, a draft that a rule required is never sent, and a follow-up or a payment reminder is just dropped.',
      'Что происходит, пока черновик ждёт оператора. Когда время вышло, черновик, нужный по правилу, сам не уходит никогда, а напоминание клиенту просто удаляется.',
    ],
    fields: [
      field('approval.timeout_seconds', 'seconds', 'Time to approve', 'Время на одобрение'),
      field('approval.on_timeout', ON_TIMEOUT, 'When time runs out', 'Когда время вышло'),
      field('approval.max_redrafts', 'count', 'Redrafts allowed', 'Число переделок'),
    ],
  },
  ...CHAT_SECTIONS,
  {
    title: ['Escalations and waits', 'Эскалации и ожидания'],
    lead: [
      'Times are in seconds. An empty time turns its timer off.',
      'Время — в секундах. Пустое поле отключает таймер.',
    ],
    fields: [
      field('escalation.remind_after_seconds', 'seconds', 'Remind operators after', 'Напомнить через'),
      field('escalation.max_reminders', 'count', 'Reminders at most', 'Максимум напоминаний'),
      field('escalation.release_after_idle_seconds', 'seconds', 'Return to the bot after', 'Вернуть боту через'),
      field('payment.timeout_seconds', 'seconds', 'Wait for a payment', 'Ждать оплату'),
      field('callback.timeout_seconds', 'seconds', 'Wait for a callback', 'Ждать внешний ответ'),
    ],
  },
  {
    title: ['Safety checks', 'Проверки безопасности'],
    lead: [
      'Stop a reply that does not suit the client’s mood or rests on a guess. An empty limit turns its check off.',
      'Останавливают ответ, который не подходит к настроению клиента или основан на догадке. Пустой порог отключает проверку.',
    ],
    fields: [
      field('governance.enabled', 'toggle', 'Check replies before they go out', 'Проверять ответы перед отправкой'),
      field(
        'governance.emotion.min_valence',
        'limit',
        'Lowest mood to answer (−1 to 1)',
        'Мин. настроение для ответа (−1…1)',
      ),
      field(
        'governance.emotion.min_valence_to_sell',
        'limit',
        'Lowest mood to sell (−1 to 1)',
        'Мин. настроение для продажи (−1…1)',
      ),
      field(
        'governance.emotion.max_arousal_if_negative',
        'limit',
        'Highest agitation (0 to 1)',
        'Макс. раздражение (0…1)',
      ),
      field('governance.trust.min_score', 'limit', 'Lowest confidence (0 to 1)', 'Мин. уверенность (0…1)'),
      field('governance.invariants.max_field_attempts', 'limit', 'Repeats of one question', 'Повторов одного вопроса'),
      field('governance.invariants.max_consecutive_auto_reply', 'limit', 'Bot replies in a row', 'Ответов бота подряд'),
      field(
        'governance.invariants.forbidden_actions',
        'actions',
        'Forbidden actions (JSON)',
        'Запрещённые действия (JSON)',
      ),
      field(
        'fallback.enabled',
        'toggle',
        'Draft a holding reply when every reply is stopped',
        'Готовить запасной ответ, если остановлены все',
      ),
      field('fallback.max_attempts', 'count', 'Holding replies in a row', 'Запасных ответов подряд'),
    ],
  },
  {
    title: ['Channel accounts', 'Аккаунты каналов'],
    lead: ['Give one account its own mode or action plan.', 'Свой режим или план действий для отдельного аккаунта.'],
    table: { path: 'channel_accounts', name: ['Account id', 'Id аккаунта'], newRow: {} },
    fields: [
      field('operator_mode', { '': ['As above', 'Как выше'], ...MODES }, 'Mode', 'Режим'),
      field('action_plan', 'plan', 'Action plan', 'План действий'),
    ],
  },
  {
    title: ['Instructions', 'Инструкции'],
    lead: [
      'What the bot is told for a template, a field, a goal or an event.',
      'Что получает бот для шаблона, поля, цели или события.',
    ],
    table: { path: 'prompts', name: ['Template, field, goal or event', 'Шаблон, поле, цель или событие'], newRow: '' },
    fields: [field('', 'prose', 'Instruction', 'Инструкция')],
  },
  {
    title: ['Templates', 'Шаблоны ответов'],
    lead: [
      'Ready texts. An operator inserts one by typing / in the reply box.',
      'Готовые тексты. Оператор вставляет их, набрав / в поле ответа.',
    ],
    table: { path: 'templates', name: ['Template name', 'Название шаблона'], newRow: '' },
    fields: [field('', 'prose', 'Text', 'Текст')],
  },
  {
    title: ['Funnel stages', 'Этапы воронки'],
    lead: ['What happens as a client enters or leaves a stage.', 'Что происходит при входе на этап и выходе с него.'],
    table: { path: 'stages', name: ['Stage code', 'Код этапа'], newRow: {} },
    fields: [
      field('behavior_type', 'name', 'Behaviour, such as SEND_PROMO', 'Поведение, например SEND_PROMO'),
      field('fields', 'actions', 'Fields to ask for (JSON)', 'Какие поля спросить (JSON)'),
      field('template_id', 'name', 'Template', 'Шаблон'),
      WAIT_FOR,
      field('on_enter_actions', 'actions', 'Actions on entering (JSON)', 'Действия при входе (JSON)'),
      field('on_exit_actions', 'actions', 'Actions on leaving (JSON)', 'Действия при выходе (JSON)'),
      STAGE_FOLLOW_UPS,
    ],
  },
  {
    title: ['Calls to action', 'Призывы к действию'],
    lead: ['How the bot answers each choice that a client can make.', 'Как бот отвечает на каждый выбор клиента.'],
    table: { path: 'ctas', name: ['Choice code', 'Код выбора'], newRow: { goal: 'confirm' } },
    fields: [field('goal', GOALS, 'Goal', 'Цель'), WAIT_FOR],
  },
  {
    title: ['Kinds of action', 'Виды действий'],
    lead: ['Say what an action of your own means to the dialog.', 'Что ваше собственное действие значит для диалога.'],
    table: { path: 'action_kinds', name: ['Action type', 'Тип действия'], newRow: 'client_facing' },
    fields: [field('', ACTION_KINDS, 'Kind', 'Вид')],
  },
  {
    title: ['Integrations', 'Интеграции'],
    lead: ['Extra actions for the executor.', 'Дополнительные действия для исполнителя.'],
    fields: [
      field('graph_enabled', 'toggle', 'Write extracted details to the graph', 'Записывать извлечённые данные в граф'),
      field('pricing_action', 'action', 'Action that looks up a price (JSON)', 'Действие для запроса цены (JSON)'),
    ],
  },
]
