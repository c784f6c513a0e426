import fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitText } from '../../src/connections/lanes/split-text.js'

test.each([
  ['a paragraph', 'One two. Three\n\nfour. Five six', ['One two. Three', 'four. Five six']],
  ['a sentence', 'One two three. Four five six', ['One two three.', 'Four five six']],
  ['a word', 'One two three four five six', ['One two three four', 'five six']],
  ['a whole emoji', `${'a'.repeat(15)}👨‍👩‍👧b`, ['a'.repeat(15), '👨‍👩‍👧b']],
  ['the limit', 'a'.repeat(20), ['a'.repeat(20)]],
])('a text is split at the end of %s', (_name, text, parts) => {
  expect(splitText(text, 20)).toEqual(parts)
})

test('parts fit, are well formed and not blank, and lose only space', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom(' ', '\n', '\n\n', '. ', '。', '😀', '\u0301'.repeat(30), '🏻'.repeat(15)),
  )
  const check = (pieces, maxLength) => {
    const parts = splitText(pieces.join(''), maxLength)
    for (const part of parts) expect(part.length <= maxLength && part.isWellFormed() && part.trim() !== '').toBe(true)
    expect(parts.join('').replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''))
  }
  fc.assert(fc.property(fc.array(piece, { maxLength: 40 }), fc.integer({ min: 8, max: 60 }), check), {
    seed: 1,
    numRuns: 500,
  })
})
