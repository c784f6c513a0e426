import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { eventSchema } from '../../src/contract/events.js'

vi.stubGlobal('navigator', { language: 'ru-RU' })
const { describeReason } = await import('../../src/console/words/reasons.js')
const { RULES } = await import('../../src/console/words/rules.js')
const { EVENTS } = await import('../../src/console/words/vocabulary.js')

const source = ['machines/dialog/actions', 'src/planning', 'src/governance']
  .flatMap((folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8')))
  .join('\n')
const found = (pattern) => [...source.matchAll(pattern)].map(([, match]) => match)

it('has words for every event that can be posted', () => {
  expect(eventSchema.options.map(({ shape }) => shape.type.value).filter((type) => !EVENTS[type])).toEqual([])
})

it('has words for every rule that the planners and the chart name', () => {
  const rules = found(/(?:rule\(|\bid: |metric: |\[)'([a-z]+\.[a-z_.]+)'/g)
  expect(rules.length).toBeGreaterThan(40)
  expect(rules.filter((rule) => !RULES[rule])).toEqual([])
})

it('says every fixed reason in Russian', () => {
  const reasons = found(/reason(?::| =) '([A-Z][^']+)'/g)
  expect(reasons.length).toBeGreaterThan(15)
  expect(reasons.filter((reason) => describeReason(reason) === reason)).toEqual([])
})

it('keeps the varying part of a reason, and a sentence that it does not know', () => {
  expect(describeReason('Stage requires $& {} field')).toBe('На этом этапе нужно поле $& {}')
  expect(describeReason('Something new')).toBe('Something new')
})
