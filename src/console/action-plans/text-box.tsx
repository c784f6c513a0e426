import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import type { Cell } from '../lib/cell.js'
import { isSubmitChord } from '../lib/keyboard.js'

interface Props {
  label: string
  text: Cell<string>
  placeholder?: string
  isCode?: boolean
  /** Ctrl+Enter */
  onSubmit(): unknown
}

export function TextBox({ label, text, placeholder, isCode = false, onSubmit }: Props): VNode {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        id={id}
        class={isCode ? 'mono' : ''}
        spellcheck={!isCode}
        placeholder={placeholder}
        value={text.value}
        onInput={(event) => text.set(event.currentTarget.value)}
        onKeyDown={(event) => isSubmitChord(event) && onSubmit()}
      />
    </div>
  )
}
