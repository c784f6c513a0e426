import { z } from 'zod'
import { text } from './lenient.js'
import { decimalsOf, fromMinorUnits } from './money.js'
import type { FieldError } from './problem.js'

const AMOUNT = 'must be a decimal amount such as 1500 or "1500.00"'
const COMMA = 'could mean thousands or a fraction: write it with no comma, as in "1500" or "1.5"'
const MINOR_UNITS = 'must be a whole number of minor units, such as 4500 for 45.00 EUR'

/** A group of thousands never follows a zero, or more than three digits. */
const POINT_MAY_GROUP = /^[1-9]\d{0,2}\.\d{3}$/
const COMMA_MAY_GROUP = /^\s*[1-9]\d{0,2},\d{3}\s*$/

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

/** A double holds 15 digits for certain, and the rest is the noise of arithmetic, as in 19.9 * 3. */
function numberAsText(value: unknown): unknown {
  if (typeof value !== 'number') return value
  const meant = Number.isSafeInteger(value) ? value : Number(value.toPrecision(15))
  // String(1e-8) has an exponent.
  return meant.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 })
}

/** An amount before its currency is known. */
interface WrittenAmount {
  decimal: string
  /** It was a text such as "4.998". */
  mayBeThousands: boolean
}

/** With a fourth decimal, the number 4.998 cannot be taken for the text "4.998". */
function numberAsPlainText(value: unknown): unknown {
  const written = numberAsText(value)
  return typeof value === 'number' && POINT_MAY_GROUP.test(written as string) ? `${written}0` : written
}

export const amount: z.ZodType<WrittenAmount> = z
  .preprocess(
    numberAsPlainText,
    text.refine((value) => canonicalAmount(value) !== null, {
      error: ({ input }) => (COMMA_MAY_GROUP.test(String(input)) ? COMMA : AMOUNT),
    }),
  )
  .transform((value) => ({
    decimal: canonicalAmount(value) as string,
    mayBeThousands: POINT_MAY_GROUP.test(value.trim()),
  }))

/** Digits alone: "45.00" was surely meant as an amount. */
export const minorUnits: z.ZodType<bigint> = z
  .preprocess(
    numberAsText,
    text.refine((value) => /^\d{1,40}$/.test(value.trim()), MINOR_UNITS),
  )
  .transform((value) => BigInt(value))

export interface WrittenMoney {
  amount?: WrittenAmount | undefined
  amount_minor?: bigint | undefined
  currency?: string | undefined
}

/** The one amount that the fields give between them, or what is wrong with them. */
export function settleAmount({ amount, amount_minor: minor, currency }: WrittenMoney): string | undefined | FieldError {
  const decimals = currency === undefined ? null : decimalsOf(currency)
  if (amount?.mayBeThousands && decimals !== null && decimals < 3) {
    const message = `could mean thousands or a fraction of ${currency}: write it with no mark between thousands, and at most ${decimals} decimals`
    return { path: 'amount', message }
  }
  if (minor === undefined) return amount?.decimal
  if (currency === undefined) return { path: 'currency', message: 'is required with amount_minor' }
  const decimal = fromMinorUnits(minor, currency)
  if (decimal === null)
    return { path: 'currency', message: 'must be an ISO 4217 code such as EUR to go with amount_minor; or send amount' }
  if (amount && amount.decimal !== decimal)
    return { path: 'amount_minor', message: `is ${decimal} ${currency}, while amount is ${amount.decimal}` }
  return decimal
}
