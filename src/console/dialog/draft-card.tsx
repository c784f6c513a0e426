import type { VNode } from 'preact'
import { Button, Countdown, Notice } from '../ui/parts.js'
import { ActionList, Fact, GoalLine } from '../ui/plan.js'
import { t, word } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { EVENTS } from '../words/vocabulary.js'
import { Act } from './act.js'
import { hasWords, isReplaced, type Pending } from './desk.js'
import { approveAsWritten, canDecide, isSettledAndRead, startEditing } from './intents.js'
import type { DialogControls } from './use-dialog.js'

/** Nobody is waiting for these, so an overdue one is dropped with no alarm. */
const UNPROMPTED = ['timer.follow_up', 'timer.payment_reminder']

function describeWhy(draft: Pending): string {
  if (draft.reason_code === 'draft_waits') return ''
  const isDropped = draft.deadline !== null && UNPROMPTED.includes(draft.answers.type)
  const fate = isDropped ? t(' If time runs out, it is dropped.', ' Если время выйдет, черновик удалится.') : ''
  return `${describeReason(draft)}.${fate}`
}

function Answered({ type, text }: Pending['answers']): VNode {
  return type === 'message' && text ? <q>{text}</q> : <span>{word(EVENTS, type)}</span>
}

/** All that an approval sends beside the text. */
function Contents({ shown, isOvertaken }: { shown: Pending; isOvertaken: boolean }): VNode {
  const { response_goal: goal, held_actions: actions, answers, draft } = shown
  const earlier = shown.also_answers.filter(({ seq }) => !isOvertaken || seq !== answers.seq)
  return (
    <dl class="facts">
      {goal && (
        <Fact label={t('Goal', 'Цель')}>
          <GoalLine goal={goal} />
        </Fact>
      )}
      {goal?.prompt_override && !draft && <Fact label={t('Instruction', 'Инструкция')}>{goal.prompt_override}</Fact>}
      {actions.length > 0 && (
        <Fact label={t('Also sends', 'Также отправит')}>
          <ActionList actions={actions} />
        </Fact>
      )}
      {isOvertaken && (
        <Fact label={t('Answers', 'Отвечает на')}>
          <Answered {...answers} />
        </Fact>
      )}
      {earlier.length > 0 && (
        <Fact label={t('Also answers', 'Также отвечает на')}>
          <ul class="plain">
            {earlier.map((input) => (
              <li key={input.seq}>
                <Answered {...input} />
              </li>
            ))}
          </ul>
        </Fact>
      )}
    </dl>
  )
}

function Replacement({ pending, controls: { desk, change } }: { pending: Pending; controls: DialogControls }): VNode {
  const { plan_id: planId } = pending
  const isEdited = desk.editOf !== null
  const review = (): void => change({ shown: pending, editOf: isEdited ? planId : null, feedbackOn: planId })
  return (
    <Notice tone="warn">
      <p>
        <strong>{t('This draft is out of date.', 'Этот черновик устарел.')}</strong>{' '}
        {t('A new one replaced it.', 'Его заменил новый.')} {isEdited && t('Your text is kept.', 'Ваш текст сохранён.')}
      </p>
      <Button onClick={review}>{t('Review the new draft', 'Открыть новый черновик')}</Button>
    </Notice>
  )
}

interface Props {
  shown: Pending
  controls: DialogControls
  focusBox(): void
}

/** It holds no field, so nobody is typing in it when it goes. */
export function DraftCard({ shown, controls, focusBox }: Props): VNode {
  const { desk, change, view } = controls
  const pending = view?.pending ?? null
  const isStale = isReplaced(desk, pending)
  const lastMessageSeq = controls.loaded.data?.items.findLast(({ from }) => from === 'client')?.seq ?? 0
  const isOff = !canDecide(controls, shown.plan_id)
  const isUnwritten = shown.should_respond && shown.draft === null
  const aboutIt = desk.purpose === 'feedback' ? desk.feedbackOn : desk.purpose === 'reply' && desk.editOf
  // While a note is in the box, the edit is out of sight, and an approval here would go without it.
  const hasEdit = desk.editOf === shown.plan_id && hasWords(desk.reply)
  function edit(): void {
    startEditing(controls)
    focusBox()
  }
  function reject(): void {
    change({ purpose: 'feedback', feedbackOn: shown.plan_id })
    focusBox()
  }
  return (
    <section class="draft" aria-label={t('Draft for approval', 'Черновик на одобрение')} data-stale={isStale}>
      <header class="row">
        <h3>{t('Draft for approval', 'Черновик на одобрение')}</h3>
        {pending?.deadline && <Countdown deadline={pending.deadline} />}
      </header>
      {isStale && pending && <Replacement pending={pending} controls={controls} />}
      <div class="contents">
        <small>{describeWhy(shown)}</small>
        <p class={shown.draft === null ? 'muted' : 'wording'} dir="auto">
          {shown.draft ??
            (isUnwritten
              ? t(
                  'No text yet. Wait for the bot, or write it yourself.',
                  'Текста пока нет. Дождитесь бота или напишите сами.',
                )
              : t('Only actions are sent.', 'Уйдут только действия.'))}
        </p>
        <Contents shown={shown} isOvertaken={lastMessageSeq > shown.answers.seq} />
      </div>
      {!isStale && aboutIt !== shown.plan_id && (
        <div class="row">
          <Act
            key={isUnwritten}
            controls={controls}
            look={isUnwritten || hasWords(desk.reply) ? undefined : 'primary'}
            isOff={isOff || hasEdit}
            isSteady={isSettledAndRead(controls)}
            onPress={() => approveAsWritten(controls)}
          >
            {isUnwritten
              ? t('Let the bot word it, unread', 'Доверить текст боту, не читая')
              : t('Approve and send', 'Одобрить')}
          </Act>
          <Act controls={controls} isOff={isOff} isSteady onPress={edit}>
            {hasWords(desk.reply) ? t('Use my text', 'Взять мой текст') : t('Edit', 'Править')}
          </Act>
          <Act controls={controls} isOff={isOff} isSteady onPress={reject}>
            {t('Reject…', 'Отклонить…')}
          </Act>
        </div>
      )}
    </section>
  )
}
