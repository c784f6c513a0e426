// The tried chat as its client would see it, with a line for what happened out of their sight.
import { Fragment, type VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { HistoryEntry } from '../../contract/answers.js'
import type { TranscriptItem } from '../../contract/conversation.js'
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { describeEntry } from '../dialog/wording.js'
import { Empty } from '../ui/parts.js'
import { asText } from '../ui/plan.js'
import { formatSpan, formatTime } from '../words/format.js'
import { t, word } from '../words/language.js'
import { describeGoal, EVENTS, OUTCOMES, outcomeOf } from '../words/vocabulary.js'
import type { Step } from './chat-state.js'

function Bubble({ from, label, text }: { from: string; label: string; text: string | VNode }): VNode {
  return (
    <li class="turn" data-from={from} data-status={typeof text === 'string' ? null : 'outgoing'}>
      <div class="bubble">{typeof text === 'string' ? <p dir="auto">{text}</p> : text}</div>
      <small>{label}</small>
    </li>
  )
}

function speakerOf({ from, notice }: TranscriptItem): string {
  if (notice) return word(EVENTS, `timer.${notice}_notice`)
  if (from === 'client') return t('You, as the client', 'Вы в роли клиента')
  return from === 'bot' ? t('Bot', 'Бот') : t('Operator', 'Оператор')
}

function Said({
  item,
  entry,
  answer,
}: {
  item: TranscriptItem
  entry: HistoryEntry
  answer: PlaygroundAnswer
}): VNode | null {
  const { from, text, status, at } = item
  if (status === 'not_sent' || status === 'failed' || status === 'queued') return null
  const label = `${speakerOf(item)} · ${formatTime(at)}`
  if (text !== null || from !== 'bot')
    return <Bubble from={from} label={label} text={text ?? t('No text', 'Без текста')} />
  const unwritten = answer.setup.has_executor
    ? t('Your executor would write this reply', 'Этот ответ написал бы ваш исполнитель')
    : t('No reply would go out: nothing is connected to write it', 'Ответ не ушёл бы: написать его некому')
  return <Bubble from={from} label={describeGoal(entry.plan?.response_goal ?? null)} text={<em>{unwritten}</em>} />
}

function lineOf(entry: HistoryEntry): string {
  const { type, plan } = entry
  const outcome = outcomeOf(plan)
  if (type === 'message') return outcome === 'sent' ? '' : word(OUTCOMES, outcome)
  if (outcome === 'notice' || type === 'operator.reply' || (type.startsWith('reply.') && !plan)) return ''
  const title = describeEntry({ ...entry, actor: '' })
  return outcome === 'escalated' || outcome === 'draft' ? `${title} · ${word(OUTCOMES, outcome)}` : title
}

function Entry({ entry, answer }: { entry: HistoryEntry; answer: PlaygroundAnswer }): VNode {
  const isOwn = ({ seq }: { seq: number }): boolean => seq === entry.seq
  const line = lineOf(entry)
  const said = answer.transcript.filter(isOwn).map((item) => <Said key={item.from} {...{ item, entry, answer }} />)
  return (
    <>
      {entry.type === 'message' && said}
      {line && <li class="event">{line}</li>}
      {entry.type !== 'message' && said}
      {answer.also_sent.filter(isOwn).map(({ text }, at) => (
        <Bubble key={at} from="bot" label={t('Sent with the reply', 'Вместе с ответом')} text={text} />
      ))}
    </>
  )
}

function StepLine({ step, taken }: { step: Step; taken: PlaygroundAnswer['steps'][number] }): VNode | null {
  const { message, event, wait_seconds: seconds } = step
  const span = formatSpan(Math.ceil(seconds ?? 0) * 1000)
  if (seconds) return <li class="event later">{t(`${span} of silence`, `${span} тишины`)}</li>
  if (taken.status === 'applied') return null
  const what = event ? word(EVENTS, event.type) : asText(message?.text ?? '')
  const label =
    taken.status === 'duplicate'
      ? t('Duplicate: it was taken before, so nothing happens', 'Повтор: уже принято, ничего не происходит')
      : t('Not taken: it does not fit the dialog as it is now', 'Не принято: не подходит к состоянию диалога')
  return <Bubble from={event ? 'note' : 'client'} label={label} text={<em title={taken.detail ?? ''}>{what}</em>} />
}

export function Conversation({
  steps,
  answer,
  isWriting,
}: {
  steps: Step[]
  answer: PlaygroundAnswer
  isWriting: boolean
}): VNode {
  const frame = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => frame.current?.scrollTo({ top: frame.current.scrollHeight }), [answer, isWriting])
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="tried-log" role="log" tabIndex={0} aria-label={t('Conversation', 'Переписка')} ref={frame}>
      {answer.steps.length === 0 && (
        <Empty icon="chat" title={t('Write as a client would', 'Напишите как клиент')}>
          <p>{t('No client, operator or payment is touched.', 'Клиенты, операторы и платежи не затрагиваются.')}</p>
        </Empty>
      )}
      <ol>
        {answer.steps.map((taken, at) => (
          <Fragment key={at}>
            <StepLine step={steps[at] ?? {}} taken={taken} />
            {answer.entries.slice(taken.after_seq, answer.steps[at + 1]?.after_seq).map((entry) => (
              <Entry key={entry.seq} entry={entry} answer={answer} />
            ))}
          </Fragment>
        ))}
        {isWriting && (
          <Bubble from="bot" label={t('Bot', 'Бот')} text={<em>{t('The model is writing…', 'Модель пишет…')}</em>} />
        )}
      </ol>
    </div>
  )
}
