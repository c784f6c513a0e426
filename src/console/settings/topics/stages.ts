import type { Glossary } from '../../words/language.js'
import { GOALS, WAITS } from '../../words/vocabulary.js'
import { field, type Section } from '../form.js'
import { noPipeline } from '../idle.js'
import { STAGE_FOLLOW_UPS } from './hours.js'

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

const BEHAVIOURS: Glossary = {
  '': ['Asks for the details', 'Спрашивает данные'],
  send_promo: ['Makes an offer', 'Делает предложение'],
  cta_wait: ['Waits for a choice', 'Ждёт выбора'],
  escalate: ['Calls a person', 'Зовёт человека'],
}

export const STAGES: Section[] = [
  {
    title: ['Sales stages', 'Этапы продаж'],
    lead: ['What happens as a client enters or leaves a stage.', 'Что происходит при входе на этап и выходе с него.'],
    table: { path: 'stages', name: ['Stage code', 'Код этапа'], newRow: {}, isCaseless: true },
    fields: [
      field('behavior_type', BEHAVIOURS, 'On entering, the bot', 'При входе бот'),
      field('fields', 'lines', 'Details to ask for, one a line', 'Что спросить, по одному в строке'),
      field('template_id', 'name', 'Template', 'Шаблон'),
      WAIT_FOR,
      field('on_enter_actions', 'actions', 'Actions on entering', 'Действия при входе'),
      field('on_exit_actions', 'actions', 'Actions on leaving', 'Действия при выходе'),
      STAGE_FOLLOW_UPS,
    ],
    idle: noPipeline,
  },
  {
    title: ['Calls to action', 'Призывы к действию'],
    lead: ['How the bot answers each choice that a client can make.', 'Как бот отвечает на каждый выбор клиента.'],
    table: { path: 'ctas', name: ['Choice code', 'Код выбора'], newRow: { goal: 'confirm' }, isCaseless: true },
    fields: [field('goal', GOALS, 'Goal', 'Цель'), WAIT_FOR],
    idle: noPipeline,
  },
]
