// Currencies and their minor units, by ISO 4217. An amount is a decimal text with no padding zeros.
import { data as currencies } from 'currency-codes'

/** Metals and units of account have no minor unit, which the library gives as no decimals. */
const NO_MINOR_UNIT = /^X(?:A[GU]|B[A-D]|DR|P[DT]|SU|TS|UA|XX)$/
const DECIMALS = new Map(
  currencies.filter(({ code }) => !NO_MINOR_UNIT.test(code)).map(({ code, digits }) => [code, digits]),
)

/** 2 for EUR, 0 for JPY, and null for a currency that is not known. */
export function decimalsOf(currency: string): number | null {
  return DECIMALS.get(currency.toUpperCase()) ?? null
}

/** Null for a currency that is not known. */
export function fromMinorUnits(minor: bigint, currency: string): string | null {
  const decimals = decimalsOf(currency)
  if (decimals === null) return null
  const unit = 10n ** BigInt(decimals)
  const fraction = String(minor % unit)
    .padStart(decimals, '0')
    .replace(/0+$/, '')
  return `${minor / unit}${fraction && `.${fraction}`}`
}

/** Null for a currency that is not known, or an amount finer than its minor unit: money is never rounded. */
export function toMinorUnits(amount: string, currency: string): bigint | null {
  const decimals = decimalsOf(currency)
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d*?)0*)?$/.exec(amount) ?? []
  if (decimals === null || whole === undefined || fraction.length > decimals) return null
  return BigInt(whole + fraction.padEnd(decimals, '0'))
}
