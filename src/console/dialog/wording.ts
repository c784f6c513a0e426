// The phrases that several parts of the pane share.
import type { HistoryEntry } from '../../contract/answers.js'
import { asText } from '../ui/plan.js'
import { t, word } from '../words/language.js'
import { EVENTS, MODES, WAITS } from '../words/vocabulary.js'

export function describeMoney(amount: string | null, currency: string | null): string {
  return [amount, currency].filter(Boolean).join(' ')
}

export function inputField({ input }: HistoryEntry, name: string): string {
  return input?.[name] == null ? '' : asText(input[name])
}

function titleOf({ type, rules, plan }: HistoryEntry): string {
  if (rules.includes('approval.redraft')) return t('Redraft requested', 'Запрошен новый черновик')
  const isWithheld = type === 'reply.ready' && plan?.response_goal?.type === 'escalate'
  return isWithheld ? t('Reply not sent', 'Ответ не отправлен') : word(EVENTS, type)
}

export function describeEntry(entry: HistoryEntry): string {
  const { type, actor } = entry
  const reason = inputField(entry, 'reason')
  const isFromOutbox = type === 'delivery.failed' && actor === 'outbox'
  const details = [
    titleOf(entry),
    type === 'mode.set' && (word(MODES, inputField(entry, 'mode')) || t('Default', 'По умолчанию')),
    type === 'operator.cancel_wait' && word(WAITS, inputField(entry, 'wait')),
    type.startsWith('payment.') && describeMoney(inputField(entry, 'amount'), inputField(entry, 'currency')),
    /^(?:operator|mode|vip)\./.test(type) && actor,
    type === 'operator.mark_paid' && inputField(entry, 'note'),
    type !== 'message' && (isFromOutbox ? t(reason, 'исполнитель его не принял') : reason),
  ]
  return details.filter(Boolean).join(' · ')
}
