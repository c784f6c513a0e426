import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { DATABASES, openTestService } from '../support/service.js'

const WAIVE = [{ goal: 'inform', suggest: 'waive' }]
const WITHDRAW = [{ goal: 'inform', suggest: 'withdraw' }]
const ALL_CHECKED = { waived_for: { goals: ['inform'], spot_check_share: 1 } }

describe.each(DATABASES)('suggestions on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  async function openShop(approval = {}) {
    const dialog = await service.dialog()
    const configure = (rules) =>
      dialog.configure({ operator_mode: 'semi_auto', approval: { on_timeout: 'drop', ...rules } })
    await configure(approval)
    const ends = {
      approved: (plan_id) => dialog.send('operator.approve', { plan_id }),
      edited: (plan_id) => dialog.send('operator.approve', { plan_id, text: 'Other words' }),
      rejected: (plan_id) => dialog.send('operator.reject', { plan_id }),
      timed_out: () => service.pass(300),
    }
    const suggestions = async (query = '') => (await dialog.read(`/stats${query}`)).suggestions
    /** The suggestions after this many more drafts have ended in this way. */
    async function after(count, outcome) {
      for (let left = count; left > 0; left--) {
        await service.pass(1)
        await ends[outcome]((await dialog.say()).plan_id)
      }
      return suggestions()
    }
    return { configure, after, suggestions }
  }

  test('a waiver is earned by 20 decisions with 95% unchanged', async () => {
    const { after, configure, suggestions } = await openShop()
    expect(await after(19, 'approved')).toEqual([])
    expect(await after(1, 'timed_out')).toEqual([])
    expect(await after(1, 'edited')).toEqual(WAIVE)
    expect(await suggestions(`?since=${new Date(service.clock.nowMs).toISOString()}`)).toEqual([])
    for (const rules of [{ required_for: { goals: ['inform'] } }, ALL_CHECKED]) {
      await configure(rules)
      expect(await suggestions()).toEqual([])
    }
    await configure({})
    expect(await after(1, 'rejected')).toEqual([])
  })

  test('it is lost by five spot checks or more with under 80% unchanged', async () => {
    const { after, configure } = await openShop()
    await after(5, 'rejected')
    await configure(ALL_CHECKED)
    await after(2, 'approved')
    expect(await after(2, 'edited')).toEqual([])
    expect(await after(1, 'timed_out')).toEqual([])
    expect(await after(1, 'approved')).toEqual(WITHDRAW)
    expect(await after(4, 'approved')).toEqual(WITHDRAW)
    expect(await after(1, 'approved')).toEqual([])
  })

  test('only the last 20 spot checks count, and a withdrawn goal is not suggested again at once', async () => {
    const { after, configure, suggestions } = await openShop(ALL_CHECKED)
    await after(95, 'approved')
    expect(await after(4, 'rejected')).toEqual([])
    expect(await after(1, 'rejected')).toEqual(WITHDRAW)
    await configure({})
    expect(await suggestions()).toEqual([])
  })
})
