import type { VNode } from 'preact'
import type { Plan } from '../../../machines/vocabulary.js'
import type { ReplayReport } from '../../contract/answers.js'
import { link } from '../lib/route.js'
import { Icon } from '../ui/icon.js'
import { Empty, Notice, Tile } from '../ui/parts.js'
import { OutcomeBadge, PlanFacts } from '../ui/plan.js'
import { formatCount } from '../words/format.js'
import { t, word } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { EVENTS, outcomeOf } from '../words/vocabulary.js'

type Change = ReplayReport['changes'][number]

/** The reasons that one setting gives, and so tell an owner which setting made the change. */
const SETTING_REASON = /_needs_approval$|^(?:spot_check|asked_for_person)$/

/** What the outcomes alone do not say: which rule asked for a draft, or which timer sent a reply. */
function causeOf({ type, before, after }: Change): string {
  const ruled = [after, before].find((plan) => plan && SETTING_REASON.test(plan.reason_code))
  if (ruled) return describeReason(ruled)
  return type.startsWith('timer.') ? word(EVENTS, type) : ''
}

/** Changes of one kind, such as every draft that would have gone straight out. The commonest come first. */
function grouped(changes: Change[]): [kind: string, changes: Change[]][] {
  const groups = new Map<string, Change[]>()
  for (const change of changes) {
    const kind = `${outcomeOf(change.before)} ${outcomeOf(change.after)} ${causeOf(change)}`
    groups.set(kind, [...(groups.get(kind) ?? []), change])
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length)
}

function Side({ title, plan }: { title: string; plan: Plan | null }): VNode {
  return (
    <div>
      <h4>{title}</h4>
      {plan ? <PlanFacts plan={plan} /> : <p class="muted">{t('No plan', 'Плана нет')}</p>}
    </div>
  )
}

function Group({ tenant, changes }: { tenant: string; changes: Change[] }): VNode {
  const first = changes[0] as Change
  const { before, after } = first
  return (
    <details class="change-group">
      <summary>
        <b>{formatCount(changes.length)}</b>
        {before ? <OutcomeBadge plan={before} /> : <span class="muted">{t('new', 'новое')}</span>}
        {outcomeOf(before) === outcomeOf(after) ? (
          <span class="muted">{t('as before, with other details', 'как и раньше, но детали другие')}</span>
        ) : (
          <>
            {before && <span class="muted">{t('becomes', 'станет')}</span>}
            <OutcomeBadge plan={after} />
          </>
        )}
        <small>{causeOf(first)}</small>
        <Icon name="right" />
      </summary>
      {changes.map((change, index) => (
        <div key={index} class="change">
          <p>
            <a href={link(tenant, 'inbox', change.dialog_id)}>{change.dialog_id}</a>{' '}
            <span class="muted">
              · {word(EVENTS, change.type)} · {t('step', 'шаг')} {change.seq}
            </span>
          </p>
          <Side title={t('Was', 'Было')} plan={change.before} />
          <Side title={t('Would be', 'Стало бы')} plan={change.after} />
        </div>
      ))}
    </details>
  )
}

export function Report({ tenant, report }: { tenant: string; report: ReplayReport }): VNode {
  const { dialogs, inputs, changed, skipped, truncated, changes } = report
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
      {truncated && (
        <Notice tone="info">
          {t(
            `This is a part of the whole: the first ${changes.length} changes are listed.`,
            `Показана только часть: первые изменения (${changes.length}).`,
          )}
        </Notice>
      )}
      {changed === 0 && <Empty icon="check" title={t('Nothing would have changed', 'Ничего бы не изменилось')} />}
      {grouped(changes).map(([kind, group]) => (
        <Group key={kind} tenant={tenant} changes={group} />
      ))}
    </>
  )
}
