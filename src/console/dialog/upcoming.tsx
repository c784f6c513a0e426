// What the bot will do by itself, at the foot of the conversation.
import type { VNode } from 'preact'
import type { DialogView, ScheduledKind } from '../../contract/answers.js'
import { useCell } from '../lib/cell.js'
import { tick } from '../lib/clock.js'
import { Icon } from '../ui/icon.js'
import { formatMoment } from '../words/format.js'
import { t } from '../words/language.js'

const SENTENCES: Record<ScheduledKind, (when: string) => string> = {
  burst: () => t('Waiting for more messages', 'Ждём, не напишет ли клиент ещё'),
  follow_up: (when) => t(`Follows up ${when}`, `Напомнит о себе ${when}`),
  payment_reminder: (when) => t(`Reminds the client to pay ${when}`, `Напомнит об оплате ${when}`),
  close: (when) => t(`Closes ${when} if nothing is awaited`, `Закроется ${when}, если ничего не ожидается`),
}

export function Upcoming({ view }: { view: DialogView }): VNode {
  // At midnight tomorrow becomes today.
  useCell(tick)
  const isWithPerson =
    view.operator_mode === 'manual' || view.wait_for_event === 'operator_response' || view.pending !== null
  return (
    <li class="upcoming">
      {view.scheduled.map(({ kind, at }) => (
        <p key={kind} data-kind={kind}>
          <Icon name="clock" />
          {SENTENCES[kind](formatMoment(at))}
          {isWithPerson &&
            (kind === 'follow_up' || kind === 'payment_reminder') &&
            t(', unless the dialog is still with a person', ', если диалог уже не будет у человека')}
        </p>
      ))}
    </li>
  )
}
