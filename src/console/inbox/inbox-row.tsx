import type { VNode } from 'preact'
import type { NeedKind } from '../../../machines/vocabulary.js'
import type { DialogView } from '../../contract/answers.js'
import { isRecord } from '../../contract/json.js'
import { link } from '../lib/route.js'
import { Icon } from '../ui/icon.js'
import { Badge, Countdown, Elapsed } from '../ui/parts.js'
import { describeMoney, formatTime } from '../words/format.js'
import { channelName, describeNeed, lastWords, nameOf } from '../words/inbox.js'
import { t } from '../words/language.js'
import { MODES, WAITS } from '../words/vocabulary.js'
import type { Row } from './steady-rows.js'

const NEED_TONES: Record<NeedKind, string> = { approval: 'warn', answer: 'bad', notice: 'info', delivery: 'bad' }

function awaitsCallback({ state }: DialogView): boolean {
  return isRecord(state) && isRecord(state.open) && state.open.callback === 'external_callback'
}

/** What is wanted of a person, then what else the dialog waits for. */
function NeedBadges({ view }: { view: DialogView }): VNode {
  const { needs, payment } = view
  const money = payment && describeMoney(payment.amount, payment.currency)
  return (
    <>
      {needs.map((need) => (
        <Badge key={need.kind} tone={NEED_TONES[need.kind]}>
          {describeNeed(need, view)}
        </Badge>
      ))}
      {payment && (
        <Badge tone="external_callback">
          {money ? t(`Owes ${money}`, `Счёт ${money}`) : t('Owes a payment', 'Ждём оплату')}
        </Badge>
      )}
      {awaitsCallback(view) && <Badge tone="external_callback">{t(...WAITS.external_callback)}</Badge>}
      {view.status === 'closed' && <Badge>{t('Closed', 'Закрыт')}</Badge>}
    </>
  )
}

function Avatar({ name, isVip }: { name: string | null; isVip: boolean }): VNode {
  const initials = name?.match(/(?<!\S)\p{L}/gu)?.slice(0, 2)
  return (
    <span class="inbox-face">
      <span class="inbox-avatar" aria-hidden="true">
        {initials ? initials.join('').toUpperCase() : <Icon name="chat" />}
      </span>
      {isVip && <Badge tone="vip">VIP</Badge>}
    </span>
  )
}

function Status({ view }: { view: DialogView }): VNode {
  const { waiting, needs } = view
  const isQuiet = view.status === 'open' && !waiting && needs.length === 0
  return (
    <>
      <span class="badges">
        <NeedBadges view={view} />
        {isQuiet && <Badge>{view.operator_mode === 'manual' ? t(...MODES.manual) : t('With the bot', 'У бота')}</Badge>}
      </span>
      {/* An escalation's timer is only its next reminder. */}
      {waiting?.deadline && waiting.for !== 'operator_response' && <Countdown deadline={waiting.deadline} />}
    </>
  )
}

interface Props {
  row: Row
  isSelected: boolean
  isErased: boolean
  /** A click on it was meant for the row that was here. */
  hasJustMoved: boolean
  isByActivity: boolean
}

export function InboxRow({
  row: { id, view, hasLeft },
  isSelected,
  isErased,
  hasJustMoved,
  isByActivity,
}: Props): VNode {
  const since = isByActivity ? undefined : (view.needs[0] ?? view.waiting)?.since
  return (
    <li>
      <a
        class="inbox-row"
        href={link(view.tenant_id, 'inbox', id)}
        data-id={id}
        data-left={hasLeft}
        aria-current={isSelected}
        aria-disabled={hasJustMoved}
        onClick={(event) => hasJustMoved && event.detail > 0 && event.preventDefault()}
      >
        <Avatar name={isErased ? null : view.client.name} isVip={view.is_vip} />
        <span class="who">
          <strong>
            <bdi>{isErased ? t('Erased', 'Удалён') : nameOf(view)}</bdi>
          </strong>
          <small class="channel">{view.channel && !isErased && <bdi>{channelName(view.channel)}</bdi>}</small>
          {!hasLeft && <small class="when">{since ? <Elapsed since={since} /> : formatTime(view.updated_at)}</small>}
        </span>
        <span class="said">
          <span class="preview">{!isErased && <bdi>{lastWords(view)}</bdi>}</span>
          {view.assignee !== null && !hasLeft && (
            <small class="assignee" title={t('Has this dialog', 'Ведёт этот диалог')}>
              <Icon name="agents" /> <bdi>{view.assignee}</bdi>
            </small>
          )}
        </span>
        <span class="wanted">
          {hasLeft ? <small>{t('No longer in this list', 'Уже не в этом списке')}</small> : <Status view={view} />}
        </span>
      </a>
    </li>
  )
}
