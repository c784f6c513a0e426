import type { ComponentChildren, VNode } from 'preact'
import { useId } from 'preact/hooks'

export interface ControlAttributes {
  id: string
  'aria-invalid': boolean
  'aria-describedby': string
}

interface Props {
  label: ComponentChildren
  /** It is shown in the hint's place. */
  error: string
  hint?: string | undefined
  children(attributes: ControlAttributes): ComponentChildren
}

/** A form's control, between its label and its note. */
export function Labelled({ label, error, hint, children }: Props): VNode {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-invalid': error !== '', 'aria-describedby': `${id}-note` })}
      <small id={`${id}-note`} class={error ? 'error' : ''}>
        {error || hint}
      </small>
    </div>
  )
}
