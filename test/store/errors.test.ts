import { expect, test } from 'vitest'
import { isUnavailable } from '../../src/store/errors.js'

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
