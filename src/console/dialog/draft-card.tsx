import type { VNode } from 'preact'
import type { Action } from '../../../machines/vocabulary.js'
import { Icon } from '../ui/icon.js'
import { Button, Countdown, Notice } from '../ui/parts.js'
import { ActionList, asText, Fact, GoalLine } from '../ui/plan.js'
import { describeMoney } from '../words/format.js'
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
  // The card says these by itself.
  if (draft.reason_code === 'draft_waits' || draft.reason_code === 'payment_needs_approval') return ''
  const isDropped = draft.deadline !== null && UNPROMPTED.includes(draft.answers.type)
  const fate = isDropped ? t(' If time runs out, it is dropped.', ' Если время выйдет, черновик удалится.') : ''
  return `${describeReason(draft)}.${fate}`
}

const NEEDS_TEXT = ['This draft needs your text.', 'Этому черновику нужен ваш текст.'] as const

function describeNoText({ should_respond: hasReply, reason_code: reason }: Pending): string {
  if (!hasReply) return t('It has only actions, and no reply.', 'В нём только действия, без ответа.')
  return reason === 'no_writer'
    ? t(...NEEDS_TEXT)
    : t('No text yet. Wait for the bot, or write it yourself.', 'Текста пока нет. Дождитесь бота или напишите сами.')
}

function Answered({ type, text }: Pending['answers']): VNode {
  return type === 'message' && text ? <q>{text}</q> : <span>{word(EVENTS, type)}</span>
}

function isPayment({ action_type: type }: Action): boolean {
  return type === 'request_payment'
}

/** A client can talk a model into any price, so the price comes before the words. */
function PaymentAsked({ action: { action_config: config } }: { action: Action }): VNode {
  const part = (name: string): string => (config[name] == null ? '' : asText(config[name]))
  const minor = part('amount_minor') && `${part('amount_minor')} ${t('minor units of', 'в минимальных единицах')}`
  return (
    <div class="payment-asked" role="note" aria-label={t('Payment', 'Оплата')}>
      <Icon name="card" />
      <strong>{describeMoney(part('amount') || minor, part('currency'))}</strong>
      <bdi>{part('description')}</bdi>
      <small>
        {t(
          'Approving asks the client to pay this. Editing the text does not change it.',
          'После одобрения клиента попросят оплатить эту сумму. Правка текста её не меняет.',
        )}
      </small>
    </div>
  )
}

/** All else that an approval sends beside the text. */
function Contents({ shown, isOvertaken }: { shown: Pending; isOvertaken: boolean }): VNode {
  const { response_goal: goal, answers, draft } = shown
  const actions = shown.held_actions.filter((action) => !isPayment(action))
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

interface ContentsProps {
  shown: Pending
  isOvertaken: boolean
  /** Stands in for missing words. */
  noText?: string | undefined
}

export function DraftContents({ shown, isOvertaken, noText }: ContentsProps): VNode {
  return (
    <div class="contents">
      <small>{describeWhy(shown)}</small>
      {shown.held_actions.filter(isPayment).map((action, index) => (
        <PaymentAsked key={index} action={action} />
      ))}
      <p class={shown.draft === null ? 'muted' : 'wording'} dir="auto">
        {shown.draft ?? noText ?? describeNoText(shown)}
      </p>
      <Contents shown={shown} isOvertaken={isOvertaken} />
    </div>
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
  const isLeftToOperator = isUnwritten && (shown.reason_code === 'no_writer' || !controls.canWrite)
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
      <DraftContents
        shown={shown}
        noText={isLeftToOperator ? t(...NEEDS_TEXT) : undefined}
        isOvertaken={lastMessageSeq > shown.answers.seq}
      />
      {!isStale && aboutIt !== shown.plan_id && (
        <div class="row">
          {!isLeftToOperator && (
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
                : t(controls.canSend ? 'Approve and send' : 'Approve', 'Одобрить')}
            </Act>
          )}
          <Act
            controls={controls}
            look={isLeftToOperator ? 'primary' : undefined}
            isOff={isOff}
            isSteady
            onPress={edit}
          >
            {hasWords(desk.reply)
              ? t('Use my text', 'Взять мой текст')
              : isLeftToOperator
                ? t('Write the reply', 'Написать ответ')
                : t('Edit', 'Править')}
          </Act>
          <Act controls={controls} isOff={isOff} isSteady onPress={reject}>
            {t('Reject…', 'Отклонить…')}
          </Act>
        </div>
      )}
    </section>
  )
}
