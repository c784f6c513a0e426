// A tenant's large texts take no more than its share of the process's one thread.
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { LARGE_CHARS, ThreadShares } from '../../src/engine/thread-shares.js'
import { ok, openTestService, SECRET, startExecutor } from '../support/service.js'

describe('the accounts', () => {
  const LARGE = LARGE_CHARS + 1
  let time
  let shares
  beforeEach(() => {
    time = { now: 0, busy: 0 }
    shares = new ThreadShares({ nowMs: () => time.now, busyMs: () => time.busy })
  })

  function spend(ms) {
    time.now += ms
    time.busy += ms
  }

  /** The part of ten minutes that `noisy` gets, if it always has work. */
  function partTaken({ chars = LARGE, pieceMs = 100, hasCompany = true }) {
    while (time.now < 600_000) {
      if (hasCompany) shares.hearFrom('quiet')
      shares.hearFrom('noisy')
      time.now += shares.restMs('noisy')
      shares.timed('noisy', chars, () => spend(pieceMs))
    }
    return time.busy / time.now
  }

  test.each([20, 100, 800])('pieces of %i ms get a quarter of the time', (pieceMs) => {
    expect(partTaken({ pieceMs })).toBeCloseTo(0.25, 1)
    expect(shares.restMs('quiet')).toBe(0)
  })

  test.each([
    ['is alone', { hasCompany: false }],
    ['sends small texts, however slow the machine', { chars: LARGE_CHARS }],
    ['sends long texts that are quickly done', { pieceMs: 0.4 }],
  ])('a tenant that %s never rests', (_case, load) => {
    expect(partTaken(load)).toBe(1)
  })

  test('one that was alone rests as soon as another comes, until that one has been gone for 10 s', () => {
    partTaken({ hasCompany: false })
    shares.hearFrom('quiet')
    expect(shares.restMs('noisy')).toBe(2500)
    shares.timed('noisy', LARGE, () => spend(10_001))
    expect(shares.restMs('noisy')).toBe(0)
  })

  test("a read that waits through another's work, or for the database, is not charged for it", () => {
    const stop = shares.stopwatch('quiet')
    shares.timed('noisy', LARGE, () => spend(60_000))
    time.now += 60_000
    stop(LARGE)
    shares.hearFrom('noisy')
    expect(shares.restMs('quiet')).toBe(0)
  })
})

describe('the service', () => {
  const FILE = { type: 'send_file', data: 'x'.repeat(2 * LARGE_CHARS) }
  const LONG = { context: { notes: 'x'.repeat(2 * LARGE_CHARS) } }
  let service
  let executor
  let time
  let noisy
  let quiet
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(undefined, { executorUrl: executor.url, executorSecret: SECRET })
    time = { now: 0, busy: 0, step: 0 }
    service.thread.nowMs = () => time.now
    service.thread.busyMs = () => (time.busy += time.step)
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })
  beforeEach(async () => {
    time.now += 60_000
    await service.deliver()
    noisy = await service.dialog({ operator_mode: 'semi_auto', approval: { timeout_seconds: 60 } })
    quiet = await service.dialog()
    await quiet.say()
  })

  const restOf = ({ tenant }) => service.runtime.shares.restMs(tenant)
  const fatten = () => noisy.say({ funnel: { actions: [FILE] } })

  /** Whatever is timed takes a minute. */
  async function slowly(work) {
    time.step = 60_000
    await work().finally(() => {
      time.step = 0
    })
  }

  const get = (suffix) => ok(service.call('GET', noisy.path + suffix))

  test.each([
    ['a large message', () => noisy.say(LONG)],
    ['a large message that is refused', () => noisy.post({ ...LONG, operator_mode: 'sideways' })],
    ['a large body for one planner', () => ok(service.call('POST', '/elo-response-planner', noisy.message(LONG)))],
    ['large settings', () => noisy.configure({ bot: { knowledge: FILE.data } })],
    ['a small message to a fat dialog', () => noisy.say()],
    ['an event for it', () => noisy.send('operator.note', { text: 'Hm' })],
    ['its timer', () => service.pass(61)],
    ['its delivery', () => service.deliver()],
    ['its view', () => noisy.view()],
    ['its history', () => get('/events')],
    ['its transcript', () => get('/transcript')],
    ['its plan', (plan) => noisy.maySend(plan)],
    ['a list with it', () => noisy.read('/dialogs')],
  ])('%s is charged to its tenant alone', async (_work, work) => {
    const plan = await fatten()
    expect(restOf(noisy)).toBe(0)
    // Alone for now, so that nothing holds the work itself.
    time.now += 60_000
    await slowly(() => work(plan))
    await slowly(() => Promise.all([quiet.say(), quiet.view()]))
    expect([restOf(noisy), restOf(quiet)]).toEqual([2500, 0])
  })

  /** Leaves 1 ms of a rest, on a clock that stands still. */
  async function makeRest() {
    await fatten()
    await slowly(() => noisy.view())
    time.now += restOf(noisy) - 1
  }

  test("a resting tenant's messages and reads wait while another's are answered, and then go on", async () => {
    await makeRest()
    const answered = []
    const held = [noisy.say(), noisy.say(LONG), noisy.view()].map((answer, n) => answer.then(() => answered.push(n)))
    for (const fields of [{}, LONG, {}]) await quiet.say(fields)
    await quiet.view()
    expect(answered).toEqual([])
    time.now += 60_000
    await Promise.all(held)
    expect((await noisy.history()).filter(({ type }) => type === 'message')).toHaveLength(3)
  })

  test('its timers fire all the same, since one loop waits for those of every tenant', async () => {
    await makeRest()
    await service.pass(61)
    time.now += 60_000
    expect((await noisy.history()).at(-1).type).toMatch(/^timer\./)
  })

  test('what has waited out its time is refused, and not stored', async () => {
    await makeRest()
    let nowMs = performance.now()
    const racing = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 200))
    onTestFinished(() => racing.mockRestore())
    const answers = await Promise.all([noisy.post(), noisy.post(LONG)])
    racing.mockRestore()
    expect(answers.map(({ status, body }) => [status, body.code])).toEqual(Array(2).fill([503, 'overloaded']))
    time.now += 60_000
    expect(await noisy.history()).toHaveLength(1)
  })
})
