// A browser may refuse storage, or have no room. The console then works without remembering.
import { Cell } from './cell.js'

type Area = 'localStorage' | 'sessionStorage'
const PREFIX = 'dialog-planner.'

export function recall(area: Area, name: string): string | null {
  try {
    return window[area].getItem(PREFIX + name)
  } catch {
    return null
  }
}

export function remember(area: Area, name: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(PREFIX + name)
    else window[area].setItem(PREFIX + name, value)
  } catch {}
}

export function forgetAll(area: Area): void {
  try {
    for (const name of Object.keys(window[area])) if (name.startsWith(PREFIX)) window[area].removeItem(name)
  } catch {}
}

export function preference(name: string, fallback: string): Cell<string> {
  const cell = new Cell(recall('localStorage', name) ?? fallback)
  cell.subscribe((value) => remember('localStorage', name, value))
  return cell
}
