import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkJsonSyntax, positionsIn, TextFault } from '../../src/contract/text-fault.js'

function errorOf(run) {
  try {
    run()
    return null
  } catch (error) {
    return error
  }
}

test('a fault is found in exactly the texts that JSON.parse refuses', () => {
  const edit = fc.constantFrom('', ...'{}[],:"\\/ 0-e.x\n\t\v\0\u00A0\u2028\uFEFF')
  const property = fc.property(fc.json({ maxDepth: 3 }), fc.nat(), fc.nat(1), edit, (json, n, cut, inserted) => {
    const at = n % json.length
    const text = json.slice(0, at) + inserted + json.slice(at + cut)
    const fault = errorOf(() => checkJsonSyntax(text, 64, 'too deep'))
    expect(fault instanceof TextFault).toBe(errorOf(() => JSON.parse(text)) !== null)
  })
  fc.assert(property, { seed: 7, numRuns: 3000 })
})

test.each(['\n', '\r\n', '\r'])('lines end at %j', (newline) => {
  const text = ['a', '', 'bcd'].join(newline)
  expect([0, text.indexOf('c'), text.length].map(positionsIn(text))).toEqual([
    { line: 1, column: 1 },
    { line: 3, column: 2 },
    { line: 3, column: 4 },
  ])
})
