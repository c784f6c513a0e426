import type { Glossary } from '../../words/language.js'
import { field, hinted, type Section } from '../form.js'
import { manualOnly, noAuto, unseenText } from '../idle.js'
import { asChoices, namesAt } from '../names.js'

const ON_TIMEOUT: Glossary = {
  escalate: ['Call an operator', 'Позвать оператора'],
  approve: ['Send the draft', 'Отправить черновик'],
  drop: ['Drop the draft', 'Удалить черновик'],
}

export const APPROVAL: Section[] = [
  {
    title: ['Always ask for approval', 'Всегда на одобрение'],
    lead: ['These replies wait for an operator even in auto.', 'Эти ответы ждут оператора даже в авто.'],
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
      {
        ...field('approval.required_for.stages', 'names', 'Replies in these stages', 'Ответы на этих этапах'),
        choices: ({ document }) => asChoices(namesAt(document, 'stages')),
      },
    ],
    idle: (form, path) => noAuto(form, path) || unseenText(form, path),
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
  {
    title: ['Drafts', 'Черновики'],
    lead: [
      'What happens while a draft waits for an operator. When time runs out, a draft that a rule required is never sent, and a follow-up or a payment reminder is just dropped.',
      'Что происходит, пока черновик ждёт оператора. Когда время вышло, черновик, нужный по правилу, сам не уходит никогда, а напоминание клиенту просто удаляется.',
    ],
    fields: [
      field('approval.timeout_seconds', 'span', 'Time to approve', 'Время на одобрение'),
      field('approval.on_timeout', ON_TIMEOUT, 'When time runs out', 'Когда время вышло'),
      field('approval.max_redrafts', 'count', 'Redrafts allowed', 'Число переделок'),
    ],
    idle: manualOnly,
  },
]
