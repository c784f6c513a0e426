// What an operator would see of the tried chat, and the main things that they could do.
import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { DraftContents } from '../dialog/draft-card.js'
import { Badge, Button } from '../ui/parts.js'
import { formatSpan } from '../words/format.js'
import { describeNeed } from '../words/inbox.js'
import { t } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import type { Step, TriedChat } from './chat-state.js'

interface Props {
  chat: TriedChat
  view: DialogView
  now: string
}

export function OperatorSide({ chat, view, now }: Props): VNode | null {
  const [words, setWords] = useState<string | null>(null)
  const box = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => box.current?.focus(), [words === null])
  const { pending, needs, assignee, wait_for_event: wait } = view
  const isWithPerson = wait === 'operator_response' || assignee !== null
  if (!pending && needs.length === 0 && !isWithPerson) return null
  const { isBusy } = chat.run.value
  const title = t('What an operator would see', 'Что увидел бы оператор')
  const left = pending?.deadline && formatSpan(Date.parse(pending.deadline) - Date.parse(now))
  const isUnwritten = pending?.should_respond === true && pending.draft === null
  const noText = t(
    'No model has written this draft. Write it yourself.',
    'Модель не написала этот черновик. Напишите его сами.',
  )
  const act = (label: string, event: NonNullable<Step['event']>, isMain = false, isOff = false): VNode => (
    <Button
      {...(isMain && { look: 'primary' })}
      disabled={isBusy || isOff}
      onClick={() => chat.add({ event }, () => setWords(null))}
    >
      {label}
    </Button>
  )
  return (
    <section class="draft" aria-label={title}>
      <header class="row spread">
        <h3>{title}</h3>
        {left && <small>{t(`${left} to approve`, `На одобрение: ${left}`)}</small>}
      </header>
      {needs.map((need) => (
        <p key={need.kind}>
          <Badge tone="warn">{describeNeed(need, view)}</Badge> {need.kind !== 'approval' && describeReason(need)}
        </p>
      ))}
      {isWithPerson && (
        <small>{t('The bot stays silent while a person has the dialog.', 'Пока диалог у человека, бот молчит.')}</small>
      )}
      {pending && <DraftContents shown={pending} isOvertaken={false} noText={isUnwritten ? noText : undefined} />}
      {words === null ? (
        <div class="row">
          {pending && !isUnwritten && act(t('Approve', 'Одобрить'), { type: 'operator.approve' }, true)}
          <Button disabled={isBusy} onClick={() => setWords(pending?.draft ?? '')}>
            {pending?.draft ? t('Edit', 'Править') : t('Write the reply', 'Написать ответ')}
          </Button>
          {pending && act(t('Reject', 'Отклонить'), { type: 'operator.reject' })}
          {isWithPerson && act(t('Give it back to the bot', 'Вернуть боту'), { type: 'operator.release' })}
        </div>
      ) : (
        <>
          <textarea
            aria-label={t('The operator’s reply', 'Ответ оператора')}
            ref={box}
            value={words}
            onInput={(event) => setWords(event.currentTarget.value)}
          />
          <div class="row">
            {act(
              t('Answer as the operator', 'Ответить как оператор'),
              { type: pending ? 'operator.approve' : 'operator.reply', text: words },
              true,
              words.trim() === '',
            )}
            <Button onClick={() => setWords(null)}>{t('Cancel', 'Отмена')}</Button>
          </div>
        </>
      )}
    </section>
  )
}
