// The soak's faults. Each answers whether it was felt, since one that met no traffic has shown nothing.
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../../support/process.js'
import { startProxy, stopUnderLoad } from '../database.js'

/** The longest lease is a delivery's 25 s. */
const PAST_LEASES_MS = 28_000
const RECOVERY_MS = 90_000

const isReady = ({ call }) =>
  call('GET', '/readyz').then(
    ({ status }) => status === 200,
    () => false,
  )

/** Cuts an instance off for longer than its leases. It must then come back by itself. */
async function cutOff(instance, begin, end) {
  const { failures = 0 } = instance
  begin()
  await sleep(PAST_LEASES_MS)
  end()
  await until(`${instance.name} to be ready again`, () => isReady(instance), RECOVERY_MS, 250)
  instance.avoidedUntilMs = 0
  return instance.failures > failures
}

const stopDatabase =
  (mode) =>
  async ({ cluster, traffic }, { lastsMs }) => {
    const before = traffic.retries.of(503)
    await stopUnderLoad(cluster, mode)
    await sleep(lastsMs)
    cluster.start()
    return traffic.retries.of(503) > before
  }

const misbehave =
  (how) =>
  async ({ fleet: { executor } }, { lastsMs }) => {
    let wasFelt = false
    executor.behave = () => {
      wasFelt = true
      return how
    }
    await sleep(lastsMs)
    executor.behave = () => 'accept'
    return wasFelt
  }

export const FAULTS = {
  async 'instance killed'({ fleet, traffic }, { victim }) {
    const isUnderLoad = traffic.inFlight > 0
    const { signal } = await fleet.remove(fleet.instances[victim], 'SIGKILL')
    await fleet.add()
    return isUnderLoad && signal === 'SIGKILL'
  },
  'instance paused'({ fleet }, { victim }) {
    const instance = fleet.instances[victim]
    const resume = () => {
      instance.resumedMs = performance.now()
      instance.child.kill('SIGCONT')
    }
    return cutOff(instance, () => instance.child.kill('SIGSTOP'), resume)
  },
  /** Only an extra instance goes through the proxy, which would otherwise take much of the driver's time. */
  async 'database link hung'({ fleet, cluster, traffic }) {
    const { limit } = traffic
    traffic.limit = 0
    const proxy = await startProxy(cluster.url)
    await fleet.add(1, proxy.url)
    traffic.limit = limit
    const instance = fleet.instances.at(-1)
    const isBusy = () => instance.answers >= 50 || traffic.answered >= limit
    await until(`${instance.name} to take load`, isBusy, RECOVERY_MS, 2)
    const wasFelt = await cutOff(instance, proxy.silence, proxy.restore)
    await fleet.remove(instance, 'SIGTERM')
    proxy.close()
    return wasFelt
  },
  'database stopped': stopDatabase('fast'),
  'database crashed': stopDatabase('immediate'),
  'executor hung': misbehave('hang'),
  'executor reset': misbehave('reset'),
  'executor 429': misbehave('throttle'),
  'executor 500': misbehave('fail'),
  async 'executor down'({ fleet: { executor }, sql }, { lastsMs }) {
    executor.goDown()
    await sleep(lastsMs)
    const refused = await sql`select from planner.outbox where last_error like '%ECONNREFUSED%' limit 1`
    await executor.comeBack()
    return refused.length > 0
  },
}

/** For each kind: how many kills there are to one of it, and how many stretches of the load it gets. */
const SPREAD = {
  'instance killed': [1, 1],
  'instance paused': [34, 4],
  'database link hung': [34, 4],
  'database stopped': [20, 1],
  'database crashed': [20, 1],
}

/** Each fault has a part of the load to itself, and falls early in it. */
export function planFaults(random, { inputs, kills, instances }) {
  const faults = Object.keys(FAULTS).flatMap((kind) => {
    const [killsToOne, stretches] = SPREAD[kind] ?? [50, 1]
    return Array(Math.ceil(kills / killsToOne)).fill({ kind, stretches })
  })
  const stretch = inputs / faults.reduce((sum, { stretches }) => sum + stretches, 0)
  let used = 0
  return random.shuffle(faults).map(({ kind, stretches }) => {
    const atInput = Math.floor(stretch * (used + 0.1 + 0.3 * random.next()))
    used += stretches
    const untilInput = Math.round(stretch * used)
    return { kind, atInput, untilInput, lastsMs: 1000 + random.below(2000), victim: random.below(instances) }
  })
}
