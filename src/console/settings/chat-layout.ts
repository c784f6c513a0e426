// The sections on what needs approval, when the shop is open, and what the bot does unasked.
import { valueAt } from './edits.js'
import { type Field, field, hinted, type Section } from './form.js'
import { browserZone } from './shaped-controls.js'

const at = (settings: unknown, dotted: string): unknown => valueAt(settings, dotted.split('.'))

function followUpFields(under: string): Field[] {
  return [
    hinted(
      field(`${under}after_seconds`, 'spans', 'Follow up after', 'Напомнить о себе через'),
      'Five at most, each counted from the reply that got no answer.',
      'Не больше пяти. Каждое считается от ответа бота, на который клиент не откликнулся.',
    ),
    hinted(
      field(`${under}close_after_seconds`, 'span', 'Close a silent dialog after', 'Закрыть затихший диалог через'),
      'Counted from the last reply. A dialog that waits for a person or a payment stays open.',
      'Считается от последнего ответа. Диалог, который ждёт человека или оплату, не закрывается.',
    ),
  ]
}

export const STAGE_FOLLOW_UPS: Field = {
  ...field('follow_ups', 'toggle', 'Its own follow-ups, in place of the shop’s', 'Свои напоминания вместо общих'),
  opens: { fields: followUpFields(''), initial: (settings) => at(settings, 'follow_ups') },
}

export const APPROVAL_SECTIONS: Section[] = [
  {
    title: ['Always ask for approval', 'Всегда на одобрение'],
    lead: [
      'These replies wait for an operator even in auto. Words and amounts in the bot’s own text are checked only if your executor, the program that sends replies, posts reply.ready before it sends.',
      'Эти ответы ждут оператора даже в авто. Слова и суммы в тексте бота проверяются, только если ваш исполнитель — программа, которая отправляет ответы, — перед отправкой присылает reply.ready.',
    ],
    fields: [
      hinted(
        field('approval.required_for.prices', 'toggle', 'Anything with a price', 'Всё, где есть цена'),
        'Also any amount of money in the text, and any number of three digits or more.',
        'А также любая сумма в тексте и любое число из трёх и более цифр.',
      ),
      field('approval.required_for.goals', 'goals', 'These kinds of reply', 'Ответы этих типов'),
      hinted(
        field('approval.required_for.words', 'lines', 'Replies with these words', 'Ответы с этими словами'),
        'One a line, or with commas. Letter case does not matter.',
        'По одному в строке или через запятую. Регистр не важен.',
      ),
      hinted(
        field('approval.required_for.stages', 'lines', 'Replies in these stages', 'Ответы на этих этапах'),
        'Your funnel’s stage codes, one a line or with commas.',
        'Коды этапов воронки, по одному в строке или через запятую.',
      ),
    ],
  },
  {
    title: ['Send without approval', 'Без одобрения'],
    lead: [
      'In semi-auto, these replies go straight out. A VIP or high-priority dialog still gets a draft, and so does whatever the rules above catch.',
      'В полуавто эти ответы уходят сразу. Черновик всё равно будет в VIP- и приоритетных диалогах и для всего, что попало под правила выше.',
    ],
    fields: [
      field(
        'approval.waived_for.goals',
        'goals',
        'Kinds of reply that you trust',
        'Типы ответов, которым вы доверяете',
      ),
      hinted(
        field('approval.waived_for.spot_check_share', 'percent', 'Spot checks', 'Выборочные проверки'),
        'This share is drafted all the same, so that Stats can tell if the bot slips.',
        'Эта доля всё равно идёт на одобрение, чтобы статистика заметила ошибки бота.',
      ),
    ],
  },
]

const WORKING_WEEK = Object.fromEntries(['mon', 'tue', 'wed', 'thu', 'fri'].map((day) => [day, ['09:00-18:00']]))

export const CHAT_SECTIONS: Section[] = [
  {
    title: ['Several messages in a row', 'Несколько сообщений подряд'],
    lead: [
      'The bot waits until the client stops writing, and answers everything at once.',
      'Бот ждёт, пока клиент допишет, и отвечает на всё сразу.',
    ],
    fields: [
      field('burst.window_seconds', 'seconds', 'Answer after a pause of', 'Отвечать после паузы'),
      hinted(
        field('burst.max_wait_seconds', 'count', 'But wait no longer than', 'Но ждать не дольше'),
        'In seconds, from the first message',
        'В секундах, от первого сообщения',
      ),
    ],
  },
  {
    title: ['Opening hours', 'Часы работы'],
    lead: [
      'The bot answers at any hour. An operator’s time runs, and follow-ups go out, only while you are open.',
      'Бот отвечает в любое время. Время операторов идёт и напоминания уходят только в рабочие часы.',
    ],
    fields: [
      {
        ...field('hours', 'toggle', 'Operators work set hours', 'Операторы работают по расписанию'),
        opens: {
          initial: () => ({ time_zone: browserZone(), weekly: WORKING_WEEK, closed_dates: [] }),
          fields: [
            field('time_zone', 'zone', 'Time zone', 'Часовой пояс'),
            hinted(
              field('weekly', 'week', 'Every week', 'Каждую неделю'),
              'With a break: 09:00-13:00, 14:00-18:00. Past midnight: 18:00-02:00. An empty day is closed.',
              'С перерывом: 09:00-13:00, 14:00-18:00. За полночь: 18:00-02:00. Пустой день — выходной.',
            ),
            field('closed_dates', 'dates', 'Holidays and other closed days', 'Праздники и другие нерабочие дни'),
          ],
        },
      },
    ],
  },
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
      hinted(
        field('notices.away', 'prose', 'Notice when you are closed', 'Уведомление в нерабочее время'),
        'Needs opening hours. Sent once in each closed period, to a client who is left to a person. {opens_at} becomes the time you next open, with the date if that is a day or more away. Such as: We open at {opens_at}.',
        'Нужны часы работы. Уходит клиенту, который ждёт человека, один раз до открытия. Вместо {opens_at} подставится время открытия, с датой, если до него сутки и больше. Например: Ответим после открытия ({opens_at}).',
      ),
    ],
    warning: (settings) =>
      Boolean(at(settings, 'notices.away')) &&
      !at(settings, 'hours') && [
        'With no opening hours you are never closed, so the second notice is never sent.',
        'Без часов работы нерабочего времени нет, и второе уведомление не уйдёт.',
      ],
  },
  {
    title: ['When a client goes quiet', 'Если клиент молчит'],
    lead: [
      'After a question or an offer, the bot asks again. It stops once the client writes or pays, or a person steps in. A funnel stage can have its own times.',
      'После вопроса или предложения бот напоминает о себе, пока клиент не ответит, не заплатит или не подключится человек. У этапа воронки могут быть свои сроки.',
    ],
    fields: [
      ...followUpFields('follow_ups.'),
      hinted(
        field('payment.remind_after_seconds', 'span', 'Remind to pay after', 'Напомнить об оплате через'),
        'Once, and only while the payment is still awaited.',
        'Один раз и только пока оплата ещё ожидается.',
      ),
    ],
    warning: (settings) =>
      Number(at(settings, 'payment.remind_after_seconds')) >=
        Number(at(settings, 'payment.timeout_seconds') ?? Infinity) && [
        'The wait for a payment ends before this reminder is due. Lengthen it under “Escalations and waits”.',
        'Ожидание оплаты закончится раньше напоминания. Увеличьте его в разделе «Эскалации и ожидания».',
      ],
  },
]
