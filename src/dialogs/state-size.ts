// Each part of the memory is bounded by the input that it came from. This bounds their sum.
import type { Memory } from '../../machines/dialog/memory.js'
import type { Refusal } from '../../machines/dialog/outputs.js'
import { stringifyJson } from '../contract/json.js'
import { weightOf } from '../contract/weight.js'

const MIB = 1024 * 1024
export const MAX_STATE_BYTES = 4 * MIB
/** The last MiB is kept for small inputs, so that a full dialog still hears its client and its operators. */
const MAX_AFTER_LARGE_INPUT = 3 * MIB
const SMALL_INPUT_BYTES = 64 * 1024
/** An escaped character. Weighing is far cheaper than serialising, and clears all but the rare large memory. */
const MOST_BYTES_FOR_WEIGHT = 6

function bytesOf(memory: Memory): number {
  return Buffer.byteLength(stringifyJson(memory))
}

export function refusalForSize(before: Memory, after: Memory): Refusal | null {
  if (weightOf(after) * MOST_BYTES_FOR_WEIGHT <= MAX_AFTER_LARGE_INPUT) return null
  const bytes = bytesOf(after)
  if (bytes <= MAX_AFTER_LARGE_INPUT) return null
  const earlier = bytesOf(before)
  const isSmall = bytes - earlier <= SMALL_INPUT_BYTES
  // The first release may have stored more, and such a dialog must go on.
  if (isSmall && (bytes <= MAX_STATE_BYTES || earlier > MAX_STATE_BYTES)) return null
  const limit = isSmall ? MAX_STATE_BYTES : MAX_AFTER_LARGE_INPUT
  return {
    code: 'dialog_full',
    detail: `The dialog would hold ${bytes} bytes of drafts, goals and actions, and the limit is ${limit / MIB} MiB. Nothing was stored. Decide its draft, or send links in place of files.`,
  }
}
