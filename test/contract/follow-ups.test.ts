import { expect, test } from 'vitest'
import { settingsSchema } from '../../src/contract/settings.js'

const read = (after_seconds) => settingsSchema.safeParse({ follow_ups: { after_seconds } })

test.each([
  ['3600', [3600]],
  ['60, 180', [60, 180]],
  ['600,3600', [600, 3600]],
  ['30,60', [30, 60]],
  ['[3,600]', [3, 600]],
  ['', []],
])('follow-ups after %j are %j', (written, seconds) => {
  expect(read(written).data.follow_ups.after_seconds).toEqual(seconds)
})

test.each(['3,600', '600, 86,400', '1,5'])('follow-ups after %j are refused as ambiguous', (written) => {
  expect(read(written).error.issues).toMatchObject([
    { path: ['follow_ups', 'after_seconds'], message: expect.stringContaining('one number or several') },
  ])
})
