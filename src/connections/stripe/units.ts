// Stripe counts in units of its own, which are not always ISO 4217's: 5 ISK is 500, and 5 MGA is 5.
import { fromMinorUnits, toMinorUnits } from '../../contract/money.js'
import { unpayableError } from '../payment-common.js'

const WHOLE = new Set('BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF'.split(' '))
const THOUSANDTHS = new Set('BHD JOD KWD OMR TND'.split(' '))

/** A currency whose ISO minor unit is the one that Stripe uses for this one. */
function countedLike(currency: string): string {
  return WHOLE.has(currency) ? 'JPY' : THOUSANDTHS.has(currency) ? 'KWD' : 'EUR'
}

export function toStripeUnits(amount: string, currency: string): bigint {
  if (currency === 'UGX')
    throw unpayableError("UGX is not supported: Stripe's documentation gives it two units, a hundred times apart")
  const units = toMinorUnits(amount, countedLike(currency))
  if (units === null || (THOUSANDTHS.has(currency) && units % 10n !== 0n))
    throw unpayableError(
      `Stripe cannot charge ${amount} ${currency}: it takes ${WHOLE.has(currency) ? 'no' : 'at most two'} decimals`,
    )
  return units
}

/** UGX is read as the smaller of its two meanings, so a doubt calls a person rather than confirms too little. */
export function fromStripeUnits(units: number, code: string): { amount: string; currency: string } {
  const currency = code.toUpperCase()
  return { amount: fromMinorUnits(BigInt(units), countedLike(currency)) as string, currency }
}
