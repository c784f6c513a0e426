import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { isSubmitChord, useShortcuts } from '../lib/keyboard.js'
import { Badge, Button, Countdown, Notice } from '../ui/parts.js'
import { ActionList, Fact, GoalLine } from '../ui/plan.js'
import { t, word } from '../words/language.js'
import { EVENTS } from '../words/vocabulary.js'
import { hasEdit, isReplaced, type Pending } from './desk.js'
import type { DialogControls } from './use-dialog.js'

/** A click that was already on its way must not approve words that have only just appeared. */
const SETTLE_MS = 700

interface Props {
  shown: Pending
  pending: Pending | null
  controls: DialogControls
}

function useSettled({ plan_id: planId, draft }: Pending): boolean {
  const content = `${planId}\n${draft}`
  const [settled, setSettled] = useState('')
  useEffect(() => {
    const timer = setTimeout(() => setSettled(content), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [content])
  return settled === content
}

/** All that an approval sends beside the text. */
function Contents({ shown, isWorded }: { shown: Pending; isWorded: boolean }): VNode {
  const { response_goal: goal, held_actions: actions, also_answers: earlier } = shown
  return (
    <dl class="facts">
      {goal && (
        <Fact label={t('Goal', 'Цель')}>
          <GoalLine goal={goal} />
        </Fact>
      )}
      {goal?.prompt_override && !isWorded && <Fact label={t('Instruction', 'Инструкция')}>{goal.prompt_override}</Fact>}
      {actions.length > 0 && (
        <Fact label={t('Also sends', 'Также отправит')}>
          <ActionList actions={actions} />
        </Fact>
      )}
      {earlier.length > 0 && (
        <Fact label={t('Also answers', 'Также отвечает на')}>
          <ul class="plain">
            {earlier.map(({ seq, type, text }) => (
              <li key={seq}>{type === 'message' && text ? <q>{text}</q> : word(EVENTS, type)}</li>
            ))}
          </ul>
        </Fact>
      )}
    </dl>
  )
}

function Replacement({ pending, controls: { desk, change } }: { pending: Pending; controls: DialogControls }): VNode {
  const isEdited = hasEdit(desk)
  return (
    <Notice tone="warn">
      <p>
        <strong>{t('This draft is out of date.', 'Этот черновик устарел.')}</strong>{' '}
        {t('The dialog moved on, and a new one replaced it.', 'Диалог продолжился, и его заменил новый.')}{' '}
        {isEdited && t('Your text is kept.', 'Ваш текст сохранён.')}
      </p>
      <Button onClick={() => change({ shown: pending, edit: isEdited ? desk.edit : null })}>
        {t('Review the new draft', 'Открыть новый черновик')}
      </Button>
    </Notice>
  )
}

function Rejection({
  controls,
  planId,
  onCancel,
}: {
  controls: DialogControls
  planId: string
  onCancel(): void
}): VNode {
  const { desk, change, send, task } = controls
  const box = useRef<HTMLInputElement>(null)
  useEffect(() => box.current?.focus(), [])
  const reject = (then: string): Promise<void> =>
    send(
      { type: 'operator.reject', plan_id: planId, then, reason: desk.feedback.trim() || undefined },
      // After a takeover an edit moves to the reply box, where it is of use.
      then === 'takeover' ? { feedback: '' } : { shown: null, edit: null, feedback: '' },
    )
  return (
    <>
      <label class="field">
        {t('What is wrong with it?', 'Что не так?')}
        <input
          ref={box}
          placeholder={t('The bot reads this when it redrafts', 'Бот учтёт это в новом черновике')}
          value={desk.feedback}
          onInput={(event) => change({ feedback: event.currentTarget.value })}
          onKeyDown={(event) => isSubmitChord(event) && reject('redraft')}
        />
      </label>
      <div class="row">
        <Button look="primary" disabled={task.isBusy} onClick={() => reject('redraft')}>
          {t('Redraft', 'Переписать')}
        </Button>
        <Button disabled={task.isBusy} onClick={() => reject('takeover')}>
          {t('Answer myself', 'Отвечу лично')}
        </Button>
        <Button disabled={task.isBusy} onClick={() => reject('drop')}>
          {t('Send nothing', 'Ничего не отправлять')}
        </Button>
        <Button look="quiet" onClick={onCancel}>
          {t('Cancel', 'Отмена')}
        </Button>
      </div>
    </>
  )
}

export function DraftCard({ shown, pending, controls }: Props): VNode {
  const { desk, change, send, task } = controls
  const box = useRef<HTMLTextAreaElement>(null)
  const [rejectingId, setRejectingId] = useState<string | null>(null)
  const isStale = isReplaced(desk, pending) && !task.isBusy
  const isRejecting = rejectingId === shown.plan_id && !isStale
  const text = desk.edit ?? shown.draft ?? ''
  const hasText = text.trim() !== ''
  const isReady = useSettled(shown) && !isStale && !task.isBusy && !isRejecting
  const mayApprove = isReady && (hasText || !shown.should_respond)

  // The text on screen always goes with the approval, so nothing that arrived meanwhile can take its place.
  const release = (): Promise<void> =>
    send(
      { type: 'operator.approve', plan_id: shown.plan_id, text: hasText ? text : undefined },
      { shown: null, edit: null, feedback: '' },
    )
  const approve = (): unknown => mayApprove && release()
  useShortcuts({ KeyE: () => box.current?.focus(), submit: approve })

  return (
    <section class="draft" aria-label={t('Draft for approval', 'Черновик на одобрение')} data-stale={isStale}>
      <header class="row">
        <h3>{t('Draft for approval', 'Черновик на одобрение')}</h3>
        {hasEdit(desk) && <Badge>{t('Edited', 'Изменён')}</Badge>}
        {pending?.deadline && <Countdown deadline={pending.deadline} />}
      </header>
      {isStale && pending && <Replacement pending={pending} controls={controls} />}
      <textarea
        ref={box}
        rows={2}
        dir="auto"
        aria-label={t('Draft text', 'Текст черновика')}
        placeholder={
          shown.should_respond
            ? t(
                'No text yet. Wait for the bot, or write it yourself.',
                'Текста пока нет. Дождитесь бота или напишите сами.',
              )
            : t('Only actions are sent. Add a message if you like.', 'Уйдут только действия. Можно добавить сообщение.')
        }
        readOnly={task.isBusy}
        value={text}
        onInput={(event) => change({ edit: event.currentTarget.value })}
        onKeyDown={(event) => isSubmitChord(event) && approve()}
      />
      {desk.edit !== null && shown.draft !== null && desk.edit !== shown.draft && (
        <div class="original">
          <p>
            <span class="muted">{t('The bot wrote:', 'Бот написал:')}</span> {shown.draft}
          </p>
          <Button look="quiet" onClick={() => change({ edit: null })}>
            {t('Use this', 'Взять этот')}
          </Button>
        </div>
      )}
      <Contents shown={shown} isWorded={hasText} />
      {isRejecting ? (
        <Rejection controls={controls} planId={shown.plan_id} onCancel={() => setRejectingId(null)} />
      ) : (
        <div class="row">
          <Button look="primary" icon="check" disabled={!mayApprove} onClick={approve}>
            {t('Approve and send', 'Одобрить и отправить')}
          </Button>
          <Button disabled={isStale || task.isBusy} onClick={() => setRejectingId(shown.plan_id)}>
            {t('Reject…', 'Отклонить…')}
          </Button>
          {shown.should_respond && shown.draft === null && !hasText && (
            <Button look="quiet" disabled={!isReady} onClick={release}>
              {t('Let the bot word it, unread', 'Доверить текст боту, не читая')}
            </Button>
          )}
          <small class="chord">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd>
          </small>
        </div>
      )}
    </section>
  )
}
