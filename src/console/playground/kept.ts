import { parseJson, stringifyJson } from '../../contract/json.js'
import { Cell } from '../lib/cell.js'
import { recall, remember } from '../lib/storage.js'

/** A value that outlives a reload of this tab. */
export function keptJson<Value>(place: string, fallback: Value): Cell<Value> {
  const name = `playground.${place}`
  const stored = recall('sessionStorage', name)
  const cell = new Cell(stored === null ? fallback : (parseJson(stored) as Value))
  cell.subscribe((value) => remember('sessionStorage', name, stringifyJson(value)))
  return cell
}
