// What an owner's rules look for in a text.

const CURRENCY_NAMES = [
  'usd|eur|gbp|rub|rur|uah|kzt|byn|pln|chf|aed|inr|zł|kč|kr',
  'dollars?|bucks?|euros?|pounds?|quid|pence|cents?|ro?ubles?|yen|yuan|rupees?|francs?|pesos?|lir[ae]s?|zlot(?:ys?|ies)',
  'hryvnias?|tenge|dirhams?|shekels?|kron(?:a|e|er|or)|k|grand|hundred|thousand',
  'р|руб|рубл\\p{L}*|коп|копе[ей]\\p{L}*|долл|доллар\\p{L}*|бакс\\p{L}*|евро|цент(?:а|ов|ы)?|фунт\\p{L}*|грн|грив[ен]\\p{L}*',
  'тг|тенге|юан\\p{L}*|[ий]ен[аы]?|лир[аы]?|сум|сом(?:а|ов|они)?|лари|драм(?:а|ов)?|злот\\p{L}*|дирхам\\p{L}*|у\\.\\s?е|к|тыс|тысяч\\p{L}*',
].join('|')

const NUMBER_WORDS = [
  'one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\\p{L}+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred',
  'один|два|две|три|четыре|пять|шесть|семь|восемь|девять|сорок|\\p{L}*(?:дцать|десят|десять|сот)|девяносто|сто|двести|триста|четыреста|полторы',
].join('|')

function besideAmount(currency: string, flags: string): RegExp {
  const [word, amount] = [`(?:${currency})(?!\\p{L})`, `(?:\\p{Nd}|(?<!\\p{L})(?:${NUMBER_WORDS})\\s)`]
  return new RegExp(`${amount}[\\s.,-]{0,4}${word}`, flags)
}

let prices: RegExp[] | undefined

/** Made on first use, since listing the currencies loads locale data. */
function pricePatterns(): RegExp[] {
  // In capitals only: ALL, TRY and TOP are words too.
  const codes = Intl.supportedValuesOf('currency').join('|')
  return [
    /\p{Nd}{3}/u,
    /\p{Sc}\s{0,3}\p{Nd}|\p{Nd}[\s.,-]{0,4}\p{Sc}/u,
    besideAmount(CURRENCY_NAMES, 'iu'),
    besideAmount(codes, 'u'),
    new RegExp(`(?<!\\p{L})(?:${codes}|usd|eur|gbp|rub|[Rr]s|руб)\\.?\\s{0,3}\\p{Nd}`, 'u'),
  ]
}

/** An amount beside a currency, or any number of three digits or more: a needless approval costs less than a wrong price. */
export function hasPrice(text: string): boolean {
  prices ??= pricePatterns()
  // Emphasis and invisible characters may stand between an amount and its currency.
  const plain = text.normalize('NFKC').replace(/[*_\p{Cf}]/gu, '')
  return prices.some((pattern) => pattern.test(plain))
}

function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/\p{Cf}|\u0307|\ufe0f/gu, '')
    .replaceAll('ё', 'е')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
}

/** The first of these that is anywhere in the text, in any letter case. */
export function firstContained(text: string, parts: readonly string[]): string | undefined {
  const within = parts.length > 0 ? folded(text) : ''
  return parts.find((part) => within.includes(folded(part)))
}

/** Scripts that put no space between words have no boundary to look for. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+|\P{P}/gu

function spaced(text: string): string {
  return ` ${(folded(text).match(WORD) ?? []).filter((word) => word !== ' ').join(' ')} `
}

/** The first of these that the text has as whole words, in any letter case and however it is punctuated. */
export function firstPhrase(text: string, phrases: readonly string[]): string | undefined {
  const within = phrases.length > 0 ? spaced(text) : ''
  return phrases.find((phrase) => (spaced(phrase).trim() ? within.includes(spaced(phrase)) : text.includes(phrase)))
}
