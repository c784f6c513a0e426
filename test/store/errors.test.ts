import { expect, test } from 'vitest'
import { isUnavailable } from '../../src/store/errors.js'

test("a pooler's XX000 means that the database is away, and PostgreSQL's own does not", () => {
  const full = Object.assign(new Error('Max client connections reached'), { code: 'XX000' })
  expect(isUnavailable(full)).toBe(true)
  expect(isUnavailable(Object.assign(full, { routine: 'heap_update' }))).toBe(false)
})

test.each([
  ['ECONNREFUSED', true],
  ['EAI_AGAIN', true],
  ['ERR_SOCKET_CLOSED', true],
  ['57P01', true],
  ['ERR_INVALID_ARG_TYPE', false],
  ['23505', false],
])('%s means that the database is away: %s', (code, expected) => {
  expect(isUnavailable(Object.assign(new Error(), { code }))).toBe(expected)
})
