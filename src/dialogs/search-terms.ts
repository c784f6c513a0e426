// The forms in which dialogs are looked for. Letter case is folded here, since a database's locale may know only ASCII.
import { cut } from '../../machines/vocabulary.js'
import { type Contact, mediaIn, shownText } from '../contract/shown.js'

const MAX_TERM_LENGTH = 128
const MAX_NAME_WORDS = 8
const MAX_QUERY_WORDS = 6
const MAX_SEARCHED_LENGTH = 1000
const MIN_PHONE_DIGITS = 7
/** More would reach the country code or a trunk prefix, which people write in different ways. */
const MAX_PHONE_DIGITS = 10

/** The first letter of a stored term says what it is. Retention keeps only the dialog's own. */
export const DIALOG_TERM = 'd'
const CLIENT_TERM = 'c'
const PHONE_TERM = 'p'

export interface Search {
  /** A dialog matches if, in any one of these lists, each item starts one of its terms. */
  prefixes: string[][]
  /** Or if each of these starts a word of one recent message. */
  words: string[]
}

/** The dot is what a Turkish İ leaves behind. */
const SAME_LETTERS: Record<string, string> = { ё: 'е', ς: 'σ' }

function folded(text: string): string {
  // The database takes neither a NUL nor half of a surrogate pair.
  return text
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/ё|ς|\u0307/g, (letter) => SAME_LETTERS[letter] ?? '')
    .replace(/[\p{Cc}\p{Cs}]/gu, ' ')
    .trim()
}

function wordsIn(text: string): string[] {
  // Plain ASCII needs none of the folding, which costs a message more than its goal does.
  if (/^[ -~]*$/.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? []
  return folded(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
}

function term(kind: string, text: string): string {
  return kind + cut(text, MAX_TERM_LENGTH)
}

/** Reversed, so that a number's last digits are a prefix. */
function phoneDigits(text: string): string {
  return [...text.replace(/\D/g, '')].reverse().join('')
}

/** The dialog's own term comes first. */
export function termsOf(dialogId: string, { id, name = '', phone = '', email, username }: Contact): string[] {
  const whole = [id, email, username?.replace(/^@/, '')].flatMap((part) => (part ? folded(part) : []))
  const digits = phoneDigits(phone)
  return [
    ...new Set([
      term(DIALOG_TERM, folded(dialogId)),
      ...[...whole, ...wordsIn(name).slice(0, MAX_NAME_WORDS)].map((text) => term(CLIENT_TERM, text)),
      ...(digits.length >= MIN_PHONE_DIGITS ? [term(PHONE_TERM, digits)] : []),
    ]),
  ]
}

/** What is searched of a message, a reply or a note: its words, each after a space. */
export function searchedWords(text: unknown, media?: unknown): string | undefined {
  const attached = mediaIn(media).flatMap(({ caption, transcription, file_name: name }) => [
    caption,
    transcription,
    name,
  ])
  const words = wordsIn(cut([shownText(text, MAX_SEARCHED_LENGTH), ...attached].join(' '), MAX_SEARCHED_LENGTH))
  return words.length > 0 ? ` ${words.join(' ')}` : undefined
}

export function searchFor(query: string): Search {
  const whole = folded(query)
  const words = [...new Set(wordsIn(query))].slice(0, MAX_QUERY_WORDS)
  const digits = /\p{L}/u.test(whole) ? '' : phoneDigits(whole).slice(0, MAX_PHONE_DIGITS)
  const prefixes = [
    whole ? [term(DIALOG_TERM, whole)] : [],
    whole && whole !== words[0] ? [term(CLIENT_TERM, whole.replace(/^@(?=.)/, ''))] : [],
    // A phone's groups of digits are no name, and each would start thousands of ids.
    digits.length >= MIN_PHONE_DIGITS && words.length > 1 ? [] : words.map((word) => term(CLIENT_TERM, word)),
    digits.length >= MIN_PHONE_DIGITS ? [term(PHONE_TERM, digits)] : [],
  ]
  return { prefixes: prefixes.filter((list) => list.length > 0), words: words.map((word) => ` ${word}`) }
}
