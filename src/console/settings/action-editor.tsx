// Actions stay in the spelling that they were written in, and keep the details that have no control here.
import type { VNode } from 'preact'
import { fromJsonString, isRecord, own, stringifyJson } from '../../contract/json.js'
import { Labelled } from '../ui/labelled.js'
import { Button, Options } from '../ui/parts.js'
import { type Glossary, t, word } from '../words/language.js'
import { Adder } from './adder.js'
import { applyEdits, at, valueAt } from './edits.js'
import type { Form } from './form.js'
import { ALL_ACTIONS, asChoices, codeMeant, isAlike, namesAt } from './names.js'

const DETAILS: Glossary = {
  template_id: ['Template', 'Шаблон'],
  text: ['Text', 'Текст'],
  amount: ['Amount', 'Сумма'],
  currency: ['Currency, such as EUR', 'Валюта, например RUB'],
  description: ['What it is for', 'За что'],
  url: ['Address', 'Адрес'],
}
const ASKED: Record<string, string[]> = {
  send_template: ['template_id'],
  notify_client: ['text'],
  request_payment: ['amount', 'currency', 'description'],
  call_http: ['url'],
}
const NOT_DETAILS = ['type', 'action_type', 'action_config']

function Action({ written, form, set }: { written: unknown; form: Form; set(action: unknown): void }): VNode {
  const read = fromJsonString(written)
  const action = isRecord(read) ? read : { type: read }
  const type = String(action.action_type || action.type)
  const config = fromJsonString(action.action_config)
  const whole = isRecord(config) ? { ...action, action_config: config } : action
  const under = isRecord(config) ? ['action_config'] : []
  const pathOf = (key: string): string[] =>
    Object.hasOwn(action, key) && !own(isRecord(config) ? config : {}, key) ? [key] : [...under, key]
  const given = [...Object.keys(action), ...namesAt(whole, 'action_config')].filter((key) => !NOT_DETAILS.includes(key))
  const keys = [...new Set([...(own(ASKED, codeMeant(ALL_ACTIONS, type)) ?? []), ...given])]
  const setDetail = (key: string, value: string): void =>
    set(applyEdits(whole, [{ path: pathOf(key), value: value || undefined }]))
  const forbidden = [at(form.document, 'governance.invariants.forbidden_actions')].flat()
  const isForbidden = at(form.document, 'governance.enabled') && forbidden.some((each) => isAlike(String(each), type))
  const templates = namesAt(form.document, 'templates')
  const name = word(ALL_ACTIONS, type)
  return (
    <fieldset class="action" aria-label={name}>
      <div class="row spread">
        <strong>{name}</strong>
        <Button
          look="quiet"
          icon="cross"
          label={t(`Remove ${name}`, `Удалить ${name}`)}
          onClick={() => set(undefined)}
        />
      </div>
      {keys.map((key) => {
        const value = valueAt(whole, pathOf(key)) ?? ''
        const text = typeof value === 'string' ? value : stringifyJson(value)
        // Typing would turn a number or a list into text.
        const isFixed = typeof value !== 'string' && !own(DETAILS, key)
        const isChoice =
          key === 'template_id' && templates.length > 0 && ['', ...templates].includes(text) && !form.setup?.hasExecutor
        const hint = isFixed ? t('Change it under “For developers”.', 'Меняется в разделе «Разработчикам».') : undefined
        return (
          <Labelled key={key} label={word(DETAILS, key)} error="" hint={hint}>
            {(attributes) =>
              isChoice ? (
                <select {...attributes} value={text} onChange={(event) => setDetail(key, event.currentTarget.value)}>
                  <Options of={{ '': ['Choose…', 'Выберите…'], ...asChoices(templates) }} />
                </select>
              ) : (
                <textarea
                  {...attributes}
                  rows={1}
                  readOnly={isFixed}
                  value={text}
                  onInput={(event) => set(applyEdits(whole, [{ path: pathOf(key), value: event.currentTarget.value }]))}
                />
              )
            }
          </Labelled>
        )
      })}
      {Boolean(isForbidden) && (
        <p class="idle">
          {t('It never runs: the safety checks forbid it.', 'Не выполнится: запрещено в проверках безопасности.')}
        </p>
      )}
    </fieldset>
  )
}

export function ActionList(props: { items: unknown[]; max: number; form: Form; set(items: unknown[]): void }): VNode {
  const { items, max, form, set } = props
  return (
    <>
      {items.map((item, index) => (
        <Action
          key={index}
          written={item}
          form={form}
          set={(action) => set(action === undefined ? items.toSpliced(index, 1) : items.with(index, action))}
        />
      ))}
      {items.length < max && (
        <Adder
          label={t('Add an action', 'Добавить действие')}
          choices={ALL_ACTIONS}
          onAdd={(type) => set([...items, type])}
        />
      )}
    </>
  )
}
