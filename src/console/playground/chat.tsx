import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { link } from '../lib/route.js'
import { asChoices } from '../settings/names.js'
import { Button, Failure, Notice, Select, Skeleton } from '../ui/parts.js'
import { type Phrase, t } from '../words/language.js'
import { isTooLong, useTriedChat } from './chat-state.js'
import { ClientBox, Moves, type Shown } from './client-side.js'
import { Conversation } from './conversation.js'
import { OperatorSide } from './operator-side.js'
import { SignalChoices } from './signal-choices.js'

/** A quick answer would leave the button ready for a double click's second half. */
export function ignoreRepeatClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return
  event.preventDefault()
  event.stopPropagation()
}

function whatIsMissing({
  channel,
  has_model: hasModel,
  has_executor: hasExecutor,
}: PlaygroundAnswer['setup']): Phrase | null {
  if (channel !== null)
    return hasModel
      ? null
      : [
          'No model is connected, so an operator would have to write every reply.',
          'Модель не подключена, поэтому каждый ответ пришлось бы писать оператору.',
        ]
  if (hasModel)
    return hasExecutor
      ? [
          'The model writes here. With no channel connected, your executor writes to real clients.',
          'Здесь пишет модель. Канал не подключён, поэтому настоящим клиентам пишет ваш исполнитель.',
        ]
      : [
          'No channel is connected, so real clients cannot reach the bot yet.',
          'Канал не подключён: настоящие клиенты пока не могут написать боту.',
        ]
  return hasExecutor
    ? [
        'Your executor writes the replies, and it is not called from here. You see the plan without the words.',
        'Ответы пишет ваш исполнитель, а отсюда он не вызывается. Вы увидите план без текста.',
      ]
    : [
        'No model or channel is connected, so nothing would write or send a reply. You see only the plan.',
        'Модель и канал не подключены: написать и отправить ответ некому. Вы увидите только план.',
      ]
}

function Troubles({ chat, answer }: Shown): VNode {
  const { error, isBusy } = chat.run.value
  const { revision } = chat.script.value
  const modelError = answer.steps.at(-1)?.written.at(-1)?.error
  return (
    <>
      {revision !== undefined && revision !== answer.revision && (
        <Notice tone="info">
          {t(
            'The settings or connections have changed. This chat was planned again, with the words that the model wrote before. Start over for new ones.',
            'Настройки или подключения изменились. Чат спланирован заново, с прежними словами модели. Чтобы получить новые, начните сначала.',
          )}
        </Notice>
      )}
      {modelError !== undefined && !isBusy && (
        <Notice tone="bad">
          <p>
            {t(
              'The model gave no reply. A real chat tries up to three times, and then calls an operator.',
              'Модель не ответила. В настоящем чате делается до трёх попыток, затем вызывается оператор.',
            )}
          </p>
          <Button onClick={() => chat.askAgain()}>{t('Ask the model again', 'Спросить модель снова')}</Button>
        </Notice>
      )}
      {isTooLong(error) ? (
        <Notice tone="warn">
          {t('This chat is as long as it can be. Start over.', 'Чат достиг предельной длины. Начните сначала.')}
        </Notice>
      ) : (
        <Failure error={error} {...(answer.is_writing && { retry: () => chat.refresh() })} />
      )}
    </>
  )
}

/** A chat with the tenant's bot, in which the reader is the client. It stores and sends nothing. */
export function PlaygroundChat({ tenant, mayConnect = false }: { tenant: string; mayConnect?: boolean }): VNode {
  const chat = useTriedChat(tenant)
  const { answer, error, isBusy } = chat.run.value
  const { steps } = chat.script.value
  useEffect(() => chat.refresh(), [chat])
  const missing = answer && whatIsMissing(answer.setup)
  const channels = answer?.setup.channels ?? []
  return (
    <section class="card tried-chat" aria-label={t('Chat', 'Чат')} onClickCapture={ignoreRepeatClick}>
      <header class="row spread">
        <h2>{t('Chat', 'Чат')}</h2>
        {channels.length > 1 && (
          <Select
            label={t('Channel', 'Канал')}
            options={asChoices(channels)}
            value={answer?.setup.channel ?? ''}
            onChange={(name) => chat.startOver(name)}
          />
        )}
        <Button disabled={steps.length === 0} onClick={() => chat.startOver()}>
          {t('Start over', 'Начать сначала')}
        </Button>
      </header>
      {missing && (
        <Notice tone="info">
          <p>{t(...missing)}</p>
          {mayConnect && (
            <a class="button" href={link(tenant, 'connections')}>
              {t('Connect', 'Подключить')}
            </a>
          )}
        </Notice>
      )}
      {!answer && (error ? <Failure error={error} retry={() => chat.refresh()} /> : <Skeleton />)}
      {answer && (
        <>
          <Conversation steps={steps} answer={answer} isWriting={answer.is_writing && isBusy} />
          <Troubles chat={chat} answer={answer} />
          {answer.dialog && !answer.is_writing && <OperatorSide chat={chat} view={answer.dialog} now={answer.now} />}
          {answer.dialog && <Moves chat={chat} answer={answer} />}
          <ClientBox chat={chat} answer={answer} />
          <SignalChoices chat={chat} setup={answer.setup} />
        </>
      )}
    </section>
  )
}
