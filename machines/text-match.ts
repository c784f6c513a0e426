// What an owner's rules look for in a text.

const CURRENCY_NAMES = [
  'usd|eur|gbp|rub|rur|uah|kzt|byn|pln|chf|aed|inr|zł|kč|kr',
  'dollars?|bucks?|euros?|pounds?|quid|pence|cents?|ro?ubles?|yen|yuan|rupees?|francs?|pesos?|lir[ae]s?|zlot(?:ys?|ies)',
  'hryvnias?|tenge|dirhams?|shekels?|kron(?:a|e|er|or)|k|grand|hundred|thousand|million',
  'р|руб|рубл\\p{L}*|коп|копе[ей]\\p{L}*|долл|доллар\\p{L}*|бакс\\p{L}*|евро|цент(?:а|ов|ы)?|фунт\\p{L}*|грн|грив[ен]\\p{L}*',
  'тг|тенге|юан\\p{L}*|[ий]ен[аы]?|лир[аы]?|сум|сом(?:а|ов|они)?|лари|драм(?:а|ов)?|злот\\p{L}*|дирхам\\p{L}*|у\\.\\s?е|т\\.?\\s?р|млн|миллион\\p{L}*|франк(?:а|ов)?|шекел\\p{L}*|рупи[ийя]|к|тыс|тысяч\\p{L}*',
].join('|')

const NUMBER_WORDS = [
  'one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\\p{L}+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|dozen',
  'один|два|две|три|четыре|пять|шесть|семь|восемь|девять|сорок|\\p{L}*(?:дцать|десят|десять|сот)|девяносто|сто|двести|триста|четыреста|полтор[аы]|тысяч\\p{L}*|миллион\\p{L}*|пар[ау]|сот(?:ня|ню|ни|ен)',
].join('|')

/** Whose currency it is, as in `45 US dollars` and `50 бел. руб.` */
const COUNTRIES = [
  'u\\.?s\\.?|american|canadian|australian|new zealand|singapore|hong kong|swiss|british|polish|czech|swedish|danish',
  'norwegian|turkish|russian|belarusian|ukrainian|indian|japanese|chinese|mexican|egyptian|israeli|uae',
  '(?:бел|рос|амер|укр)\\.?|\\p{L}{2,20}ск(?:их|ий|ого|ая|ие)',
].join('|')

/** Those that are no other word, so that they count in any letter case and before the amount too. */
const PLAIN_CURRENCIES =
  'usd|eur|gbp|rub|uah|kzt|byn|pln|chf|aed|inr|cad|aud|czk|sek|nok|dkk|jpy|cny|uzs|kgs|rs|euros?|dollars?|руб|рублей|долларов|евро'

const GAP = '[\\s.,:(\\p{Pd}]{0,4}'
const AMOUNT = `(?:\\p{Nd}|(?<!\\p{L})(?:${NUMBER_WORDS})\\s)`

function afterAmount(currency: string, flags: string): RegExp {
  return new RegExp(`${AMOUNT}${GAP}(?:(?:${COUNTRIES})\\s{0,2})?(?:${currency})(?!\\p{L})`, flags)
}

function beforeAmount(currency: string, flags: string): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${currency})\\)?[.:]?\\s{0,3}\\p{Nd}`, flags)
}

let prices: RegExp[] | undefined

/** Made on first use, since listing the currencies loads locale data. */
function pricePatterns(): RegExp[] {
  // In capitals only: ALL, TRY and TOP are words too.
  const codes = Intl.supportedValuesOf('currency').join('|')
  return [
    /\p{Nd}{3}/u,
    // 49.99 and 89,90, but not 12.05.26 or 10.30 am.
    /(?<!\p{Nd}[.,:]?)\p{Nd}{1,2}[.,]\p{Nd}{2}(?![.,:]?\p{Nd}|\s?[ap]\.?m(?!\p{L}))/iu,
    new RegExp(`\\p{Sc}${GAP}\\p{Nd}|\\p{Nd}${GAP}(?:US|[AC])?\\p{Sc}`, 'u'),
    afterAmount(`${CURRENCY_NAMES}|${PLAIN_CURRENCIES}`, 'iu'),
    afterAmount(codes, 'u'),
    beforeAmount(PLAIN_CURRENCIES, 'iu'),
    beforeAmount(codes, 'u'),
  ]
}

/** An amount beside a currency, or any number of three digits or more: a needless approval costs less than a wrong price. */
export function hasPrice(text: string): boolean {
  prices ??= pricePatterns()
  // Markup and invisible characters may stand between an amount and its currency.
  const plain = text
    .normalize('NFKC')
    .replace(/[*_~`|\p{Cf}]|<\/?[a-z-]{1,12}>/giu, '')
    .replaceAll('&nbsp;', ' ')
    .replaceAll('&euro;', '€')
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
