import type { VNode } from 'preact'
import type { ReplayReport } from '../../contract/answers.js'
import { type Change, type ChangeGroup, outcomeOf, planRuledBySetting, regrouped } from '../../contract/plan-changes.js'
import { link } from '../lib/route.js'
import { Icon } from '../ui/icon.js'
import { Empty, Notice, Tile } from '../ui/parts.js'
import { OutcomeBadge } from '../ui/plan.js'
import { formatCount } from '../words/format.js'
import { t, word } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { EVENTS } from '../words/vocabulary.js'
import { differingNames, Sides } from './sides.js'

const MAX_EXAMPLES = 5

/** What the outcomes alone do not say: which rule asked for a draft, or which timer sent a reply. */
function causeOf(change: Change): string {
  const ruled = planRuledBySetting(change)
  if (ruled) return describeReason(ruled)
  // The end of a burst is only how a message gets its answer.
  return change.type.startsWith('timer.') && change.type !== 'timer.burst' ? word(EVENTS, change.type) : ''
}

/** Empty if the outcome itself is another. */
function detailsOf({ before, after }: Change): string {
  return before && after && outcomeOf(before) === outcomeOf(after) ? differingNames(before, after) : ''
}

/** Changes of one kind, such as every draft that would have gone straight out, read the same. */
function kindOf(change: Change): string {
  return [outcomeOf(change.before), outcomeOf(change.after), detailsOf(change), causeOf(change)].join(' ')
}

function Group({ tenant, group }: { tenant: string; group: ChangeGroup }): VNode {
  const examples = group.examples.slice(0, MAX_EXAMPLES)
  const first = examples[0] as Change
  const { before, after } = first
  const [details, others] = [detailsOf(first), formatCount(group.count - examples.length)]
  return (
    <details class="change-group">
      <summary>
        <b>{formatCount(group.count)}</b>
        {before ? <OutcomeBadge plan={before} /> : <span class="muted">{t('new', 'новое')}</span>}
        {details ? (
          <span class="muted">
            {t(`as before, but differs in: ${details}`, `как и раньше, но меняется: ${details}`)}
          </span>
        ) : (
          <>
            {before && <span class="muted">{t('becomes', 'станет')}</span>}
            <OutcomeBadge plan={after} />
          </>
        )}
        <small>{causeOf(first)}</small>
        <Icon name="right" />
      </summary>
      {examples.map((change, index) => (
        <div key={index} class="change">
          <p>
            <a href={link(tenant, 'inbox', change.dialog_id)}>{change.dialog_id}</a>{' '}
            <span class="muted">
              · {word(EVENTS, change.type)} · {t('step', 'шаг')} {change.seq}
            </span>
          </p>
          <Sides {...change} />
        </div>
      ))}
      {group.count > examples.length && (
        <div class="change">
          <p class="muted">{t(`And ${others} more of this kind.`, `И ещё таких же: ${others}.`)}</p>
        </div>
      )}
    </details>
  )
}

export function Report({ tenant, report }: { tenant: string; report: ReplayReport }): VNode {
  const { dialogs, inputs, changed, skipped, groups = [] } = report
  if (dialogs === 0) return <Empty icon="clock" title={t('No dialogs in this period', 'За этот период диалогов нет')} />
  return (
    <>
      <div class="tiles">
        <Tile
          label={t('Dialogs replayed', 'Проверено диалогов')}
          value={formatCount(dialogs)}
          note={t(`Messages and events: ${formatCount(inputs)}`, `Сообщений и событий: ${formatCount(inputs)}`)}
        />
        <Tile label={t('Plans that change', 'Изменится планов')} value={formatCount(changed)} />
        <Tile
          label={t('Events skipped', 'Пропущено событий')}
          value={formatCount(skipped)}
          note={t(
            'Such as the approval of a draft that would not exist',
            'Например, одобрение черновика, которого бы не было',
          )}
        />
      </div>
      {report.has_more_dialogs && (
        <Notice tone="info">
          {t(
            'There are too many dialogs to replay them all. Choose a shorter period.',
            'Диалогов слишком много, проверена только часть. Выберите период короче.',
          )}
        </Notice>
      )}
      {changed === 0 && <Empty icon="check" title={t('Nothing would have changed', 'Ничего бы не изменилось')} />}
      {regrouped(groups, kindOf).map((group, index) => (
        <Group key={index} tenant={tenant} group={group} />
      ))}
    </>
  )
}
