const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i
/** `1,500` is one and a half to some, and fifteen hundred to others. */
const THOUSANDS_OR_NOT = /^[+-]?[1-9]\d{0,2},\d{3}$/

/** A number as people write it, with a decimal comma or a typographic minus too. Undefined if it is none, or could be two. */
export function readDecimal(written: string): number | undefined {
  const text = written.trim().replace(/^[−–]/, '-')
  const dotted = text.replace(',', '.')
  return DECIMAL.test(dotted) && !THOUSANDS_OR_NOT.test(text) ? Number(dotted) : undefined
}
