// Which settings the form shows, grouped by what an owner wants.

import { APPROVAL } from './approval.js'
import { BOT } from './bot.js'
import { CHECKS } from './checks.js'
import { DEVELOPERS } from './developers.js'
import { HOURS } from './hours.js'
import { PAYMENTS } from './payments.js'
import { PEOPLE } from './people.js'
import { STAGES } from './stages.js'

export const TOPICS = [
  { id: 'bot', title: ['What the bot says', 'Что говорит бот'], sections: BOT },
  { id: 'approval', title: ['What needs approval', 'Что одобрять'], sections: APPROVAL },
  { id: 'people', title: ['When a person takes over', 'Когда нужен человек'], sections: PEOPLE },
  { id: 'checks', title: ['Safety checks', 'Проверки'], sections: CHECKS },
  { id: 'hours', title: ['Hours and follow-ups', 'Часы и напоминания'], sections: HOURS },
  { id: 'payments', title: ['Payments', 'Оплата'], sections: PAYMENTS },
  { id: 'stages', title: ['Sales stages', 'Этапы продаж'], sections: STAGES },
  { id: 'developers', title: ['For developers', 'Разработчикам'], sections: DEVELOPERS },
] as const
