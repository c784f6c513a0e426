// The service explains itself in English sentences. `{}` marks a part that varies; an unknown sentence is shown as it is.
import { language, word } from './language.js'
import { RULES } from './rules.js'

const IN_RUSSIAN: [english: string, russian: string][] = [
  ['The dialog needs an operator', 'Диалогу нужен оператор'],
  ['The funnel has reached its end', 'Воронка пройдена до конца'],
  ['Stage sends an offer', 'На этом этапе отправляется предложение'],
  ['The client chose {}', 'Клиент выбрал {}'],
  ['Stage waits for the client to choose', 'Этап ждёт выбора клиента'],
  ['Stage requires {} field', 'На этом этапе нужно поле {}'],
  ['Stage asks for optional {} field', 'На этом этапе спрашивают необязательное поле {}'],
  ['Stage needs no reply', 'На этом этапе ответ не нужен'],
  ['Stage presents the offer for confirmation', 'Предложение выносится на подтверждение'],
  ['Every required field is collected', 'Все обязательные поля собраны'],
  ['No stage rule applies, so the bot just answers', 'Правила этапов не подошли, бот просто отвечает'],
  ['Stage asks the client to confirm', 'На этом этапе клиента просят подтвердить'],
  ['A new stage begins', 'Начинается новый этап'],
  ['The action {} calls an operator', 'Действие {} вызывает оператора'],
  ['A new client is greeted', 'Приветствие нового клиента'],
  ['Semi-auto: generate draft, wait for approval', 'Полуавто: бот пишет черновик и ждёт одобрения'],
  ['Manual mode: operator handles everything', 'Ручной режим: всё решает оператор'],
  ['Manual mode: operator handles escalation', 'Ручной режим: эскалацией занимается оператор'],
  ['Escalated: an operator has this dialog', 'Эскалация: диалог у оператора'],
  ['Escalation requested: {}', 'Запрошен оператор: {}'],
  ['A draft is pending, so this reply waits too', 'Черновик ещё не одобрен, поэтому ждёт и этот ответ'],
  ['An operator approved the draft', 'Оператор одобрил черновик'],
  ['An operator asked for another draft', 'Оператор попросил другой черновик'],
  ['An operator wrote this reply', 'Этот ответ написал оператор'],
  ['An operator gave the dialog back to the bot', 'Оператор вернул диалог боту'],
  ['An operator closed the dialog', 'Оператор закрыл диалог'],
  ['Operators rejected every draft', 'Операторы отклонили все черновики'],
  ['No operator answered in time, so the draft goes out', 'Никто не ответил вовремя, черновик отправлен'],
  ['No operator answered in time, so the draft was dropped', 'Никто не ответил вовремя, черновик удалён'],
  ['No operator answered the draft in time', 'Никто не рассмотрел черновик вовремя'],
  ['No operator has taken this dialog yet', 'Диалог ещё никто не взял'],
  ['No operator took the dialog, so it goes back to the bot', 'Диалог никто не взял, он возвращается боту'],
  ['The operator has not answered the client', 'Оператор не ответил клиенту'],
  ['The client was answered and the dialog went quiet', 'Клиенту ответили, и диалог затих'],
  ['A plan was not delivered', 'План не доставлен'],
  ['the executor did not take it ({})', 'исполнитель его не принял ({})'],
  ['A plan was not delivered: the executor did not take it ({})', 'План не доставлен: исполнитель его не принял ({})'],
  ['A plan was not delivered: {}', 'План не доставлен: {}'],
  ['The client paid {}, but {} was requested', 'Клиент заплатил {}, а запрошено {}'],
  ['The payment was confirmed', 'Оплата подтверждена'],
  ['The payment failed', 'Оплата не прошла'],
  ['The payment did not arrive in time', 'Оплата не поступила вовремя'],
  ['A payment arrived that nothing was waiting for: {}', 'Пришёл платёж, которого не ждали: {}'],
  ['Payment {} is on record as {}, and came again as {}', 'Платёж {} записан как {}, а повторно пришёл как {}'],
  ['The callback arrived', 'Внешняя система ответила'],
  ['The callback did not arrive in time', 'Внешняя система не ответила вовремя'],
  ['A callback arrived that nothing was waiting for: {}', 'Пришёл внешний ответ, которого не ждали: {}'],
  ['The client is unhappy, so the reply does not sell', 'Клиент недоволен, поэтому ответ ничего не продаёт'],
  ['The value of {} is doubtful, so it is checked first', 'Значение {} сомнительно, сначала его уточнят'],
  ['Governance rejected every plan: {}', 'Проверки отклонили все планы: {}'],
  [
    'Fallback: {} rejected every plan, so a holding reply waits for approval',
    'Проверка {} отклонила все планы, запасной ответ ждёт одобрения',
  ],
  ['The agent has used its {} replies in a row', 'Агент исчерпал лимит ответов подряд: {}'],
  ['The last agent handed the dialog to an operator', 'Последний агент передал диалог оператору'],
  ['Agents handed off more than {} times with no message from the client', 'Передач без сообщения клиента больше {}'],
  ['{} takes its turn', 'Отвечает агент {}'],
  ['The only candidate plan was rejected: {}.', 'Единственный вариант отклонён: {}.'],
  ['All {} candidate plans were rejected: {}.', 'Отклонены все варианты ({}): {}.'],
  [
    "A holding reply waits for an operator's approval (attempt {} of {}).",
    'Запасной ответ ждёт одобрения (попытка {} из {}).',
  ],
  ['must be an integer', 'нужно целое число'],
  ['must be a number', 'нужно число'],
  ['must be more than {}', 'нужно больше {}'],
  ['must be at least {}', 'нужно не меньше {}'],
  ['must be at most {}', 'нужно не больше {}'],
  ['must be valid JSON', 'нужен корректный JSON'],
  ['must be an action: a name, {} or {}', 'нужно действие: имя, {} или {}'],
  ["an operator's notification must stay internal", 'уведомление оператора должно остаться внутренним'],
  ["an operator's notification cannot be forbidden", 'уведомление оператора запретить нельзя'],
]

const PATTERNS = IN_RUSSIAN.map(([english, russian]) => {
  const parts = english.split('{}').map((part) => part.replace(/[.()]/g, '\\$&'))
  return { pattern: new RegExp(`^${parts.join('(.*?)')}$`, 's'), russian }
})
const CHECK_NAME = /\b(?:emotion|trust|invariants|approval|agent)\.[a-z_]+/g

function inRussian(sentence: string): string {
  for (const { pattern, russian } of PATTERNS) {
    const values = pattern.exec(sentence)?.slice(1)
    if (values) return russian.replaceAll('{}', () => values.shift() ?? '')
  }
  return sentence
}

export function describeReason(sentence: string): string {
  return (language.value === 'ru' ? inRussian(sentence) : sentence).replace(CHECK_NAME, (name) => {
    const phrase = word(RULES, name)
    return phrase === name ? name : language.value === 'ru' ? `«${phrase}»` : `“${phrase}”`
  })
}
