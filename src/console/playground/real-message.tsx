// For developers: one message through the API itself, which can reach real people.
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { MessageAnswer } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { call } from '../api/http.js'
import { useCell } from '../lib/cell.js'
import { randomHex } from '../lib/random.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import { Badge, Button, Failure, Notice } from '../ui/parts.js'
import { OutcomeBadge, PlanFacts } from '../ui/plan.js'
import { t } from '../words/language.js'
import { ignoreRepeatClick } from './chat.js'
import { HeldFacts, rulesShown, Unmeasured } from './explanation.js'
import { keptJson } from './kept.js'
import { readFields } from './signals.js'

interface Form {
  dialogId: string
  text: string
  fields: string
  /** It changes with the form, so the same message sent again is a duplicate. */
  key: string
  answer: MessageAnswer | null
}

function newDialogId(): string {
  return `playground-${randomHex(3)}`
}

function Result({ answer, tenant }: { answer: MessageAnswer; tenant: string }): VNode {
  const { plan, planner } = answer
  const { pending, dialog_id: dialogId } = planner.dialog
  return (
    <section class="plain" aria-label={t('The API’s answer', 'Ответ API')}>
      <div class="row spread">
        {planner.status === 'duplicate' ? (
          <Badge tone="warn">{t('Duplicate: nothing new was done', 'Повтор: ничего нового не сделано')}</Badge>
        ) : (
          <OutcomeBadge plan={plan} />
        )}
        {planner.status === 'dry_run' ? (
          <small>{t('Dry run: nothing was stored or sent', 'Пробный запуск: ничего не сохранено')}</small>
        ) : (
          <a href={link(tenant, 'inbox', dialogId)}>{t('Open the dialog', 'Открыть диалог')}</a>
        )}
      </div>
      <PlanFacts plan={plan} rules={rulesShown(planner.rules, answer)}>
        <HeldFacts plan={plan} pending={pending} />
      </PlanFacts>
      <Unmeasured rules={planner.rules} message={answer} />
      <details>
        <summary>{t('The whole answer', 'Ответ целиком')}</summary>
        <pre>{stringifyJson(answer, 2)}</pre>
      </details>
    </section>
  )
}

export function RealMessage({ tenant }: { tenant: string }): VNode {
  const kept = useMemo(
    () =>
      keptJson<Form>(`real.${tenant}`, {
        dialogId: newDialogId(),
        text: '',
        fields: '',
        key: randomHex(),
        answer: null,
      }),
    [tenant],
  )
  const form = useCell(kept)
  const task = useTask()
  const edit = (changes: Partial<Form>): void => kept.set({ ...form, ...changes, key: randomHex() })
  const bind = (
    name: 'dialogId' | 'text' | 'fields',
  ): { value: string; onInput(event: { currentTarget: { value: string } }): void } => ({
    value: form[name],
    onInput: (event) => edit({ [name]: event.currentTarget.value }),
  })

  async function plan(isDryRun: boolean): Promise<void> {
    kept.set({ ...form, answer: null })
    const body = { ...readFields(form.fields), tenant_id: tenant, dialog_id: form.dialogId, text: form.text }
    const headers: Record<string, string> = isDryRun ? {} : { 'idempotency-key': form.key }
    const answer = await call<MessageAnswer>(`elo-block3-planner?dry_run=${isDryRun}`, {
      method: 'POST',
      body,
      headers,
    })
    kept.set({ ...kept.value, answer })
  }

  return (
    <details class="card real-message" onClickCapture={ignoreRepeatClick}>
      <summary>
        {t('For developers: one message through the API', 'Для разработчиков: одно сообщение через API')}
      </summary>
      <Notice tone="info">
        {t(
          '“Send for real” makes a real dialog. It shows in the inbox and in Stats, and can reach your executor, your operators and, with a real dialog’s id, a client.',
          '«Отправить по-настоящему» создаёт настоящий диалог. Он попадёт во входящие и в статистику и может дойти до исполнителя, операторов, а с id настоящего диалога и до клиента.',
        )}
      </Notice>
      <label class="field">
        {t('Dialog id', 'Id диалога')}
        <input {...bind('dialogId')} />
      </label>
      <label class="field">
        {t('Client’s text', 'Текст клиента')}
        <textarea rows={2} {...bind('text')} />
      </label>
      <label class="field">
        {t('The message’s other fields (JSON)', 'Другие поля сообщения (JSON)')}
        <textarea
          class="mono"
          rows={4}
          spellcheck={false}
          placeholder='{"context": {"sentiment": "negative"}}'
          {...bind('fields')}
        />
      </label>
      <div class="row">
        <Button look="primary" icon="play" disabled={task.isBusy} onClick={() => task.run(() => plan(true))}>
          {t('Dry run', 'Пробный запуск')}
        </Button>
        <Button disabled={task.isBusy} onClick={() => task.run(() => plan(false))}>
          {t('Send for real', 'Отправить по-настоящему')}
        </Button>
        <Button look="quiet" onClick={() => edit({ dialogId: newDialogId(), answer: null })}>
          {t('New dialog', 'Новый диалог')}
        </Button>
      </div>
      <Failure error={task.error} />
      {form.answer && <Result answer={form.answer} tenant={tenant} />}
    </details>
  )
}
