import { z } from 'zod'
import { text } from './lenient.js'

const AMOUNT = 'must be a decimal amount such as 1500 or "1500.00"'

/** With both marks, the last is the decimal one. */
const GROUPED = /^\d{1,3}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+$/

/** A comma before one or two digits can only be a decimal mark. "1,500" could be either, so it is refused. */
function canonicalAmount(written: string): string | null {
  const plain = written
    .trim()
    .replace(/(?<=\d)\s(?=\d{3}\b)/g, '')
    .replace(GROUPED, (digits, mark: string) => digits.replaceAll(mark, '').replace(',', '.'))
    .replace(/,(?=\d{1,2}$)/, '.')
  const [, whole, fraction = ''] = /^(\d{1,40})(?:\.(\d{0,40}))?$/.exec(plain) ?? []
  if (whole === undefined) return null
  const decimals = fraction.replace(/0+$/, '')
  return whole.replace(/^0+(?=\d)/, '') + (decimals ? `.${decimals}` : '')
}

export const amount = z
  .preprocess(
    // String(1e-8) has an exponent.
    (value) =>
      typeof value === 'number' ? value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 }) : value,
    text.refine((value) => canonicalAmount(value) !== null, AMOUNT),
  )
  .transform((value) => canonicalAmount(value) as string)
