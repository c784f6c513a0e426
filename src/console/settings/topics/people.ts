import { field, hinted, type Section } from '../form.js'

export const PEOPLE: Section[] = [
  {
    title: ['Handing over to a person', 'Передача человеку'],
    lead: [
      'A notice goes to the client in exactly your words, in any mode, with no approval.',
      'Уведомление уходит клиенту ровно вашими словами, в любом режиме и без одобрения.',
    ],
    fields: [
      hinted(
        field('escalation.on_phrases', 'lines', 'Phrases that call a person', 'Фразы, которые зовут человека'),
        'Such as “real person”. One a line, or with commas. Whole words match, in any letter case.',
        'Например, «живой человек». По одной в строке или через запятую. Ищутся целые слова, регистр не важен.',
      ),
      hinted(
        field('notices.handover', 'prose', 'Notice when a person is called', 'Уведомление, когда позвали человека'),
        'Sent once. Such as: A colleague will answer you shortly.',
        'Уходит один раз. Например: Скоро вам ответит сотрудник.',
      ),
    ],
  },
  {
    title: ['While a client waits for a person', 'Пока клиент ждёт человека'],
    lead: ['An empty time turns its timer off.', 'Пустое поле отключает таймер.'],
    fields: [
      field('escalation.remind_after_seconds', 'span', 'Remind operators after', 'Напомнить через'),
      field('escalation.max_reminders', 'count', 'Reminders at most', 'Максимум напоминаний'),
      field('escalation.release_after_idle_seconds', 'span', 'Return to the bot after', 'Вернуть боту через'),
    ],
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
]
