import { describe, expect, test } from 'vitest'
import { eventSchema } from '../../src/contract/events.js'
import { parseJson } from '../../src/contract/json.js'
import { decimalsOf, fromMinorUnits, toMinorUnits } from '../../src/contract/money.js'
import { fieldErrors } from '../../src/contract/problem.js'

describe.each(['payment.requested', 'payment.confirmed', 'payment.refunded'])('%s', (type) => {
  const read = (fields, currency) =>
    eventSchema.safeParse({ type, payment_id: 'p', currency, ...parseJson(`{${fields}}`) })

  test.each([
    ['"amount_minor": 4500', 'EUR', '45'],
    ['"amount_minor": " 4505"', 'eur', '45.05'],
    ['"amount_minor": 4500', 'JPY', '4500'],
    ['"amount_minor": 4998', 'KWD', '4.998'],
    ['"amount_minor": 0', 'EUR', '0'],
    [`"amount_minor": ${19.9 * 100}`, 'EUR', '19.9'],
    ['"amount_minor": 12345678901234567891', 'EUR', '123456789012345678.91'],
    ['"amount_minor": 4500, "amount": "45,00"', 'EUR', '45'],
    ['"amount_minor": 4500, "amount": ""', 'EUR', '45'],
    ['"amount_minor": null, "amount": 45', undefined, '45'],
    ['"amount_minor": ""', undefined, undefined],
    [`"amount": ${19.9 * 3}`, 'EUR', '59.7'],
    [`"amount": ${0.1 + 0.2}`, undefined, '0.3'],
    ['"amount": "59.699999999999996"', 'EUR', '59.699999999999996'],
    ['"amount": 1e-8', 'BTC', '0.00000001'],
    ['"amount": 9007199254740991', 'EUR', '9007199254740991'],
    ['"amount": 12345678901234567891', 'EUR', '12345678901234567891'],
    ['"amount": 4.998', 'EUR', '4.998'],
    ['"amount": "0.998"', 'EUR', '0.998'],
    ['"amount": "1234.567"', 'EUR', '1234.567'],
    ['"amount": "1 234.567"', 'EUR', '1234.567'],
    ['"amount": "4.998,00"', 'EUR', '4998'],
    ...['KWD', 'BTC', 'XAU', undefined].map((currency) => ['"amount": "4.998"', currency, '4.998']),
  ])('reads %s in %s as %s', (fields, currency, amount) => {
    expect(read(fields, currency).data).toEqual({ type, payment_id: 'p', amount, currency: currency?.toUpperCase() })
  })

  test.each([
    ...[undefined, '', 'BTC', 'XXX', 'a\nb'].map((currency) => ['"amount_minor": 4500', currency, 'currency']),
    ...['45.5', '"45.00"', '-1', '"1,500"', 'true', '1e999'].map((minor) => [
      `"amount_minor": ${minor}`,
      'EUR',
      'amount_minor',
    ]),
    ['"amount_minor": 4500, "amount": 4500', 'EUR', 'amount_minor'],
    ['"amount_minor": 4500, "amount": "much"', 'EUR', 'amount'],
    ['"amount": "4.998"', 'dkk', 'amount'],
    ['"amount": " 4.500 "', 'EUR', 'amount'],
    ['"amount": "100.000"', 'JPY', 'amount'],
    ['"amount": 1e999', 'EUR', 'amount'],
  ])('refuses %s in %s, naming %s', (fields, currency, path) => {
    expect(fieldErrors(read(fields, currency).error)).toMatchObject([{ path }])
  })

  test.each([
    ['1,500', 'could mean thousands or a fraction'],
    ['4.998', 'could mean thousands or a fraction'],
    ['1,50,0', 'must be a decimal amount'],
  ])('says of the amount "%s" that it %s', (amount, cause) => {
    expect(fieldErrors(read(`"amount": "${amount}"`, 'EUR').error)[0].message).toContain(cause)
  })
})

test.each([
  ['EUR', 2, '45.5', 4550n],
  ['rub', 2, '0.05', 5n],
  ['JPY', 0, '4500', 4500n],
  ['KWD', 3, '10', 10_000n],
])('%s has %i decimals, so %s is %s', (currency, decimals, amount, minor) => {
  expect(decimalsOf(currency)).toBe(decimals)
  expect([toMinorUnits(amount, currency), fromMinorUnits(minor, currency)]).toEqual([minor, amount])
})

test('minor units are never rounded or guessed', () => {
  expect([toMinorUnits('45.005', 'EUR'), toMinorUnits('45.5', 'JPY'), toMinorUnits('1', 'BTC')]).toEqual([
    null,
    null,
    null,
  ])
  expect(toMinorUnits('4500.00', 'JPY')).toBe(4500n)
})
