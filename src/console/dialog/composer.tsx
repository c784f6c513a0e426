import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { DialogView, HistoryEntry } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { isSubmitChord, useShortcuts } from '../lib/keyboard.js'
import { Button, Failure, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { DraftCard } from './draft-card.js'
import { describeEntry } from './timeline.js'
import type { DialogControls } from './use-dialog.js'

interface Props {
  view: DialogView
  entries: HistoryEntry[]
  controls: DialogControls
  operator: string
}

function endsDraft({ state_before: before, state_after: after }: HistoryEntry): boolean {
  const hasDraft = (state: unknown): boolean => stringifyJson(state).includes('"operator_approval"')
  return hasDraft(before) && !hasDraft(after)
}

function replyEffect({ status, wait_for_event: wait, operator_mode: mode, assignee, pending }: DialogView): string {
  if (status === 'closed') return t('Reply and reopen…', 'Ответить и открыть снова…')
  if (pending) return t('Or reply in place of the draft…', 'Или ответьте вместо черновика…')
  const takesOver = assignee === null && (mode === 'auto' || wait === 'operator_response')
  return takesOver ? t('Reply and take over…', 'Ответить и взять себе…') : t('Write a reply…', 'Напишите ответ…')
}

export function Composer({ view, entries, controls, operator }: Props): VNode {
  const { desk, change, send, task } = controls
  const replyBox = useRef<HTMLTextAreaElement>(null)
  const colleague = view.assignee === operator ? null : view.assignee
  const mayReply = desk.reply.trim() !== '' && !task.isBusy && colleague === null
  const reply = (): unknown => mayReply && send({ type: 'operator.reply', text: desk.reply }, { reply: '' })
  const ending = entries.findLast(endsDraft)
  useShortcuts({ KeyR: () => replyBox.current?.focus() })

  return (
    <div class="composer">
      <Failure error={task.error} />
      {desk.lost && (
        <Notice tone="warn">
          <p>
            <strong>
              {t('The draft that you were reading is gone.', 'Черновика, который вы читали, больше нет.')}
            </strong>{' '}
            {ending && `${describeEntry(ending)}. `}
            {desk.lost === 'draft_and_edit' &&
              t('Your text is kept in the reply box.', 'Ваш текст сохранён в поле ответа.')}
          </p>
          <Button look="quiet" icon="cross" label={t('Dismiss', 'Скрыть')} onClick={() => change({ lost: null })} />
        </Notice>
      )}
      {colleague !== null && (
        <Notice tone="info">
          <p>{t(`${colleague} has this dialog.`, `Диалог ведёт ${colleague}.`)}</p>
          <Button disabled={task.isBusy} onClick={() => send({ type: 'operator.takeover', force: true })}>
            {t('Take over anyway', 'Всё равно взять себе')}
          </Button>
        </Notice>
      )}
      {desk.shown && <DraftCard shown={desk.shown} pending={view.pending} controls={controls} />}
      <div class="reply">
        <textarea
          ref={replyBox}
          rows={1}
          dir="auto"
          aria-label={t('Your reply', 'Ваш ответ')}
          placeholder={replyEffect(view)}
          readOnly={task.isBusy}
          value={desk.reply}
          onInput={(event) => change({ reply: event.currentTarget.value })}
          onKeyDown={(event) => isSubmitChord(event) && reply()}
        />
        <Button
          look={desk.shown ? undefined : 'primary'}
          icon="send"
          label={t('Send reply', 'Отправить ответ')}
          disabled={!mayReply}
          onClick={reply}
        />
      </div>
    </div>
  )
}
