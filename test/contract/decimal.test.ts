import { expect, test } from 'vitest'
import { settingsSchema } from '../../src/contract/settings.js'

const moodOf = (min_valence) => settingsSchema.safeParse({ governance: { emotion: { min_valence } } }).data?.governance

test.each([
  ['0,6', 0.6],
  [' −0,625 ', -0.625],
  [',5', 0.5],
  ['-.5', -0.5],
  ['1,000', undefined],
  ['0,5,1', undefined],
  [',', undefined],
])('the number %j is read as %s', (written, read) => {
  expect(moodOf(written)?.emotion.min_valence).toBe(read)
})
