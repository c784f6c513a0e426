import { useMemo } from 'preact/hooks'
import { Cell, useCell } from '../lib/cell.js'
import { recall, remember } from '../lib/storage.js'

/** Shared by name, so that an answer which comes after the owner left and returned still reaches the page. */
const cells = new Map<string, Cell<string>>()

function keptCell(name: string): Cell<string> {
  const known = cells.get(name)
  if (known) return known
  const cell = new Cell(recall('sessionStorage', name) ?? '')
  cell.subscribe((text) => remember('sessionStorage', name, text || null))
  cells.set(name, cell)
  return cell
}

/** Text that outlives a reload of this tab. */
export function useKept(...place: string[]): Cell<string> {
  const name = `action-plans.${JSON.stringify(place)}`
  const cell = useMemo(() => keptCell(name), [name])
  useCell(cell)
  return cell
}
