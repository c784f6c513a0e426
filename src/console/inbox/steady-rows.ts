// How the list follows the service without moving under the operator's hands.
import { useEffect, useRef, useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'

/** Longer than it takes to notice that a row has moved, and to stop a finger. */
const REACTION_MS = 500

export interface Row {
  id: string
  view: DialogView
  /** The service no longer lists it, so `view` is out of date. */
  hasLeft: boolean
}

/** A held list keeps every row in its place, and grows at the end. Otherwise only the pinned rows outstay the service's. */
function arrange(shown: Row[], listed: DialogView[], isHeld: boolean, pinned: (string | undefined)[]): Row[] {
  // A map, since a dialog can move between two pages while they are read.
  const fresh = new Map(listed.map((view) => [view.dialog_id, { id: view.dialog_id, view, hasLeft: false }]))
  if (isHeld) {
    const kept = shown.map((row): [string, Row] => [row.id, { ...row, hasLeft: true }])
    return [...new Map([...kept, ...fresh]).values()]
  }
  const rows: Row[] = [...fresh.values()]
  let place = 0
  for (const row of shown) {
    if (fresh.has(row.id)) place++
    else if (pinned.includes(row.id)) rows.splice(place++, 0, { ...row, hasLeft: true })
  }
  return rows
}

export interface SteadyRows {
  rows: Row[]
  /** The ids as they stood before a change too recent to have been noticed. Empty when there was none. */
  justBefore: string[]
}

export function useSteadyRows(listed: DialogView[], isHeld: boolean, pinned: (string | undefined)[]): SteadyRows {
  const last = useRef<SteadyRows>({ rows: [], justBefore: [] })
  const [, redraw] = useState({})
  const { rows: shown, justBefore } = last.current
  const rows = arrange(shown, listed, isHeld, pinned)
  const hasMoved = shown.some(({ id }, index) => rows[index]?.id !== id)
  // A new array for each move, so that each starts the wait again.
  const before = hasMoved ? (justBefore.length > 0 ? [...justBefore] : shown.map(({ id }) => id)) : justBefore
  last.current = { rows, justBefore: before }
  useEffect(() => {
    if (before.length === 0) return
    const timer = setTimeout(() => {
      last.current = { ...last.current, justBefore: [] }
      redraw({})
    }, REACTION_MS)
    return () => clearTimeout(timer)
  }, [before])
  return last.current
}

export function neighbour(ids: string[], of: string | undefined, step: number): string | undefined {
  const index = of === undefined ? -1 : ids.indexOf(of)
  return ids[index < 0 ? 0 : index + step]
}
