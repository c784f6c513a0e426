import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Deadlines } from '../../src/delivery/deadlines.js'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

test('a signal is aborted 15 s after its own start, or at a stop', () => {
  const deadlines = new Deadlines()
  const first = deadlines.start()
  vi.advanceTimersByTime(14_999)
  const second = deadlines.start()
  expect(first.aborted).toBe(false)
  vi.advanceTimersByTime(1)
  expect([first.reason.message, second.aborted]).toEqual(['no answer in 15 s', false])
  deadlines.abortAll()
  expect([second.aborted, vi.getTimerCount()]).toEqual([true, 0])
})
