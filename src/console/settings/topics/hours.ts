import { at } from '../edits.js'
import { type Field, field, hinted, type Section } from '../form.js'
import { browserZone } from '../shaped-controls.js'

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

const WORKING_WEEK = Object.fromEntries(['mon', 'tue', 'wed', 'thu', 'fri'].map((day) => [day, ['09:00-18:00']]))

export const HOURS: Section[] = [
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
      hinted(
        field('notices.away', 'prose', 'Notice when you are closed', 'Уведомление в нерабочее время'),
        'Needs opening hours. Sent once in each closed period, to a client who is left to a person. {opens_at} becomes the time you next open, with the date if that is a day or more away. Such as: We open at {opens_at}.',
        'Нужны часы работы. Уходит клиенту, который ждёт человека, один раз до открытия. Вместо {opens_at} подставится время открытия, с датой, если до него сутки и больше. Например: Ответим после открытия ({opens_at}).',
      ),
    ],
  },
  {
    title: ['When a client goes quiet', 'Если клиент молчит'],
    lead: [
      'Follow-ups start only after a reply in which the bot asks for a detail that the sales stage needs, or makes one of your calls to action. They stop once the client writes or pays, or a person steps in. A stage can have its own times.',
      'Напоминания начинаются только после ответа, в котором бот спросил данные, нужные на этапе продаж, или призвал к действию. Они прекращаются, когда клиент ответит или заплатит либо подключится человек. У этапа могут быть свои сроки.',
    ],
    fields: [...followUpFields('follow_ups.')],
  },
]
