// What a press in the composer means. It follows from what the operator chose, and a live change can only stop it.
import type { DialogView } from '../../contract/answers.js'
import { t, word } from '../words/language.js'
import { ACTIONS } from '../words/vocabulary.js'
import { hasWords } from './desk.js'
import { isUnsettled } from './sends.js'
import type { DialogControls } from './use-dialog.js'

export const ANSWER_MYSELF = ['Answer myself', 'Отвечу лично'] as const

/** The draft is on screen, is still the pending one, and no decision on it is on its way. */
export function canDecide({ view, desk, colleague, sends }: DialogControls, planId: string | null): boolean {
  const isDecided = sends.some((send) => send.event.plan_id === planId && (isUnsettled(send) || send.state === 'done'))
  return desk.shown?.plan_id === planId && view?.pending?.plan_id === planId && colleague === null && !isDecided
}

/** When scrolled up, the press goes through, and the service's refusal brings the new message into view. */
function hasReadAll({ seen, isAtEnd }: DialogControls): boolean {
  return !isAtEnd || (seen.seq > 0 && seen.unseenCount === 0)
}

export function isSettledAndRead(controls: DialogControls): boolean {
  return controls.isSteady && hasReadAll(controls)
}

/** The text on screen goes with the approval, so nothing that arrived meanwhile can take its place. */
export function approveAsWritten({ desk: { shown }, send }: DialogControls): void {
  if (shown) send({ type: 'operator.approve', plan_id: shown.plan_id, text: shown.draft ?? undefined })
}

/** Words that are already in the box become the draft's, and are never written over. */
export function startEditing({ desk: { shown, reply }, change, seen }: DialogControls): void {
  const words = !hasWords(reply) && { reply: shown?.draft ?? '', begunAt: seen.seq }
  change({ purpose: 'reply', ...(shown && { editOf: shown.plan_id, ...words }) })
}

export function reject({ desk, send }: DialogControls, then: 'redraft' | 'takeover' | 'drop'): void {
  // An edit stays in the box, as the operator's own reply.
  const isUnedited = desk.editOf !== null && desk.reply === desk.shown?.draft
  send(
    { type: 'operator.reject', plan_id: desk.feedbackOn, then, reason: desk.feedback.trim() || undefined },
    { takesWords: hasWords(desk.feedback), desk: { purpose: 'reply', editOf: null, ...(isUnedited && { reply: '' }) } },
  )
}

/** With no channel or executor a reply is only kept, and its button must not promise more. */
function replyVerb(canSend: boolean): string {
  return canSend ? t('send', 'отправить') : t('record', 'сохранить')
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** Undefined for a reply that does nothing else. */
function sideEffectLabel(view: DialogView, verb: string): string | undefined {
  const { status, wait_for_event: wait, operator_mode: mode, assignee, pending } = view
  const takesOver = assignee === null && (mode === 'auto' || wait === 'operator_response')
  if (status === 'closed')
    return takesOver
      ? t(`Reopen, take over and ${verb}`, `Открыть, взять себе и ${verb}`)
      : t(`Reopen and ${verb}`, `Открыть и ${verb}`)
  if (takesOver) return t(`Take over and ${verb}`, `Взять себе и ${verb}`)
  return pending ? capitalised(t(`${verb} instead of the draft`, `${verb} вместо черновика`)) : undefined
}

function replyWarnings({ view, desk, loaded, operator }: DialogControls): string[] {
  const rival = loaded.data?.items.findLast(
    ({ from, author, seq }) =>
      seq > desk.begunAt && (from === 'operator' || from === 'bot') && author !== null && author !== operator,
  )?.author
  const dropped = view?.pending?.held_actions.map(({ action_type: type }) => word(ACTIONS, type)).join(', ')
  return [
    desk.editOf !== null &&
      t(
        'The draft that you were editing is gone, so this goes as your own reply.',
        'Черновика, который вы правили, больше нет, поэтому это уйдёт как ваш ответ.',
      ),
    rival && t(`${rival} answered while you were writing.`, `Пока вы писали, уже есть ответ от ${rival}.`),
    dropped &&
      t(
        `The draft is dropped with its actions: ${dropped}. To keep them, cancel and press “Use my text”.`,
        `Черновик удалится вместе с действиями: ${dropped}. Чтобы их сохранить, отмените и нажмите «Взять мой текст».`,
      ),
  ].filter((warning): warning is string => Boolean(warning))
}

export interface Intent {
  label: string
  isOff: boolean
  isSteady: boolean
  run(): void
}

/** What Ctrl+Enter and the box's own button do. */
export function intentOf(controls: DialogControls): Intent {
  const { view, desk, colleague, send, isSteady } = controls
  const { purpose, editOf } = desk
  const text = desk[purpose]
  const isEmpty = !view || !hasWords(text)
  if (purpose === 'note') {
    const run = (): void => send({ type: 'operator.note', text }, { takesWords: true })
    return { label: t('Add note', 'Добавить заметку'), isOff: isEmpty, isSteady: true, run }
  }
  if (purpose === 'feedback') {
    const isOff = !canDecide(controls, desk.feedbackOn)
    if (!controls.canWrite)
      return { label: t(...ANSWER_MYSELF), isOff, isSteady, run: () => reject(controls, 'takeover') }
    return { label: t('Redraft', 'Переписать'), isOff, isSteady, run: () => reject(controls, 'redraft') }
  }
  if (editOf !== null && editOf === desk.shown?.plan_id)
    return {
      label: controls.canSend ? t('Approve and send', 'Одобрить и отправить') : t('Approve', 'Одобрить'),
      isOff: isEmpty || !canDecide(controls, editOf),
      isSteady: isSettledAndRead(controls),
      run: () => send({ type: 'operator.approve', plan_id: editOf, text }, { takesWords: true }),
    }
  const verb = replyVerb(controls.canSend)
  const plain = capitalised(t(`${verb} reply`, `${verb} ответ`))
  const label = (view && sideEffectLabel(view, verb)) ?? plain
  const warnings = replyWarnings(controls)
  const title = capitalised(t(`${verb} it anyway?`, `всё равно ${verb}?`))
  const ask = warnings.length > 0 && { title, warnings, confirm: label }
  return {
    label,
    isOff: isEmpty || colleague !== null,
    // A reply that does nothing else need not wait for the rest of the pane.
    isSteady: hasReadAll(controls) && (isSteady || label === plain),
    run: () => send({ type: 'operator.reply', text }, { takesWords: true, ask }),
  }
}
