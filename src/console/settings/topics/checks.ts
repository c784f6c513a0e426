import { field, type Section } from '../form.js'
import { noSignals } from '../idle.js'
import { RULED_ACTIONS } from '../names.js'

export const CHECKS: Section[] = [
  {
    title: ['Safety checks', 'Проверки безопасности'],
    lead: [
      'Stop a reply that would be unwise, and call a person. An empty limit turns its check off.',
      'Останавливают неуместный ответ и зовут человека. Пустой порог отключает проверку.',
    ],
    fields: [
      field('governance.enabled', 'toggle', 'Check replies before they go out', 'Проверять ответы перед отправкой'),
      field('governance.invariants.max_consecutive_auto_reply', 'limit', 'Bot replies in a row', 'Ответов бота подряд'),
      {
        ...field('governance.invariants.forbidden_actions', 'names', 'Forbidden actions', 'Запрещённые действия'),
        choices: () => RULED_ACTIONS,
      },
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
    title: ['Mood and guesses', 'Настроение и догадки'],
    lead: [
      'Stop a reply that does not suit the client’s mood or rests on a guess.',
      'Останавливают ответ, который не подходит к настроению клиента или основан на догадке.',
    ],
    fields: [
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
    ],
    idle: noSignals,
  },
]
