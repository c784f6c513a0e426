import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Button } from '../ui/parts.js'
import { t } from '../words/language.js'

export interface Question {
  title: string
  /** What would happen, a sentence each. */
  warnings: string[]
  confirm: string
  /** Asks for a note as well. */
  noteLabel?: string
  onConfirm(note?: string): void
}

/** It is only ever opened by the operator's own press, and the browser then gives the focus back. */
export function Confirmation({ question, onClose }: { question: Question; onClose(): void }): VNode {
  const frame = useRef<HTMLDialogElement>(null)
  const note = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => frame.current?.showModal(), [])
  function close(): void {
    frame.current?.close()
    onClose()
  }
  function confirm(): void {
    const text = note.current?.value.trim()
    close()
    question.onConfirm(text)
  }
  function confirmOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || event.repeat) return
    // Or the same press would reach the button that gets the focus back.
    event.preventDefault()
    confirm()
  }
  return (
    <dialog ref={frame} class="confirmation" aria-label={question.title} onClose={onClose}>
      <h2>{question.title}</h2>
      {question.warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
      {question.noteLabel && (
        <label class="field">
          {question.noteLabel}
          <input ref={note} maxLength={500} onKeyDown={confirmOnEnter} />
        </label>
      )}
      <div class="row">
        <Button onClick={close}>{t('Cancel', 'Отмена')}</Button>
        <Button look="primary" onClick={confirm}>
          {question.confirm}
        </Button>
      </div>
    </dialog>
  )
}
