import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Settings } from '../../contract/settings.js'
import { link } from '../lib/route.js'
import { recall, remember } from '../lib/storage.js'
import { useTask } from '../lib/use-load.js'
import { UNSEEN_TEXT } from '../settings/idle.js'
import { changeSettings } from '../settings/stored.js'
import { Labelled } from '../ui/labelled.js'
import { Failure, Notice } from '../ui/parts.js'
import { Radios } from '../ui/radios.js'
import { formatCount } from '../words/format.js'
import { t } from '../words/language.js'
import { APPROVALS, type Approval, approvalOf, hasFinerRules, withApproval } from './approval.js'
import type { StepProps } from './steps.js'

const MAX_KNOWLEDGE_LENGTH = 100_000

interface FormProps extends StepProps {
  title: string
  isValid?: boolean
  change(present: Settings): Settings
  onSaved?(): void
  children: ComponentChildren
}

function SettingForm({ facts, reload, next, title, isValid = true, change, onSaved, children }: FormProps): VNode {
  const task = useTask()
  async function save(): Promise<void> {
    const from = location.hash
    await changeSettings(facts.tenant, change)
    onSaved?.()
    await reload()
    if (location.hash === from) location.assign(next)
  }
  function submit(event: Event): void {
    event.preventDefault()
    if (isValid) void task.run(save)
  }
  return (
    <form class="card" onSubmit={submit}>
      <h2>{title}</h2>
      {children}
      <Failure error={task.error} />
      <div class="row">
        <button type="submit" class="button primary" aria-disabled={task.isBusy || !isValid}>
          {task.isBusy ? t('Saving…', 'Сохраняем…') : t('Save and go on', 'Сохранить и продолжить')}
        </button>
      </div>
    </form>
  )
}

export function KnowledgeStep(props: StepProps): VNode {
  const { tenant, settings, health } = props.facts
  const unsaved = `knowledge.${tenant}`
  const [typed, setTyped] = useState(() => recall('sessionStorage', unsaved))
  const text = typed ?? settings.bot.knowledge ?? ''
  const excess = text.length - MAX_KNOWLEDGE_LENGTH
  return (
    <SettingForm
      {...props}
      title={t('What should the bot know?', 'Что должен знать бот?')}
      isValid={excess <= 0}
      change={(present) => (typed === null ? present : { ...present, bot: { ...present.bot, knowledge: typed } })}
      onSaved={() => remember('sessionStorage', unsaved, null)}
    >
      <Labelled
        label={t('About the shop', 'О магазине')}
        error={
          excess > 0
            ? t(
                `Too long. Characters over the limit: ${formatCount(excess)}.`,
                `Слишком длинно. Лишних знаков: ${formatCount(excess)}.`,
              )
            : ''
        }
        hint={t(
          'Write as you would for a new employee: what you sell, prices, the address, hours, delivery and returns. Clients may be told any of it.',
          'Пишите как для нового сотрудника: что продаёте, цены, адрес, часы работы, доставка и возврат. Всё это бот может рассказать клиентам.',
        )}
      >
        {(attributes) => (
          <textarea
            {...attributes}
            class="knowledge"
            value={text}
            onInput={({ currentTarget: { value } }) => {
              setTyped(value)
              remember('sessionStorage', unsaved, value)
            }}
          />
        )}
      </Labelled>
      {!health.sending.has_model && (
        <Notice tone="info">
          {t(
            'Only a connected model reads this, and there is none yet.',
            'Это читает только подключённая модель, а её пока нет.',
          )}
        </Notice>
      )}
    </SettingForm>
  )
}

export function ApprovalStep(props: StepProps): VNode {
  const { tenant, settings, health } = props.facts
  const [chosen, setChosen] = useState<Approval | null>(null)
  const choice = chosen ?? approvalOf(settings)
  return (
    <SettingForm
      {...props}
      title={t('What needs a person’s approval?', 'Что должен одобрять человек?')}
      change={(present) => withApproval(present, choice)}
    >
      <Radios
        legend={t('Before it goes to the client', 'Перед отправкой клиенту')}
        options={APPROVALS}
        value={choice}
        onChange={setChosen}
      />
      {choice === 'prices' && health.sending.executor && <Notice tone="info">{t(...UNSEEN_TEXT)}</Notice>}
      {hasFinerRules(settings) && (
        <Notice tone="info">
          <p>
            {t(
              'You have finer rules too, and they still apply.',
              'У вас есть и более точные правила, они продолжают действовать.',
            )}
          </p>
          <a class="button" href={link(tenant, 'settings')}>
            {t('Open Settings', 'Открыть настройки')}
          </a>
        </Notice>
      )}
    </SettingForm>
  )
}
