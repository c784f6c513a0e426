// What the client of the tried chat can do.
import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { isRecord } from '../../contract/json.js'
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { useCell } from '../lib/cell.js'
import { Failure } from '../ui/parts.js'
import { describeMoney, formatSpan } from '../words/format.js'
import { t, word } from '../words/language.js'
import { EVENTS } from '../words/vocabulary.js'
import type { TriedChat } from './chat-state.js'
import { fieldsOf } from './signals.js'

const YEAR_SECONDS = 365 * 86_400

export interface Shown {
  chat: TriedChat
  answer: PlaygroundAnswer
}

function secondsToTimer({ next_timer: timer, now }: PlaygroundAnswer): number {
  return timer ? (Date.parse(timer.at) - Date.parse(now)) / 1000 : 0
}

/** What else the client could do. Time stands still here until it is moved. */
export function Moves({ chat, answer }: Shown): VNode {
  const { next_timer: timer, dialog } = answer
  const seconds = Math.min(secondsToTimer(answer), YEAR_SECONDS)
  const span = formatSpan(seconds * 1000)
  const payment = dialog?.payment
  const money = payment && describeMoney(payment.amount, payment.currency)
  const pay = (): void =>
    chat.add({
      event: { type: 'payment.confirmed', ...payment, payment_id: payment?.payment_id ?? `paid-${dialog?.version}` },
    })
  return (
    <fieldset class="chips" disabled={chat.run.value.isBusy} aria-label={t('What happens next', 'Что будет дальше')}>
      {payment && (
        <button type="button" onClick={pay}>
          {t(`Pretend to pay ${money}`, `Как будто оплатить ${money}`)}
        </button>
      )}
      <button type="button" onClick={() => chat.add({ wait_seconds: 3600 })}>
        {t('Stay silent for an hour', 'Промолчать час')}
      </button>
      {timer && (
        <button type="button" onClick={() => chat.add({ wait_seconds: seconds })}>
          {t(`Skip ${span}`, `Пропустить ${span}`)}: {word(EVENTS, `timer.${timer.name}`).toLowerCase()}
        </button>
      )}
    </fieldset>
  )
}

export function ClientBox({ chat, answer }: Shown): VNode {
  const { text, signals } = useCell(chat.form)
  const { isBusy } = chat.run.value
  const box = useRef<HTMLTextAreaElement>(null)
  const [fault, setFault] = useState<unknown>(null)
  const isBurst = answer.next_timer?.name === 'burst' && !isBusy && !chat.run.value.error && text === ''
  // As in a real chat, the bot answers once the client has stopped writing.
  useEffect(() => {
    const seconds = secondsToTimer(answer)
    const timer = isBurst
      ? setTimeout(() => chat.add({ wait_seconds: seconds }), Math.min(seconds, 60) * 1000)
      : undefined
    return () => clearTimeout(timer)
  }, [isBurst, answer])
  useEffect(() => setFault(null), [signals])
  // The button that was pressed has gone or was disabled, and the keyboard would lose its place.
  useEffect(() => {
    const hasLostFocus = !isBusy && document.activeElement === document.body && answer.steps.length > 0
    if (hasLostFocus && matchMedia('(pointer: fine)').matches) box.current?.focus({ preventScroll: true })
  }, [isBusy])

  function send(event: Event): void {
    event.preventDefault()
    // Enter may come before the last input is drawn.
    const { text, signals } = chat.form.value
    if (text.trim() === '') return
    const funnel = chat.script.value.steps.findLast(({ message }) => message?.funnel)?.message?.funnel
    // What was typed while it was on its way stays in the box.
    const clear = (): void => {
      const { text: now } = chat.form.value
      chat.form.set({ ...chat.form.value, text: now.startsWith(text) ? now.slice(text.length) : now })
    }
    try {
      chat.add({ message: { ...fieldsOf(signals, isRecord(funnel) ? funnel.current_stage : undefined), text } }, clear)
    } catch (error) {
      setFault(error)
    }
  }
  return (
    <>
      <form class="client-box" onSubmit={send}>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={t('Your message, as the client', 'Ваше сообщение в роли клиента')}
          placeholder={t('Write as a client…', 'Напишите как клиент…')}
          value={text}
          onInput={(event) => chat.form.set({ signals, text: event.currentTarget.value })}
          onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
        />
        <button type="submit" class="button primary" disabled={isBusy || text.trim() === ''}>
          {t('Send', 'Отправить')}
        </button>
      </form>
      <Failure error={fault} />
    </>
  )
}
