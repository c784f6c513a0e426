import type { VNode } from 'preact'
import { Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import type { Facts } from './steps.js'

function describe({ health: { sending, failing } }: Facts): { isReady: boolean; text: string } {
  const not = (english: string, russian: string) => ({ isReady: false, text: t(english, russian) })
  if (failing.length > 0) {
    const names = failing.map(({ connection }) => connection ?? 'EXECUTOR_URL').join(', ')
    return not(`Replies may not go out. Failing now: ${names}.`, `Ответы могут не уйти. Сейчас сбой: ${names}.`)
  }
  if (sending.channels.length > 0 && !sending.has_model)
    return not(
      'There is no model yet, so a person has to write every reply.',
      'Модели ещё нет, поэтому каждый ответ должен писать человек.',
    )
  if (sending.channels.length > 0)
    return { isReady: true, text: t('A channel and a model are connected.', 'Канал и модель подключены.') }
  if (sending.executor)
    return {
      isReady: true,
      text: t(
        'Plans go to your executor, which writes and sends the replies.',
        'Планы уходят вашему исполнителю, он пишет и отправляет ответы.',
      ),
    }
  if (sending.is_reported)
    return {
      isReady: true,
      text: t(
        'Your own program reports that it sends the replies.',
        'Ваша программа сообщает, что сама отправляет ответы.',
      ),
    }
  return not(
    'No reply can reach a client yet: there is no channel or executor.',
    'Пока ни один ответ не дойдёт до клиента: нет ни канала, ни исполнителя.',
  )
}

/** What would become of a reply now. */
export function Sending({ facts }: { facts: Facts }): VNode {
  const { isReady, text } = describe(facts)
  return (
    <Notice tone={isReady ? 'good' : 'info'}>
      <p>{text}</p>
    </Notice>
  )
}
