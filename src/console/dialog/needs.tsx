// What is needed of the operator, and why, each with the actions that end it.
import type { ComponentChildren, VNode } from 'preact'
import type { ExternalWait } from '../../../machines/vocabulary.js'
import type { DialogView } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { link } from '../lib/route.js'
import { Elapsed } from '../ui/parts.js'
import { describeMoney } from '../words/format.js'
import { draftTask } from '../words/inbox.js'
import { type Phrase, t } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { Act } from './act.js'
import { isSettledAndRead } from './intents.js'
import type { DialogControls } from './use-dialog.js'

type Need = DialogView['needs'][number]

const TITLES: Record<Need['kind'], Phrase> = {
  approval: ['Approve the draft', 'Одобрите черновик'],
  answer: ['Answer the client', 'Ответьте клиенту'],
  notice: ['Take a look', 'Обратите внимание'],
  delivery: ['Delivery is failing', 'Доставка не проходит'],
}
const TONES = { approval: 'warn', answer: 'bad', notice: 'warn', delivery: 'bad' }

interface LineProps {
  kind: string
  tone: string
  title: string
  detail?: ComponentChildren
  children?: ComponentChildren
}

function Line({ kind, tone, title, detail, children }: LineProps): VNode {
  return (
    <li data-kind={kind} data-tone={tone}>
      <p>
        <strong>{title}</strong> {detail}
      </p>
      <div class="row">{children}</div>
    </li>
  )
}

interface Props {
  view: DialogView
  controls: DialogControls
  mayAct: boolean
}

function NeedLine({ need, view, controls, mayAct }: Props & { need: Need }): VNode {
  const { kind } = need
  const { send } = controls
  const isSteady = isSettledAndRead(controls)
  const botCanAnswer = view.wait_for_event === 'operator_response' && view.operator_mode !== 'manual'
  // One dismissal ends both kinds, so it is offered once.
  const isDismissed = need === view.needs.findLast((each) => each.kind === 'answer' || each.kind === 'notice')
  const detail = (
    <>
      {kind !== 'approval' && describeReason(need)}
      {need.reason_code === 'reply_unconfirmed' &&
        t(
          '. Ask the client, or look in the messenger, before you repeat it.',
          '. Прежде чем повторять, спросите клиента или проверьте в мессенджере.',
        )}{' '}
      <small>
        <Elapsed since={need.since} />
      </small>
    </>
  )
  return (
    <Line kind={kind} tone={TONES[kind]} title={t(...(draftTask(need, view) ?? TITLES[kind]))} detail={detail}>
      {mayAct && kind === 'answer' && botCanAnswer && (
        <Act controls={controls} isSteady={isSteady} onPress={() => send({ type: 'operator.release', answer: true })}>
          {t('Let the bot answer', 'Пусть ответит бот')}
        </Act>
      )}
      {mayAct && isDismissed && (
        <Act controls={controls} isSteady={isSteady} onPress={() => send({ type: 'operator.dismiss' })}>
          {t('No reply needed', 'Ответ не нужен')}
        </Act>
      )}
      {kind === 'delivery' && (
        <a class="button" href={link(view.tenant_id, 'deliveries')}>
          {t('See deliveries', 'К доставкам')}
        </a>
      )}
    </Line>
  )
}

function CancelWait({ wait, controls }: { wait: ExternalWait; controls: DialogControls }): VNode {
  const label = t('Stop waiting', 'Не ждать')
  const ask = {
    title: t('Stop waiting?', 'Больше не ждать?'),
    warnings: [t('The wait ends, and the client is not told.', 'Ожидание закончится, клиент об этом не узнает.')],
    confirm: label,
  }
  return (
    <Act controls={controls} onPress={() => controls.send({ type: 'operator.cancel_wait', wait }, { ask })}>
      {label}
    </Act>
  )
}

export function Needs({ view, controls, mayAct }: Props): VNode {
  const { send, colleague } = controls
  const { payment } = view
  const isFree = mayAct && colleague === null
  const money = payment ? describeMoney(payment.amount, payment.currency) : ''
  const markPaid = (): void =>
    send(
      { type: 'operator.mark_paid' },
      {
        ask: {
          title: t('Has the client paid?', 'Клиент заплатил?'),
          warnings: [
            `${money && `${money}. `}${t(
              'The dialog goes on as if the payment had been confirmed, under your name.',
              'Диалог продолжится как после подтверждения оплаты, от вашего имени.',
            )}`,
          ],
          noteLabel: t('How was it paid? (optional)', 'Как оплачено? (необязательно)'),
          confirm: t('Mark as paid', 'Отметить оплату'),
        },
      },
    )
  return (
    <ul class="needs" aria-label={t('What is needed', 'Что нужно сделать')}>
      {colleague !== null && (
        <Line kind="colleague" tone="info" title={t(`${colleague} has this dialog.`, `Диалог ведёт ${colleague}.`)}>
          {mayAct && (
            <Act controls={controls} onPress={() => send({ type: 'operator.takeover', force: true })}>
              {t('Take over anyway', 'Всё равно взять себе')}
            </Act>
          )}
        </Line>
      )}
      {view.needs.map((need) => (
        <NeedLine key={need.kind} need={need} view={view} controls={controls} mayAct={isFree} />
      ))}
      {payment && (
        <Line kind="payment" tone="good" title={t('Waiting for a payment', 'Ждём оплату')} detail={money}>
          {isFree && (
            <>
              <Act controls={controls} onPress={markPaid}>
                {t('Mark as paid', 'Отметить оплату')}
              </Act>
              <CancelWait wait="payment_confirmation" controls={controls} />
            </>
          )}
        </Line>
      )}
      {stringifyJson(view.state).includes('"external_callback"') && (
        <Line kind="callback" tone="external_callback" title={t('Waiting for another system', 'Ждём внешнюю систему')}>
          {isFree && <CancelWait wait="external_callback" controls={controls} />}
        </Line>
      )}
    </ul>
  )
}
