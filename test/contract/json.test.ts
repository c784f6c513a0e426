import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  parseJson,
  rawMembers,
  stringifyJson,
  TooDeepError,
  withMembers,
  withoutMembers,
} from '../../src/contract/json.js'

const SEEDED = { seed: 11, numRuns: 300 }
const objects = fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue({ stringUnit: 'binary' }))

test.each([
  '{"id":9007199254740993}',
  '[-123456789012345678901234567890,1e999]',
  '{"text":"12345678901234567890, [12345678901234567890","n":[12345678901234567890]}',
  '{"__proto__":{"a":12345678901234567890}}',
  '{"text":"a\\u0000b \\ud83d $& $1"}',
])('%s survives a round trip', (text) => {
  expect(stringifyJson(parseJson(text))).toBe(text)
})

test('each long number stays with its key when keys are reordered, repeated or left out', () => {
  const value = parseJson('{"b":1e999,"2":[2e999,{"1":3e999}],"c":4e999,"b":5e999,"d":6e999}')
  expect(stringifyJson({ ...value, c: undefined })).toBe('{"2":[2e999,{"1":3e999}],"b":5e999,"d":6e999}')
})

test('numbers that a double holds stay numbers', () => {
  expect(parseJson('[9007199254740991,0.8500000000000001,1e100]')).toEqual([
    9007199254740991, 0.8500000000000001, 1e100,
  ])
})

test('the depth limit is exact', () => {
  const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels)
  expect(parseJson(nested(64), 64)).toBeInstanceOf(Array)
  expect(() => parseJson(nested(65), 64)).toThrow(TooDeepError)
})

test('members are found, dropped and added without touching the others', () => {
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2), (object, indent) => {
      const text = JSON.stringify(object, null, indent)
      const parsed = JSON.parse(text)
      const [first, ...rest] = Object.entries(parsed)
      expect([...rawMembers(text)].map(([key, raw]) => [key, JSON.parse(raw)])).toEqual(Object.entries(parsed))
      expect(Object.entries(JSON.parse(withoutMembers(text, [first?.[0]])))).toEqual(rest)
      expect(JSON.parse(withMembers(text, { 'added member': 1 }))).toEqual({ ...parsed, 'added member': 1 })
    }),
    SEEDED,
  )
})
