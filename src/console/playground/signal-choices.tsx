import type { VNode } from 'preact'
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { useCell } from '../lib/cell.js'
import { asChoices } from '../settings/names.js'
import { Options } from '../ui/parts.js'
import { type Glossary, t } from '../words/language.js'
import type { TriedChat } from './chat-state.js'
import { CONFIDENCES, MOODS, type Signals, TASKS } from './signals.js'

export function SignalChoices({ chat, setup }: { chat: TriedChat; setup: PlaygroundAnswer['setup'] }): VNode {
  const { signals } = useCell(chat.form)
  const count = Object.values(signals).filter((value) => value.trim()).length
  const stages: Glossary = {
    '': ['None', 'Нет'],
    ...asChoices([...setup.stages, signals.stage].filter(Boolean)),
  }
  const set = (name: keyof Signals, value: string): void =>
    chat.form.set({ ...chat.form.value, signals: { ...signals, [name]: value } })
  const choice = (name: keyof Signals, label: string, options: Glossary): VNode => (
    <label class="field">
      {label}
      <select value={signals[name]} onChange={(event) => set(name, event.currentTarget.value)}>
        <Options of={options} />
      </select>
    </label>
  )
  return (
    <details class="signals">
      <summary>
        {t('Mood, stage and other signals', 'Настроение, этап и другие сигналы')}
        {count > 0 && <strong>{t(` · ${count} set`, ` · выбрано: ${count}`)}</strong>}
      </summary>
      <p>
        <small>
          {t(
            'The service does not guess these from the words. Real messages have them only if your own system adds them.',
            'Сервис не определяет их по тексту. В настоящих сообщениях они есть, только если их добавляет ваша система.',
          )}{' '}
          {!setup.has_checks &&
            t(
              'Safety checks are off, so mood and confidence change nothing.',
              'Проверки безопасности выключены, поэтому настроение и уверенность ни на что не влияют.',
            )}
        </small>
      </p>
      <div class="signal-choices">
        {choice('mood', t('Client’s mood', 'Настроение клиента'), MOODS)}
        {choice('confidence', t('Confidence in the details', 'Уверенность в данных'), CONFIDENCES)}
        {choice('task', t('The bot’s task', 'Задача бота'), TASKS)}
        {Object.keys(stages).length > 1 && choice('stage', t('Stage', 'Этап'), stages)}
      </div>
      <label class="field">
        {t('Other fields (JSON), for developers', 'Остальные поля (JSON), для разработчиков')}
        <textarea
          class="mono"
          rows={1}
          spellcheck={false}
          placeholder='{"message_id": "1"}'
          value={signals.other}
          onInput={(event) => set('other', event.currentTarget.value)}
        />
      </label>
    </details>
  )
}
