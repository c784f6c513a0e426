// The work on a version that is not finished: the interview, the steps, and the way on from a failure.
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { AuthoringView, InterviewTurn } from '../../contract/authoring.js'
import { isUnanswered } from '../api/http.js'
import { useTask } from '../lib/use-load.js'
import { Button, Card, Failure, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { NoModel } from './labels.js'
import { Steps } from './steps.js'
import { TextBox } from './text-box.js'
import type { Message } from './use-message.js'

export function isModelAtWork({ authoring }: AuthoringView): boolean {
  return authoring?.status === 'writing' || (authoring?.status === 'interviewing' && authoring.question === null)
}

export function Interview({ turns }: { turns: InterviewTurn[] }): VNode {
  return (
    <div class="interview" role="log" aria-label={t('Conversation', 'Разговор')}>
      {turns.map(({ from, text }, index) => (
        <div key={index} data-speaker={from}>
          <small>{from === 'owner' ? t('You', 'Вы') : t('Model', 'Модель')}</small>
          <p class="bubble" dir="auto">
            {text}
          </p>
        </div>
      ))}
    </div>
  )
}

function titleOf({ authoring, version }: AuthoringView): string {
  if (authoring?.status === 'interviewing') return t('A few questions', 'Несколько вопросов')
  if (authoring?.status === 'writing') return t(`Writing version ${version}`, `Пишется версия ${version}`)
  if (authoring?.status === 'failed') return t('The model stopped', 'Модель остановилась')
  return t(`Version ${version} is unfinished`, `Версия ${version} не закончена`)
}

interface Props {
  tenant: string
  name: string
  view: AuthoringView
  hasModel: boolean
  message: Message
  reload(): Promise<void>
}

export function AuthoringCard({ tenant, name, view, hasModel, message, reload }: Props): VNode {
  const { authoring } = view
  const task = useTask()
  const form = useRef<HTMLDivElement>(null)
  const isAsking = authoring?.status === 'interviewing'
  const isAtWork = isModelAtWork(view)
  const words = message.text.value.trim() || (isAsking ? '' : t('Carry on.', 'Продолжай.'))
  const maySend = words !== '' && !isAtWork && !task.isBusy
  const send = (): unknown => maySend && task.run(() => message.send(name, words).finally(reload))
  const isUnconfirmed = message.unconfirmedFor !== undefined && !task.isBusy

  useEffect(() => {
    if (authoring?.question && document.activeElement === document.body)
      form.current?.querySelector('textarea')?.focus()
  }, [authoring?.question])

  return (
    <Card title={titleOf(view)}>
      {authoring && <Interview turns={authoring.interview} />}
      {view.status === 'drafting' && view.next.length > 0 && !isAsking && <Steps view={view} />}
      {isAtWork && (
        <p class="muted" role="status">
          {isAsking && `${t('The model is thinking…', 'Модель думает…')} `}
          {t('You can leave this page: the work goes on.', 'Страницу можно закрыть: работа продолжится.')}
        </p>
      )}
      {authoring?.status === 'failed' && (
        <Notice tone="bad">
          <p>
            {authoring.error}
            <br />
            <strong>{t('All that was written is kept.', 'Всё написанное сохранено.')}</strong>
          </p>
        </Notice>
      )}
      {!authoring && (
        <p class="muted">
          {t(
            'The model has not been asked to write it. It can also come as a whole document, or through the API.',
            'Модели она пока не поручена. Её также можно загрузить целым документом или через API.',
          )}
        </p>
      )}
      {!hasModel && <NoModel tenant={tenant} />}
      {hasModel && authoring?.status !== 'writing' && (
        <div class="plan-form" ref={form}>
          <TextBox
            label={
              isAsking
                ? t('Your answer', 'Ваш ответ')
                : t('Anything to add? (optional)', 'Что-то добавить? (необязательно)')
            }
            text={message.text}
            onSubmit={send}
          />
          {isUnconfirmed && (
            <Notice tone="warn">
              {t(
                'The service has not confirmed your message. Send it again: it will not count twice.',
                'Сервис не подтвердил ваше сообщение. Отправьте его ещё раз: дважды оно не засчитается.',
              )}
            </Notice>
          )}
          {!isUnanswered(task.error) && <Failure error={task.error} />}
          <div class="row">
            <Button look="primary" icon={isAsking ? 'send' : 'play'} disabled={!maySend} onClick={send}>
              {isAsking
                ? t('Send', 'Отправить')
                : authoring
                  ? t('Carry on', 'Продолжить')
                  : t('Have the model write it', 'Поручить модели')}
            </Button>
          </div>
        </div>
      )}
    </Card>
  )
}
