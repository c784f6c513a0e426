import { expect, test } from 'vitest'
import { nextAttemptMs } from '../../src/delivery/retry-policy.js'

const NOW = Date.UTC(2026, 0, 4)
const DAY = 86_400_000

test.each([
  ['the first retry, at its soonest', {}, { attempts: 0 }, 0, 250],
  ['the first retry, at its latest', {}, { attempts: 0 }, 1, 500],
  ['the fourth', {}, { attempts: 3 }, 1, 4000],
  ['the two-thousandth', {}, { attempts: 2000 }, 1, 300_000],
  ['a pause that was asked for', { retryAfterMs: 900_000 }, { attempts: 0 }, 1, 900_000],
  ['a pause that has passed', { retryAfterMs: -7000 }, { attempts: 0 }, 1, 500],
  ['a pause past the day', { retryAfterMs: Infinity }, { attempts: 0 }, 1, DAY],
  ['just short of a day', {}, { attempts: 300, queuedMs: NOW - DAY + 1 }, 1, 1],
  ['a day', {}, { attempts: 300, queuedMs: NOW - DAY }, 1, null],
  ['a final failure', { isFinal: true }, { attempts: 0 }, 1, null],
])('%s', (_name, failure, plan, random, delayMs) => {
  expect(nextAttemptMs(failure, { queuedMs: NOW, ...plan }, NOW, random)).toBe(delayMs === null ? null : NOW + delayMs)
})
