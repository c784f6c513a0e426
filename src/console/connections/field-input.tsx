import type { VNode } from 'preact'
import type { Connection } from '../../contract/connections.js'
import { type ControlAttributes, Labelled } from '../ui/labelled.js'
import { Button, Options } from '../ui/parts.js'
import { t } from '../words/language.js'
import type { Field } from './kinds.js'
import { isAddressChanged, type Typed, textOf } from './values.js'

interface Props {
  field: Field
  typed: Typed
  saved: Connection | undefined
  error: string
  set(text: string | null): void
}

/** Of a saved secret: whether a blank field keeps it, and the words that say so. */
function fateOf({ name, isOptional }: Field, typed: Typed, saved: Connection): { isKept: boolean; hint: string } {
  if (typed[name] === null)
    return { isKept: false, hint: t('It is removed when you save.', 'Будет удалён при сохранении.') }
  if (isAddressChanged(typed, saved))
    return {
      isKept: false,
      hint: isOptional
        ? t(
            'The address has changed, so enter it again, or it is removed.',
            'Адрес изменился: введите заново, иначе он будет удалён.',
          )
        : t('The address has changed, so enter it again.', 'Адрес изменился: введите заново.'),
    }
  return {
    isKept: true,
    hint: t('One is saved. Leave this blank to keep it.', 'Сохранён. Оставьте поле пустым, чтобы не менять.'),
  }
}

export function FieldInput({ field, typed, saved, error, set }: Props): VNode {
  const { name, label, control, example, isOptional } = field
  const fate = saved?.secrets.includes(name) ? fateOf(field, typed, saved) : null
  const isRemoved = typed[name] === null
  const value = textOf(field, typed, saved)
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void => set(currentTarget.value)

  function draw(attributes: ControlAttributes): VNode {
    if (typeof control === 'object')
      return (
        <select {...attributes} name={name} value={value} onChange={onInput}>
          <Options of={control} />
        </select>
      )
    const shared = { ...attributes, name, value, onInput, placeholder: example, spellcheck: false }
    if (control === 'people') return <textarea {...shared} rows={2} />
    if (control !== 'secret')
      return (
        <input {...shared} autocomplete="off" autocapitalize="off" inputMode={control === 'address' ? 'url' : 'text'} />
      )
    return (
      <div class="secret">
        {/* With any other `autocomplete`, a browser fills in the console's own key. */}
        <input
          {...shared}
          type="password"
          autocomplete="new-password"
          placeholder={fate?.isKept ? '••••••••' : example}
        />
        {fate && isOptional && (
          <Button onClick={() => set(isRemoved ? '' : null)}>
            {isRemoved ? t('Keep', 'Оставить') : t('Remove', 'Убрать')}
          </Button>
        )}
      </div>
    )
  }

  const title = (
    <>
      {t(...label)} {isOptional && <small>{t('optional', 'необязательно')}</small>}
    </>
  )
  return (
    <Labelled label={title} error={error} hint={fate?.hint ?? (field.hint && t(...field.hint))}>
      {draw}
    </Labelled>
  )
}
