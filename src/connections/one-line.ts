import { cut } from '../../machines/vocabulary.js'

/** Anyone's text as one line of a card, a checkout page or a receipt. It cannot turn the words around it backwards. */
export function oneLine(text: string, maxLength: number): string {
  const line = text.replace(/[\s\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim()
  return line.length <= maxLength ? line : `${cut(line, maxLength - 1)}…`
}
