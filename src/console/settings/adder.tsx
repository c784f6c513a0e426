import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Labelled } from '../ui/labelled.js'
import { Button, Options } from '../ui/parts.js'
import { type Glossary, t, word } from '../words/language.js'
import { codeMeant, isAlike } from './names.js'

/** No name holds a control character. */
const OTHER = '\n'

interface Props {
  label: string
  choices?: Glossary
  taken?: string[]
  /** Names that differ only in letter case are one name. */
  isCaseless?: boolean | undefined
  onAdd(name: string): void
}

/** Adds a name that is chosen, or typed if it is none of the choices. */
export function Adder({ label, choices = {}, taken = [], isCaseless, onAdd }: Props): VNode {
  const [chosen, setChosen] = useState('')
  const [typed, setTyped] = useState('')
  const offered = Object.entries(choices).filter(([code]) => !taken.includes(code))
  const isTyped = offered.length === 0 || chosen === OTHER
  const name = isTyped ? (codeMeant(choices, typed) ?? typed.trim()) : chosen
  const twin = taken.find((each) => each === name || (isCaseless && isAlike(each, name)))
  const shown = word(choices, twin ?? '')
  const error = twin ? t(`“${shown}” is there already`, `«${shown}» уже есть`) : ''
  function add(): void {
    if (!name || twin) return
    onAdd(name)
    setChosen('')
    setTyped('')
  }
  return (
    <div class="adder">
      {offered.length > 0 && (
        <Labelled label={label} error="">
          {(attributes) => (
            <select {...attributes} value={chosen} onChange={(event) => setChosen(event.currentTarget.value)}>
              <option value="">{t('Choose…', 'Выберите…')}</option>
              <Options of={{ ...Object.fromEntries(offered), [OTHER]: ['Another…', 'Другое…'] }} />
            </select>
          )}
        </Labelled>
      )}
      {isTyped && (
        <Labelled label={offered.length > 0 ? t('Its name', 'Название') : label} error={error}>
          {(attributes) => (
            <input
              {...attributes}
              autocomplete="off"
              autocapitalize="off"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
              onKeyDown={(event) => event.key === 'Enter' && add()}
            />
          )}
        </Labelled>
      )}
      <Button disabled={!name || Boolean(twin)} onClick={add}>
        {t('Add', 'Добавить')}
      </Button>
    </div>
  )
}
