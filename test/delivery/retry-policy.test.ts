import { expect, test } from 'vitest'
import { nextAttemptMs } from '../../src/delivery/retry-policy.js'

const NOW = Date.UTC(2026, 0, 4)
const DAY = 86_400_000

test.each([
  ['the first retry, at its soonest', { status: 500 }, { attempts: 0 }, 0, 250],
  ['the first retry, at its latest', { status: 500 }, { attempts: 0 }, 1, 500],
  ['the fourth', {}, { attempts: 3 }, 1, 4000],
  ['the two-thousandth', { status: 404 }, { attempts: 2000 }, 1, 300_000],
  ['Retry-After in seconds', { status: 429, retryAfter: '900' }, { attempts: 0 }, 1, 900_000],
  ['Retry-After as a date', { status: 503, retryAfter: new Date(NOW + 7000).toUTCString() }, { attempts: 0 }, 1, 7000],
  ['an unreadable Retry-After', { status: 503, retryAfter: 'soon' }, { attempts: 0 }, 1, 500],
  ['a Retry-After past the day', { status: 429, retryAfter: '9'.repeat(400) }, { attempts: 0 }, 1, DAY],
  ['just short of a day', {}, { attempts: 300, queuedMs: NOW - DAY + 1 }, 1, 1],
  ['a day', {}, { attempts: 300, queuedMs: NOW - DAY }, 1, null],
  ...[400, 413, 422].map((status) => [`a ${status}`, { status }, { attempts: 0 }, 1, null]),
])('%s', (_name, failure, plan, random, delayMs) => {
  expect(nextAttemptMs({ error: '', ...failure }, { queuedMs: NOW, ...plan }, NOW, random)).toBe(
    delayMs === null ? null : NOW + delayMs,
  )
})
