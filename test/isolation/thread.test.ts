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

  test.each([
    [20, 0.26],
    [300, 0.15],
    [800, 0.24],
  ])('pieces of %i ms get %f of the time', (pieceMs, part) => {
    expect(partTaken({ pieceMs })).toBeCloseTo(part, 2)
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

  test("time that went on another's timed work, or on waiting, is not charged again", () => {
    const stop = shares.stopwatch()
    shares.timed('noisy', LARGE, () => spend(60_000))
    time.now += 60_000
    stop('quiet', LARGE)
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

  const post = (body, path = '/elo-block3-planner') => service.call('POST', path, body)
  const get = (suffix) => ok(service.call('GET', noisy.path + suffix))

  test.each([
    ['a large message', () => noisy.say(LONG)],
    [
      'one that names another tenant first',
      () => ok(post({ meta: { tenant_id: quiet.tenant }, ...noisy.message(LONG) })),
    ],
    ['one in a string', () => ok(post(JSON.stringify(JSON.stringify(noisy.message(LONG)))))],
    ['a large event that is refused', () => noisy.attempt('sideways', LONG)],
    ['a large body for one planner', () => ok(post(noisy.message(LONG), '/elo-response-planner'))],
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

  test("what others do while a large read waits for the database is not the reader's", async () => {
    await fatten()
    const { cache } = service.runtime
    const current = cache.current.bind(cache)
    const waited = vi.spyOn(cache, 'current').mockImplementation((tenantId) => {
      time.busy += 60_000
      return current(tenantId)
    })
    onTestFinished(() => waited.mockRestore())
    await get('/transcript')
    expect([waited.mock.calls.length, restOf(noisy)]).toEqual([1, 0])
  })

  test('a tenant is no company for itself, however it writes its id; one that only asks a planner is', async () => {
    time.now += 60_000
    const escaped = JSON.stringify(noisy.message(LONG)).replace('-', '\\u002d')
    await slowly(() => ok(post(escaped)))
    expect(restOf(noisy)).toBe(0)
    await ok(post(quiet.message(), '/elo-response-planner'))
    expect(restOf(noisy)).toBe(2500)
  })

  test('a fat dialog whose steps are slow takes one in each batch, and loses none', async () => {
    await fatten()
    time.now += 60_000
    const commits = vi.spyOn(service.runtime.metrics, 'observeStep')
    onTestFinished(() => commits.mockRestore())
    await slowly(() => Promise.all(['1', '2', '3'].map((text) => noisy.say({ text }))))
    expect(commits.mock.calls.filter(([step]) => step === 'commit')).toHaveLength(3)
    expect((await noisy.history()).slice(1).map(({ input }) => input.text)).toEqual(['1', '2', '3'])
  })

  /** Leaves 1 ms of a rest, on a clock that stands still. */
  async function makeRest() {
    await fatten()
    await slowly(() => noisy.view())
    time.now += restOf(noisy) - 1
  }

  test("a resting tenant's messages and reads wait while another's are answered, and then go on in order", async () => {
    await makeRest()
    const answered = []
    const held = []
    for (const ask of [() => noisy.say({ ...LONG, text: 'first' }), () => noisy.say({ text: 'second' }), noisy.view]) {
      held.push(ask().then((answer) => answered.push(answer)))
      await quiet.say(LONG)
    }
    await quiet.view()
    expect(answered).toEqual([])
    time.now += 60_000
    await Promise.all(held)
    expect((await noisy.history()).slice(1).map(({ input }) => input.text)).toEqual(['first', 'second'])
  })

  test('while it rests with a costly body parsed, its next one is refused unparsed, and nothing else is', async () => {
    await makeRest()
    const submit = vi.spyOn(service.runtime.runner, 'submit')
    onTestFinished(() => submit.mockRestore())
    time.step = 200
    const held = [noisy.say(LONG)]
    await vi.waitFor(() => expect(submit).toHaveBeenCalled())
    time.step = 0
    expect((await noisy.post(LONG)).body.code).toBe('overloaded')
    expect(submit).toHaveBeenCalledTimes(1)
    held.push(noisy.say())
    await quiet.say(LONG)
    time.now += 60_000
    await Promise.all(held)
    expect(await noisy.history()).toHaveLength(3)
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
