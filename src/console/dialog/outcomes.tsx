import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { REFUSALS as CHART_REFUSALS, RefusalName } from '../../../machines/dialog/refusals.js'
import { own } from '../../contract/json.js'
import { ApiError } from '../api/http.js'
import { useCell } from '../lib/cell.js'
import { link } from '../lib/route.js'
import type { Me } from '../shell/session.js'
import { Button, Notice } from '../ui/parts.js'
import { type Glossary, type Phrase, t, word } from '../words/language.js'
import { describeError } from '../words/problems.js'
import { seatName } from './desk.js'
import { forget, giveUp, openSeat, resume, retry, type Send, sends, takeBack } from './sends.js'

export const JUST_CHANGED = [
  'Nothing was done: the dialog has just changed. Read it first.',
  'Ничего не сделано: диалог только что изменился. Сначала прочитайте его.',
] as const

const REFUSALS: Glossary = {
  changed: JUST_CHANGED,
  unseen: [
    'Nothing was done: there is a new message. Read it first.',
    'Ничего не сделано: пришло новое сообщение. Сначала прочитайте его.',
  ],
  given_up: [
    'This may have gone. Check the conversation before you repeat it.',
    'Это могло уйти. Проверьте переписку, прежде чем повторять.',
  ],
  not_allowed: ['Nothing was done: the dialog has moved on.', 'Ничего не сделано: диалог уже изменился.'],
}

type Sentence = (typeof CHART_REFUSALS)[RefusalName][1]

/** These share their code with others, so they go by the chart's own sentence. */
const BY_SENTENCE: Partial<Record<Sentence, Phrase>> = {
  'No payment provider is connected, so no payment can be made.': [
    'Nothing was sent: no payment provider is connected. An administrator can add Stripe or YooKassa under Connections.',
    'Ничего не отправлено: приём платежей не подключён. Администратор может добавить Stripe или ЮKassa в «Подключениях».',
  ],
  'The setting governance.invariants.forbidden_actions forbids request_payment.': [
    'Nothing was sent: request_payment is among the forbidden actions in the settings.',
    'Ничего не отправлено: действие request_payment запрещено в настройках.',
  ],
  'The draft has gained a request for payment since seen_seq. Read it first.': [
    'Nothing was sent: the draft now asks for a payment. Check the amount first.',
    'Ничего не отправлено: в черновике появился запрос оплаты. Сначала проверьте сумму.',
  ],
  'is required, since the draft has none and no model is connected to write it': [
    'Nothing was sent: no model is connected to word this draft. Write the text yourself.',
    'Ничего не отправлено: модель не подключена. Напишите текст сами.',
  ],
}

const ELSEWHERE: Glossary = {
  sending: ['Sending…', 'Отправляется…'],
  unknown: ['No answer from the service. It may not have gone.', 'Сервис не ответил. Возможно, не отправлено.'],
  done: ['The service has accepted it.', 'Сервис принял.'],
}
const TONES = { sending: 'info', unknown: 'warn', refused: 'bad', done: 'good' } as const

export function describeRefusal({ refusal }: Send): string {
  const { code = '', detail = '', errors } = refusal ?? {}
  const phrase = own(BY_SENTENCE, errors?.[0]?.message ?? detail) ?? own(REFUSALS, code)
  if (phrase) return t(...phrase)
  const cause = describeError(new ApiError({ status: 400, code, detail } as ApiError['problem']))
  return ['stale_plan', 'assigned'].includes(code) ? cause : `${t('Nothing was done.', 'Ничего не сделано.')} ${cause}`
}

/** A send that needs the operator's attention, in its own dialog. */
export function Trouble({ send, onTakenBack }: { send: Send; onTakenBack(): void }): VNode {
  if (send.state !== 'refused')
    return (
      <Notice tone="warn">
        <p>
          {t(
            'The service did not answer, so this may not have gone. Trying again cannot send it twice.',
            'Сервис не ответил, и это могло не уйти. Повтор не отправит это дважды.',
          )}
        </p>
        <Button onClick={() => retry(send)}>{t('Try again', 'Повторить')}</Button>
        <Button look="quiet" disabled={send.state !== 'unknown'} onClick={() => giveUp(send)}>
          {t('Stop trying', 'Не повторять')}
        </Button>
      </Notice>
    )
  function putBack(): void {
    takeBack(send)
    forget(send)
    onTakenBack()
  }
  return (
    <Notice tone="bad">
      <p>
        {describeRefusal(send)} {send.words && <q dir="auto">{send.words.text}</q>}
      </p>
      {send.words && <Button onClick={putBack}>{t('Put the text back', 'Вернуть текст')}</Button>}
      <Button
        look="quiet"
        icon="cross"
        label={send.words ? t('Discard the text', 'Удалить текст') : t('Dismiss', 'Скрыть')}
        onClick={() => forget(send)}
      />
    </Notice>
  )
}

/** What becomes of sends in dialogs that the operator has left. */
export function SendOutcomes({ me }: { me: Me }): VNode {
  const [all, open] = [useCell(sends), useCell(openSeat)]
  useEffect(() => resume(me.name), [me.name])
  return (
    <div class="send-outcomes">
      {all
        .filter((send) => send.owner === me.name && seatName(send) !== open)
        .map((send) => (
          <Notice key={send.key} tone={TONES[send.state]}>
            <p>
              <a href={link(send.tenant, 'inbox', send.dialogId)}>
                <bdi>{send.client}</bdi>
              </a>{' '}
              {send.state === 'refused' ? describeRefusal(send) : word(ELSEWHERE, send.state)}
            </p>
            {send.state === 'refused' && !send.words && (
              <Button look="quiet" icon="cross" label={t('Dismiss', 'Скрыть')} onClick={() => forget(send)} />
            )}
          </Notice>
        ))}
    </div>
  )
}
