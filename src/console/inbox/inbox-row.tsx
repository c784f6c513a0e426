import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { link } from '../lib/route.js'
import { Badge, Countdown, Elapsed } from '../ui/parts.js'
import { formatTime } from '../words/format.js'
import { t, word } from '../words/language.js'
import { WAITS } from '../words/vocabulary.js'

const PREVIEW_LENGTH = 200

export function StatusBadges({ view }: { view: DialogView }): VNode {
  const { waiting, payment, assignee } = view
  const money = [payment?.amount, payment?.currency].filter(Boolean).join(' ')
  // A dialog is listed under its first wait, but may have others.
  const kinds = new Set([
    waiting?.for,
    payment && 'payment_confirmation',
    view.unanswered_since && !assignee && 'unanswered',
  ])
  return (
    <>
      {[...kinds].map(
        (kind) =>
          kind && (
            <Badge key={kind} tone={kind}>
              {word(WAITS, kind)}
              {kind === 'payment_confirmation' && money && ` · ${money}`}
            </Badge>
          ),
      )}
      {view.status === 'closed' && <Badge>{t('Closed', 'Закрыт')}</Badge>}
      {view.is_vip && <Badge tone="vip">VIP</Badge>}
      {assignee !== null && <Badge>{assignee}</Badge>}
    </>
  )
}

export function InboxRow({ view, isSelected }: { view: DialogView; isSelected: boolean }): VNode {
  const { waiting, last_message: message } = view
  const row = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (isSelected) row.current?.scrollIntoView({ block: 'nearest' })
  }, [isSelected])
  return (
    <li ref={row}>
      <a class="inbox-row" href={link(view.tenant_id, 'inbox', view.dialog_id)} aria-current={isSelected}>
        <span class="row spread">
          <strong>{view.dialog_id}</strong>
          <small>{waiting ? <Elapsed since={waiting.since} /> : message && formatTime(message.at)}</small>
        </span>
        <span class="preview" dir="auto">
          {message?.text?.slice(0, PREVIEW_LENGTH) || t('No text', 'Без текста')}
        </span>
        <span class="row">
          <StatusBadges view={view} />
          {waiting?.deadline && <Countdown deadline={waiting.deadline} />}
        </span>
      </a>
    </li>
  )
}
