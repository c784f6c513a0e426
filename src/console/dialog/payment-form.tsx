import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { preference } from '../lib/storage.js'
import { Labelled } from '../ui/labelled.js'
import { Button, Notice } from '../ui/parts.js'
import { describeFieldErrors } from '../words/field-errors.js'
import { describeMoney } from '../words/format.js'
import { t } from '../words/language.js'
import { describeRefusal } from './outcomes.js'
import { forget, type Send } from './sends.js'
import type { DialogControls } from './use-dialog.js'

const lastCurrency = preference('currency', '')

/** It stays open until the service answers, so a refusal loses nothing. A lost answer is left to the pane's retries. */
export function PaymentForm({ controls, onClose }: { controls: DialogControls; onClose(): void }): VNode {
  const awaited = controls.view?.payment
  const frame = useRef<HTMLDialogElement>(null)
  const [typed, setTyped] = useState({ amount: '', currency: awaited?.currency ?? lastCurrency.value, description: '' })
  const [isSent, setSent] = useState(false)
  const [refused, setRefused] = useState<Send | null>(null)
  const errors = refused?.refusal?.errors ?? []
  const send = controls.sends.findLast(({ event }) => event.type === 'operator.request_payment')
  const close = (): void => frame.current?.close()

  useLayoutEffect(() => frame.current?.showModal(), [])
  useLayoutEffect(() => frame.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus(), [refused])
  useLayoutEffect(() => {
    if (!isSent || send?.state === 'sending') return
    if (send?.state !== 'refused') {
      lastCurrency.set(typed.currency.trim().toUpperCase())
      return close()
    }
    setSent(false)
    setRefused(send)
    forget(send)
  }, [isSent, send?.state])

  function submit(event: Event): void {
    event.preventDefault()
    if (isSent || !controls.view) return
    controls.send({ type: 'operator.request_payment', ...typed })
    setRefused(null)
    setSent(true)
  }

  const field = (name: keyof typeof typed, label: string, extra: object, hint?: string): VNode => (
    <Labelled label={label} hint={hint} error={describeFieldErrors(errors.filter(({ path }) => path === name))}>
      {(attributes) => (
        <input
          {...attributes}
          {...extra}
          required
          autocomplete="off"
          readOnly={isSent}
          value={typed[name]}
          onInput={({ currentTarget: { value } }) => setTyped((last) => ({ ...last, [name]: value }))}
        />
      )}
    </Labelled>
  )
  const title = t('Request a payment', 'Запросить оплату')
  return (
    <dialog ref={frame} class="confirmation" aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      <form class="payment-form" onSubmit={submit}>
        <p class="muted">
          {t(
            'The client gets a link to pay, and the dialog waits for the payment.',
            'Клиент получит ссылку на оплату, и диалог будет ждать платёж.',
          )}
        </p>
        <div class="money">
          {field('amount', t('Amount', 'Сумма'), { inputMode: 'decimal' })}
          {field('currency', t('Currency', 'Валюта'), { placeholder: t('EUR', 'RUB'), autocapitalize: 'characters' })}
        </div>
        {field(
          'description',
          t('What it is for', 'За что'),
          { maxLength: 500, dir: 'auto' },
          t('The client sees this.', 'Это увидит клиент.'),
        )}
        {awaited && !isSent && (
          <Notice tone="warn">
            {t('This replaces the payment that is awaited now', 'Это заменит оплату, которую мы ждём сейчас')}
            {awaited.amount ? `: ${describeMoney(awaited.amount, awaited.currency)}.` : '.'}
          </Notice>
        )}
        {refused && !errors.some(({ path }) => path in typed) && <Notice tone="bad">{describeRefusal(refused)}</Notice>}
        <div class="row">
          <Button onClick={close}>{isSent ? t('Hide', 'Скрыть') : t('Cancel', 'Отмена')}</Button>
          <button type="submit" class="button primary" aria-disabled={isSent}>
            {isSent ? t('Sending…', 'Отправляется…') : t('Send the link', 'Отправить ссылку')}
          </button>
        </div>
      </form>
    </dialog>
  )
}
