// The service's time, read off its answers, so that countdowns do not depend on this device's clock.
import { Cell } from './cell.js'

/** A Date header is cut to the second. */
const TOLERANCE_MS = 1500
let offsetMs = Date.now() - performance.now()

export function serviceNowMs(): number {
  return performance.now() + offsetMs
}

export const tick = new Cell(0)
setInterval(() => tick.set(tick.value + 1), 1000)

export function noteServiceTime(dateHeader: string | null): void {
  const errorMs = Date.parse(dateHeader ?? '') + 500 - serviceNowMs()
  if (Math.abs(errorMs) > TOLERANCE_MS) offsetMs += errorMs
}
