// Instances on one database, with their executor and their load.
import { startInstance } from '../support/process.js'
import { gatherRecords } from './audit.js'
import { startFaultyExecutor } from './executor.js'
import { startLoad } from './load.js'

export async function openFleet(databaseUrl, { seed, env = {}, launchOptions }) {
  const executor = await startFaultyExecutor()
  const everStarted = []
  const fleet = {
    executor,
    /** Those that the load is sent to. */
    instances: [],
    load: undefined,
    async add(count = 1, url = databaseUrl) {
      const starts = Array.from({ length: count }, () => {
        const name = `instance-${everStarted.length + 1}`
        const start = startInstance({ DATABASE_URL: url, EXECUTOR_URL: executor.urlFor(name), ...env }, launchOptions)
        everStarted.push(start)
        return start.then((instance) => Object.assign(instance, { name }))
      })
      fleet.instances.push(...(await Promise.all(starts)))
    },
    /** The load keeps coming until the process has ended, as from a balancer that has not noticed yet. */
    async remove(instance, signal) {
      const exit = await instance.stop(signal)
      fleet.instances.splice(fleet.instances.indexOf(instance), 1)
      return exit
    },
    startLoad(options = {}) {
      fleet.load = startLoad(fleet.instances, { seed, ...options })
      return fleet.load
    },
    async records(timeoutMs) {
      await fleet.load?.finish()
      const seen = { answered: fleet.load?.answered ?? [], attempts: executor.attempts }
      return gatherRecords(fleet.instances[0].call, seen, timeoutMs)
    },
    async close() {
      fleet.load?.abandon()
      await Promise.allSettled(everStarted.map(async (start) => (await start).stop('SIGKILL')))
      executor.goDown()
    },
  }
  return fleet
}
