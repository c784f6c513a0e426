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
  close: (when) => t(`Closes ${when}`, `Закроется ${when}`),
}

/** What would stop it, if things stayed as they are. */
function provisoFor(kind: ScheduledKind, view: DialogView): string {
  const { needs, waiting, pending, operator_mode: mode, wait_for_event: wait } = view
  if (kind === 'burst') return ''
  if (kind === 'close')
    return needs.length > 0 || waiting ? t(', if nothing is awaited by then', ', если всё будет решено') : ''
  if (pending) return t(', unless the draft still waits', ', если черновик рассмотрят')
  const isWithPerson = mode === 'manual' || wait === 'operator_response'
  return isWithPerson ? t(', if the bot has the dialog by then', ', если диалог вернут боту') : ''
}

export function Upcoming({ view }: { view: DialogView }): VNode {
  // At midnight tomorrow becomes today.
  useCell(tick)
  return (
    <li class="upcoming">
      {view.scheduled.map(({ kind, at }) => (
        <p key={kind}>
          <Icon name="clock" />
          {SENTENCES[kind](formatMoment(at))}
          {provisoFor(kind, view)}
        </p>
      ))}
    </li>
  )
}
