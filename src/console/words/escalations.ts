import type { EscalationEntry } from '../../contract/escalation-entry.js'
import type { Details } from '../../contract/handovers.js'
import { locale, t, word } from './language.js'
import { describeChecks, RULES } from './rules.js'

/** An entry has no field for its checks, but a dialog's gives their ids, each before a `;` or the final `.`. */
function checksOf({ dialog_id: dialogId, escalation_reason: reason }: EscalationEntry): string[] {
  if (dialogId === null) return []
  return Object.keys(RULES).filter((id) => reason.includes(`${id};`) || reason.endsWith(`${id}.`))
}

function describeFallback({ dialog_id: dialogId }: EscalationEntry): string {
  return dialogId === null
    ? t('The agent was asked to plan again.', 'Агенту предложено составить планы заново.')
    : t('A holding reply was drafted for an operator’s approval.', 'Запасной ответ отправлен оператору на одобрение.')
}

export function describeEscalation(entry: EscalationEntry): string {
  const count = entry.governance_summary.total_plans_rejected
  const rejected =
    count === 1
      ? t('The only candidate plan was rejected', 'Единственный вариант отклонён')
      : t(`All ${count} candidate plans were rejected`, `Отклонены все варианты (${count})`)
  const checks = describeChecks(checksOf(entry))
  const sentence = checks ? `${rejected}: ${checks}.` : `${rejected}.`
  return entry.fallback_triggered ? `${sentence} ${describeFallback(entry)}` : sentence
}

/** Such as "The client is very unhappy: -0.9, with a limit of -0.7". */
export function describeBreach({ metric, value, threshold }: Details['breaches'][number]): string {
  const [shown, limit] = [value, threshold].map((number) =>
    number.toLocaleString(locale(), { maximumSignificantDigits: 15 }),
  )
  return `${word(RULES, metric)}: ${t(`${shown}, with a limit of ${limit}`, `${shown} при пороге ${limit}`)}`
}
