import type { ComponentChildren, VNode } from 'preact'
import { Icon, type IconName } from '../ui/icon.js'
import type { DialogControls } from './use-dialog.js'

interface Props {
  controls: DialogControls
  onPress(): void
  look?: 'primary' | 'quiet' | undefined
  icon?: IconName
  /** It cannot be done now, and looks so. */
  isOff?: boolean
  /** In place of the pane's own steadiness. */
  isSteady?: boolean
  isPressed?: boolean
  children: ComponentChildren
}

/** A button that does nothing just after a live change. It is never `disabled`, which would take the focus from it. */
export function Act({ controls, onPress, look, icon, isOff, isPressed, children, ...given }: Props): VNode {
  const isSteady = given.isSteady ?? controls.isSteady
  return (
    <button
      type="button"
      class={`button act ${look ?? ''}`}
      aria-disabled={isOff || !isSteady}
      aria-pressed={isPressed}
      data-off={isOff}
      onClick={() => isOff || (isSteady ? onPress() : controls.setHeld(true))}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}
