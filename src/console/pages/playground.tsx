import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { MessageAnswer } from '../../contract/answers.js'
import { isRecord, parseJson, stringifyJson } from '../../contract/json.js'
import { call } from '../api/http.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Button, Card, Empty, Failure, PageFrame } from '../ui/parts.js'
import { OutcomeBadge, PlanFacts } from '../ui/plan.js'
import { type Phrase, t } from '../words/language.js'

interface Example {
  name: Phrase
  text: Phrase
  fields: object
}

const EXAMPLES: [Example, ...Example[]] = [
  {
    name: ['Missing detail', 'Не хватает данных'],
    text: ['My screen is cracked', 'У меня треснул экран'],
    fields: { funnel: { current_stage: 'intake', response: { type: 'ask_field', field: 'device.brand' } } },
  },
  {
    name: ['Offer', 'Предложение'],
    text: ['How much would it cost?', 'Сколько это будет стоить?'],
    fields: {
      funnel: { response: { type: 'send_promo' }, actions: [{ type: 'send_template', template_id: 'prices' }] },
    },
  },
  {
    name: ['Upset client', 'Недовольный клиент'],
    text: ['It broke again after two days!', 'Через два дня снова сломалось!'],
    fields: { context: { emotion: { valence: -0.9, arousal: 0.9 } } },
  },
  {
    name: ['Asks for a person', 'Просит человека'],
    text: ['Can I talk to a person?', 'Можно поговорить с человеком?'],
    fields: { context: { requires_escalation: true } },
  },
]

function readFields(text: string): Record<string, unknown> {
  try {
    const fields = parseJson(text.trim() || '{}')
    if (isRecord(fields)) return fields
  } catch {}
  throw new Error(t('The other fields must be one JSON object.', 'Остальные поля должны быть одним объектом JSON.'))
}

function Result({ answer, tenant }: { answer: MessageAnswer; tenant: string }): VNode {
  const { plan, planner } = answer
  return (
    <>
      <div class="row spread">
        <OutcomeBadge plan={plan} />
        {planner.status === 'dry_run' ? (
          <small>{t('Dry run: nothing was stored or sent', 'Пробный запуск: ничего не сохранено')}</small>
        ) : (
          <a href={link(tenant, 'inbox', planner.dialog.dialog_id)}>{t('Open the dialog', 'Открыть диалог')}</a>
        )}
      </div>
      <PlanFacts plan={plan} rules={planner.rules} />
      <details>
        <summary>{t('The whole answer', 'Ответ целиком')}</summary>
        <pre>{stringifyJson(answer, 2)}</pre>
      </details>
    </>
  )
}

export function PlaygroundPage({ tenant }: PageProps): VNode {
  const formOf = ({ text, fields }: Example): { text: string; fields: string } => ({
    text: t(...text),
    fields: stringifyJson(fields, 2),
  })
  const [form, setForm] = useState({ dialogId: 'playground', ...formOf(EXAMPLES[0]) })
  const [answer, setAnswer] = useState<MessageAnswer | null>(null)
  const task = useTask()
  const bind = (
    name: keyof typeof form,
  ): { value: string; onInput(event: { currentTarget: { value: string } }): void } => ({
    value: form[name],
    onInput: (event) => setForm({ ...form, [name]: event.currentTarget.value }),
  })

  async function plan(isDryRun: boolean): Promise<void> {
    setAnswer(null)
    const body = { ...readFields(form.fields), tenant_id: tenant, dialog_id: form.dialogId, text: form.text }
    setAnswer(await call(`elo-block3-planner?dry_run=${isDryRun}`, { method: 'POST', body }))
  }

  return (
    <PageFrame
      title={t('Playground', 'Песочница')}
      lead={t(
        'Write as a client, and see the plan and the rules behind it.',
        'Напишите как клиент и посмотрите план и правила, по которым он составлен.',
      )}
    >
      <div class="columns">
        <Card title={t('Message', 'Сообщение')}>
          <fieldset class="chips" aria-label={t('Examples', 'Примеры')}>
            {EXAMPLES.map((example) => (
              <button key={example.name[0]} type="button" onClick={() => setForm({ ...form, ...formOf(example) })}>
                {t(...example.name)}
              </button>
            ))}
          </fieldset>
          <label class="field">
            {t('Dialog id', 'Id диалога')}
            <input {...bind('dialogId')} />
          </label>
          <label class="field">
            {t('Client’s text', 'Текст клиента')}
            <textarea rows={2} {...bind('text')} />
          </label>
          <label class="field">
            {t('Other fields (JSON)', 'Остальные поля (JSON)')}
            <textarea class="mono" rows={9} spellcheck={false} {...bind('fields')} />
          </label>
          <div class="row">
            <Button look="primary" icon="play" disabled={task.isBusy} onClick={() => task.run(() => plan(true))}>
              {t('Dry run', 'Пробный запуск')}
            </Button>
            <Button disabled={task.isBusy} onClick={() => task.run(() => plan(false))}>
              {t('Send for real', 'Отправить по-настоящему')}
            </Button>
          </div>
        </Card>
        <Card title={t('Plan', 'План')}>
          <Failure error={task.error} />
          {answer ? (
            <Result answer={answer} tenant={tenant} />
          ) : (
            <Empty icon="play" title={t('No plan yet', 'Плана пока нет')}>
              <p>{t('A dry run stores and sends nothing.', 'Пробный запуск ничего не сохраняет и не отправляет.')}</p>
            </Empty>
          )}
        </Card>
      </div>
    </PageFrame>
  )
}
