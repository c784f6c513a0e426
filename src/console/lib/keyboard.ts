import { useLayoutEffect } from 'preact/hooks'

export function isSubmitChord(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat && !event.isComposing
}

/** Keys are named by position (`KeyJ`), so they work in any layout. `submit` is Ctrl+Enter. None fires in a field. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const field = (event.target as Element).closest<HTMLElement>('input, textarea, select')
      if (field) return void (event.key === 'Escape' && field.blur())
      const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey
      const act = isSubmitChord(event) ? shortcuts.submit : isPlain ? shortcuts[event.code] : undefined
      if (!act) return
      event.preventDefault()
      act()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  })
}
