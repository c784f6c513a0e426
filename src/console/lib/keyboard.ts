import { useLayoutEffect } from 'preact/hooks'

type Shortcuts = Record<string, () => void>

/** A letter that is no shortcut means that somebody is typing with no field in focus. The rest is words, until a pause. */
const TYPING_PAUSE_MS = 1000
/** On these, Ctrl+Enter is the browser's "open in a new tab". */
const LINKS_ELSEWHERE = 'a[href]:is(:not([aria-current]), [aria-current="false"])'

/** A word may begin with J or K. Nobody has read the dialog that it opened by the time of its next letter. */
const MOVES = ['KeyJ', 'KeyK']
const READING_MS = 600

const active = new Set<Shortcuts>()
let typedAtMs = Number.NEGATIVE_INFINITY
let movedAtMs = Number.NEGATIVE_INFINITY

export function isSubmitChord(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat && !event.isComposing
}

function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector('dialog[open]')) return
  const field = (event.target as Element).closest<HTMLElement>('input, textarea, select')
  if (field) return void (event.key === 'Escape' && field.blur())
  if (isSubmitChord(event) && (event.target as Element).closest(LINKS_ELSEWHERE)) return
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey
  const name = isSubmitChord(event) ? 'submit' : isPlain ? event.code : ''
  const acts = [...active].flatMap((shortcuts) => shortcuts[name] ?? [])
  const continuesWord = /^Key/.test(name) && !MOVES.includes(name) && event.timeStamp - movedAtMs < READING_MS
  const isTyping = continuesWord || event.timeStamp - typedAtMs < TYPING_PAUSE_MS
  if (isPlain && (isTyping ? event.key.length === 1 : acts.length === 0 && /^\p{L}$/u.test(event.key)))
    typedAtMs = event.timeStamp
  if (isTyping || acts.length === 0) return
  if (MOVES.includes(name)) movedAtMs = event.timeStamp
  event.preventDefault()
  for (const act of acts) act()
}

/** Keys are named by position (`KeyJ`), so they work in any layout. `submit` is Ctrl+Enter. None fires in a field. */
export function useShortcuts(shortcuts: Shortcuts): void {
  useLayoutEffect(() => {
    active.add(shortcuts)
    // The same listener is only ever added once.
    addEventListener('keydown', onKey)
    return () => void active.delete(shortcuts)
  })
}
