import { expect, test } from 'vitest'
import { until } from '../support/process.js'
import { describeFaults, expectSound, startFleet } from './scenario.js'

describeFaults('an instance that ends under load', () => {
  test('after SIGKILL, another takes over its deliveries within 30 s', async (context) => {
    const fleet = await startFleet(context)
    const { executor } = fleet
    const [victim] = fleet.instances
    const load = fleet.startLoad({ senders: 16 })
    await load.more(100)
    executor.behave = ({ from }) => (from === victim.name ? 'hang' : 'accept')
    await until('the victim to hold deliveries', () => executor.attemptsThat('hang').length >= 3 && load.inFlight > 0)
    const killedMs = performance.now()
    await fleet.remove(victim, 'SIGKILL')
    await load.more(100)

    await expectSound(fleet)
    for (const held of executor.attemptsThat('hang')) {
      const takeover = executor.attemptsThat('accept').find(({ planId }) => planId === held.planId)
      expect(takeover.atMs - killedMs).toBeLessThan(30_000)
    }
  })

  test('SIGTERM finishes what was accepted, and exits with 0', async (context) => {
    const fleet = await startFleet(context)
    const load = fleet.startLoad({ senders: 16, pauseMs: 0 })
    await load.more(200)
    expect(await fleet.remove(fleet.instances[0], 'SIGTERM')).toMatchObject({ code: 0, signal: null })
    await load.more(50)

    const { repeats } = await expectSound(fleet)
    // Whatever it stored it also answered, and whatever it delivered it also recorded.
    expect({ duplicates: load.duplicates, repeats }).toEqual({ duplicates: 0, repeats: 0 })
  })

  test('SIGTERM does not wait for an executor that hangs, and hands the delivery on', async (context) => {
    const fleet = await startFleet(context, { size: 1 })
    const { executor } = fleet
    executor.behave = () => 'hang'
    await fleet.startLoad({ limit: 20 }).more(20)
    await until('a delivery to hang', () => executor.attempts.length > 0)
    expect(await fleet.remove(fleet.instances[0], 'SIGTERM')).toMatchObject({ code: 0, signal: null })
    executor.behave = () => 'accept'
    await fleet.add()
    await expectSound(fleet)
  })
})

describeFaults('an executor', () => {
  async function misbehave(context, behaviour, times) {
    const fleet = await startFleet(context)
    const { executor } = fleet
    const load = fleet.startLoad()
    await load.more(30)
    let left = times
    executor.behave = () => (left-- > 0 ? behaviour : 'accept')
    await until(`${times} attempts`, () => left <= 0)
    await load.more(60)
    const { repeats } = await expectSound(fleet)
    expect(repeats).toBe(0)
    const retryOf = (failed) =>
      executor.attempts.find(({ planId, atMs }) => planId === failed.planId && atMs > failed.atMs)
    return { executor, spells: executor.attemptsThat(behaviour).map((failed) => ({ failed, retry: retryOf(failed) })) }
  }

  test('that hangs holds up only those dialogs, and gets their plans again', async (context) => {
    const { executor, spells } = await misbehave(context, 'hang', 3)
    expect(spells).toHaveLength(3)
    for (const { failed, retry } of spells) {
      const meanwhile = executor.attemptsThat('accept').filter(({ atMs }) => atMs > failed.atMs && atMs < retry.atMs)
      expect(meanwhile.length).toBeGreaterThan(0)
    }
  })

  test('that resets connections gets the plans again', async (context) => {
    expect((await misbehave(context, 'reset', 12)).spells).toHaveLength(12)
  })

  test('that answers 429 is left alone for its Retry-After', async (context) => {
    const { spells } = await misbehave(context, 'throttle', 12)
    expect(spells).toHaveLength(12)
    for (const { failed, retry } of spells) expect(retry.atMs - failed.atMs).toBeGreaterThan(1950)
  })

  test('that is down does not stop planning, and gets the backlog in order', async (context) => {
    const fleet = await startFleet(context)
    const load = fleet.startLoad()
    await load.more(30)
    fleet.executor.goDown()
    await load.more(100)
    await until('a refused delivery', () => fleet.instances.some(({ stdout }) => stdout.includes('ECONNREFUSED')))
    await fleet.executor.comeBack()
    await load.more(30)
    await expectSound(fleet)
  })
})
