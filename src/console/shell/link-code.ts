// A sign-in link's code is in the fragment, which a browser sends to no server.
import { Cell } from '../lib/cell.js'

export const LINK_MARK = '#sign-in='

export function signInAddress(base: string, code: string): string {
  return base + LINK_MARK + code
}

/** A messenger may leave the sentence's full stop or bracket on a link. */
function readCode(): string | null {
  return location.hash.startsWith(LINK_MARK) ? location.hash.slice(LINK_MARK.length).replace(/[^\w-].*/, '') : null
}

export const linkCode = new Cell(readCode())
addEventListener('hashchange', () => linkCode.set(readCode()))
