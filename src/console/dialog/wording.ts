// The phrases that several parts of the pane share.
import type { HistoryEntry } from '../../contract/answers.js'
import { asText } from '../ui/plan.js'
import { describeMoney, padCents } from '../words/format.js'
import { t, word } from '../words/language.js'
import { RULES } from '../words/rules.js'
import { EVENTS, MODES, outcomeOf, WAITS } from '../words/vocabulary.js'

export function inputField({ input }: HistoryEntry, name: string): string {
  return input?.[name] == null ? '' : asText(input[name])
}

/** A timer's name alone would say that something was done, or not say what. */
const TIMER_RESULTS = [
  'follow_up.skipped',
  'follow_up.postponed',
  'payment.reminder_skipped',
  'silence.closed',
  'silence.held_open',
  'approval.unprompted_dropped',
]

function titleOf({ type, rules, plan }: HistoryEntry): string {
  const result = type.startsWith('timer.') && rules.find((rule) => TIMER_RESULTS.includes(rule))
  if (result) return word(RULES, result)
  if (type === 'reply.ready' && outcomeOf(plan) === 'draft')
    return t('The bot’s text was held back', 'Текст бота задержан')
  if (rules.includes('approval.redraft')) return t('Redraft requested', 'Запрошен новый черновик')
  const isWithheld = type === 'reply.ready' && plan?.response_goal?.type === 'escalate'
  return isWithheld ? t('Reply not sent', 'Ответ не отправлен') : word(EVENTS, type)
}

/** An amount that came in minor units is shown only where the service has converted it. */
function moneyIn(entry: HistoryEntry): string {
  const amount = inputField(entry, 'amount')
  return amount
    ? describeMoney(amount, inputField(entry, 'currency'))
    : padCents(String(entry.plan?.reason_params.amount ?? ''))
}

export function describeEntry(entry: HistoryEntry): string {
  const { type, actor } = entry
  const reason = inputField(entry, 'reason')
  const isFromOutbox = type === 'delivery.failed' && actor === 'outbox'
  const details = [
    titleOf(entry),
    type === 'mode.set' && (word(MODES, inputField(entry, 'mode')) || t('Default', 'По умолчанию')),
    type === 'operator.cancel_wait' && word(WAITS, inputField(entry, 'wait')),
    (type.startsWith('payment.') || type === 'operator.request_payment') && moneyIn(entry),
    type === 'operator.request_payment' && inputField(entry, 'description'),
    /^(?:operator|mode|vip)\./.test(type) && actor,
    type === 'operator.mark_paid' && inputField(entry, 'note'),
    type !== 'message' && (isFromOutbox ? t(reason, 'исполнитель или канал его не принял') : reason),
  ]
  return details.filter(Boolean).join(' · ')
}
