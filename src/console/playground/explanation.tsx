// Why the bot did what it did at one step of the tried chat.
import type { VNode } from 'preact'
import type { Plan } from '../../../machines/vocabulary.js'
import type { DialogView, HistoryEntry } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { describeEntry, inputField } from '../dialog/wording.js'
import { Badge, Notice } from '../ui/parts.js'
import { ActionList, Fact, OutcomeBadge, PlanFacts } from '../ui/plan.js'
import { formatMoment } from '../words/format.js'
import { t } from '../words/language.js'
import { outcomeOf } from '../words/vocabulary.js'
import { hasMood } from './signals.js'

const PASSED = 'governance.proposal'
const TITLE_LENGTH = 60

export function titleOf(entry: HistoryEntry): string {
  const text = entry.type === 'message' && [...inputField(entry, 'text')].slice(0, TITLE_LENGTH).join('')
  return text ? t(`“${text}”`, `«${text}»`) : describeEntry({ ...entry, actor: '' })
}

/** A check with nothing to go by stops nothing, and that is no pass. */
export function rulesShown(rules: string[], message: HistoryEntry['input']): string[] {
  return hasMood(message) ? rules : rules.filter((rule) => rule !== PASSED)
}

export function Unmeasured({ rules, message }: { rules: string[]; message: HistoryEntry['input'] }): VNode | null {
  if (rulesShown(rules, message).length === rules.length) return null
  return (
    <Notice tone="info">
      {t(
        'The client’s mood was not checked: it is not read from the words. Choose a mood under the message box to try that check.',
        'Настроение клиента не проверялось: по тексту оно не определяется. Чтобы испытать эту проверку, выберите настроение под полем сообщения.',
      )}
    </Notice>
  )
}

/** What the plan's draft holds back, while it waits. */
export function HeldFacts({ plan, pending }: { plan: Plan; pending: DialogView['pending'] }): VNode | null {
  if (pending?.plan_id !== plan.plan_id) return null
  return (
    <>
      {pending.held_actions.length > 0 && (
        <Fact label={t('Held until approval', 'Ждут одобрения')}>
          <ActionList actions={pending.held_actions} />
        </Fact>
      )}
      {pending.deadline && <Fact label={t('Time runs out', 'Срок истекает')}>{formatMoment(pending.deadline)}</Fact>}
    </>
  )
}

function Outcome({ entry, answer }: { entry: HistoryEntry; answer: PlaygroundAnswer }): VNode {
  if (outcomeOf(entry.plan) !== 'sent') return <OutcomeBadge plan={entry.plan} />
  const { has_model: hasModel, has_executor: hasExecutor, channel } = answer.setup
  const status = answer.transcript.find(({ seq, from }) => seq === entry.seq && from !== 'client')?.status
  if (status === 'queued') return <Badge>{t('The model is asked for the words', 'Текст запрошен у модели')}</Badge>
  if (status === 'not_sent' || status === 'failed' || !(hasModel || hasExecutor || channel))
    return <Badge tone="warn">{t('No reply would go out', 'Ответ не ушёл бы')}</Badge>
  return <Badge tone="sent">{t('The client would get a reply', 'Клиент получил бы ответ')}</Badge>
}

export function Explanation({ entry, answer }: { entry: HistoryEntry; answer: PlaygroundAnswer }): VNode | null {
  const { plan, rules, input } = entry
  if (!plan) return null
  const message = answer.entries.findLast(({ type, seq }) => type === 'message' && seq <= entry.seq)?.input ?? input
  return (
    <>
      <div class="row">
        <Outcome entry={entry} answer={answer} />
      </div>
      <PlanFacts {...entry} plan={plan} rules={rulesShown(rules, message)}>
        <HeldFacts plan={plan} pending={answer.dialog?.pending ?? null} />
      </PlanFacts>
      <Unmeasured rules={rules} message={message} />
      {plan.actions_to_execute.length > 0 && (
        <small>
          {t('Actions are only shown here. None is carried out.', 'Действия здесь только показаны и не выполняются.')}
        </small>
      )}
      <details>
        <summary>{t('This step as JSON', 'Этот шаг в JSON')}</summary>
        <pre>{stringifyJson(entry, 2)}</pre>
      </details>
    </>
  )
}
