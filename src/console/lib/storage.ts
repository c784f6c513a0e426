// What the browser keeps. All but the preferences is one person's work, and goes when their sign-in ends.
// A browser may refuse storage, or have no room. The console then works without remembering.
import { Cell } from './cell.js'

type Area = 'localStorage' | 'sessionStorage'
const PREFIX = 'dialog-planner.'
/** Names the sign-in: the browser's in local storage, and in session storage the one that a tab's work belongs to. */
const SIGN_IN = 'sign-in'
const PREFERENCES = ['own-senders', 'language', 'theme', 'tenant', 'operator', 'notify', 'sound', 'currency'] as const

export function recall(area: Area, name: string): string | null {
  try {
    return window[area].getItem(PREFIX + name)
  } catch {
    return null
  }
}

function write(area: Area, name: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(PREFIX + name)
    else window[area].setItem(PREFIX + name, value)
  } catch {}
}

/** Forgets the work, and leaves the preferences. */
function forgetAll(area: Area): void {
  const kept = [...PREFERENCES, SIGN_IN].map((name) => PREFIX + name)
  try {
    for (const name of Object.keys(window[area])) {
      if (name.startsWith(PREFIX) && !kept.includes(name)) window[area].removeItem(name)
    }
  } catch {}
}

export function currentSignIn(): string {
  return recall('localStorage', SIGN_IN) ?? ''
}

/** A tab that was closed or away when its sign-in ended drops its work here, before anything reads it. */
function joinSignIn(): string {
  const current = currentSignIn()
  if ((recall('sessionStorage', SIGN_IN) ?? current) !== current) forgetAll('sessionStorage')
  write('sessionStorage', SIGN_IN, current)
  return current
}

let ownSignIn: string | null = joinSignIn()

export function hasSignInEnded(): boolean {
  return ownSignIn !== currentSignIn()
}

/** Ends the sign-in of every other tab, and forgets its work. `kept` is in place before they hear of it. */
export function replaceSignIn(signIn: string, kept: Record<string, string> = {}): void {
  forgetAll('localStorage')
  forgetAll('sessionStorage')
  for (const [name, value] of Object.entries({ ...kept, [SIGN_IN]: signIn })) write('localStorage', name, value)
  ownSignIn = currentSignIn()
  write('sessionStorage', SIGN_IN, ownSignIn)
}

/** Forgets this tab's work, and stores no more until the page loads again. */
export function leaveSignIn(): void {
  ownSignIn = null
  forgetAll('sessionStorage')
}

/** Does nothing once the sign-in has ended, so a late answer cannot put work back. */
export function remember(area: Area, name: string, value: string | null): void {
  if (!hasSignInEnded()) write(area, name, value)
}

export function preference(name: (typeof PREFERENCES)[number], fallback: string): Cell<string> {
  const cell = new Cell(recall('localStorage', name) ?? fallback)
  cell.subscribe((value) => write('localStorage', name, value))
  return cell
}
