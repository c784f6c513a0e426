import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { fieldErrors } from '../../src/contract/problem.js'
import { settingsSchema } from '../../src/contract/settings.js'

const BASE = { time_zone: 'Europe/Berlin', weekly: { mon: ['09:00-18:00'] }, closed_dates: [] }

function read(changes) {
  const { hours } = settingsSchema.parse({ hours: { ...BASE, ...changes } })
  expect(settingsSchema.parse({ hours }).hours).toEqual(hours)
  return hours
}

function refusals(changes) {
  const { error } = settingsSchema.safeParse({ hours: { ...BASE, ...changes } })
  return fieldErrors(error).map(({ path, code }) => `${path} ${code}`)
}

describe('opening hours', () => {
  it.each([undefined, null, ''])('are off when %j', (hours) => {
    expect(settingsSchema.parse({ hours }).hours).toBeNull()
  })

  it('may come as a JSON string', () => {
    expect(settingsSchema.parse({ hours: JSON.stringify(BASE) }).hours).toEqual(BASE)
  })

  it.each([
    ...['9:00 - 18:00', '09.00–18.00', '9-18', '9 — 18', '0900-1800', '09:00:00-18:00:00', '9\u00a0-\u00a018'].map(
      (written) => [written, ['09:00-18:00']],
    ),
    ['с 9 до 18', ['09:00-18:00']],
    ['9 AM to 6:30 p.m.', ['09:00-18:30']],
    ['12am-12pm', ['00:00-12:00']],
    ['930-1200', ['09:30-12:00']],
    ['00:00-24:00', ['00:00-24:00']],
    ['Круглосуточно', ['00:00-24:00']],
    ['18:00-00:00', ['18:00-24:00']],
    ['18-2', ['18:00-02:00']],
    ['14:00-06:00', ['14:00-06:00']],
    ['8pm-10am', ['20:00-10:00']],
    ['20:00-10:00', ['20:00-10:00']],
    ['22-6', ['22:00-06:00']],
    ['10:00-02:00', ['10:00-02:00']],
    ['14-18; 9-13,', ['09:00-13:00', '14:00-18:00']],
    [
      ['9-13', '12-18', '09:00-13:00'],
      ['09:00-13:00', '12:00-18:00'],
    ],
    ['["9-18"]', ['09:00-18:00']],
  ])('read %j', (mon, ranges) => {
    expect(read({ weekly: { mon } }).weekly).toEqual({ mon: ranges })
  })

  it.each([
    ...['Mon', 'monday', 'MON', ' Mon. ', 'Пн', 'понедельник'].map((key) => [key, 'mon']),
    ['Thurs', 'thu'],
    ['Mon–Fri', 'mon tue wed thu fri'],
    ['пт-пн', 'mon fri sat sun'],
    ['сб, вс', 'sat sun'],
  ])('read the day %j', (key, days) => {
    expect(Object.keys(read({ weekly: { [key]: '9-18' } }).weekly).join(' ')).toBe(days)
  })

  it.each([['closed'], ['Closed '], ['выходной'], [''], [null], [false], [[]], [['closed']], ['—']])(
    'leave out a day that is %j',
    (sun) => {
      expect(read({ weekly: { ...BASE.weekly, sun } })).toEqual(BASE)
    },
  )

  it.each([
    [' europe/BERLIN ', 'Europe/Berlin'],
    ['america/new york', 'America/New_York'],
    ['europe/kyiv', 'Europe/Kyiv'],
    ['utc', 'UTC'],
  ])('read the zone %j', (written, zone) => {
    expect(read({ time_zone: written }).time_zone).toBe(zone)
  })

  it.each([
    [parse('[2027-01-07, 2027-01-01]')],
    [parse('[2027-01-07, 2027-01-01]', { version: '1.1' })],
    [['2027-01-01T00:00:00.000Z', '2027-1-7', '2027-01-01']],
    ['07.01.2027, 1.1.2027'],
  ])('read the closed dates %j', (dates) => {
    expect(read({ closed_dates: dates }).closed_dates).toEqual(['2027-01-01', '2027-01-07'])
  })

  it.each([
    ...['Mars/Base', 'EST', 'UTC+3', '+03:00', '', undefined].map((zone) => [
      { time_zone: zone },
      'time_zone unknown_time_zone',
    ]),
    ...[{}, { mon: 'closed' }, null, undefined].map((weekly) => [{ weekly }, 'weekly never_open']),
    [{ weekly: '9-18' }, 'weekly wrong_type'],
    [{ weekly: { Mon: '9-18', monday: '9-18' } }, 'weekly.monday repeated_day'],
    [{ weekly: { 'mon-fri': '9-18', fri: 'closed' } }, 'weekly.fri repeated_day'],
    ...['funday', 't', '1', 'constructor'].map((key) => [{ weekly: { [key]: '9-18' } }, `weekly.${key} not_a_weekday`]),
    ...['9:00-25:00', '9:60-18:00', '9.5-18', '24:00-02:00', '9-24:01', '09:00', '9-13-18', '13pm-2am', 9].map(
      (Mon) => [{ weekly: { Mon } }, 'weekly.Mon.0 not_a_time_range'],
    ),
    ...[
      '9-6',
      '14-6',
      '14:00-6:00',
      '14-10',
      '9:00-5:30',
      '11:00-10:00',
      '1-5',
      '6-10pm',
      '09:00-09:00',
      '00:00-00:00',
    ].map((range) => [{ weekly: { mon: ['7-8', range] } }, 'weekly.mon.1 ambiguous_time_range']),
    [{ weekly: { mon: Array(25).fill('9-18') } }, 'weekly.mon too_many_items'],
    ...['2027-02-31', '2027-13-01', '01/02/2027', '2026-12-31T23:00:00Z', 20270101].map((date) => [
      { closed_dates: [date] },
      'closed_dates.0 not_a_date',
    ]),
    [{ timezone: 'UTC' }, 'timezone unknown_key'],
  ])('refuse %j', (changes, refusal) => {
    expect(refusals(changes)).toEqual([`hours.${refusal}`])
  })

  it('are stored in a form that reads as itself', () => {
    const time = fc
      .tuple(
        fc.constantFrom('', '0'),
        fc.nat(24),
        fc.constantFrom('', ':00', '.30'),
        fc.constantFrom('', '', 'am', 'pm'),
      )
      .map((parts) => parts.join(''))
    fc.assert(
      fc.property(time, time, (from, to) => {
        const { data } = settingsSchema.safeParse({ hours: { ...BASE, weekly: { mon: `${from}-${to}` } } })
        fc.pre(data !== undefined)
        expect(settingsSchema.parse(data)).toEqual(data)
      }),
      { seed: 1, numRuns: 500 },
    )
  })
})
