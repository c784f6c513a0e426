// Senders that behave like collectors: one message at a time, repeated on any instance until it is answered 200.
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../support/process.js'
import { seeded } from './random.js'

export const TENANT = 'shop'
export const TENANT_PATH = `/v1/tenants/${TENANT}`
const RETRY_PAUSE_MS = 100

/** By default each sender has dialogs of its own, and moves to the next after 20 messages. */
const ownDialogs = (sender, count) => `chat-${sender}-${Math.floor(count / 20)}`

export function startLoad(instances, { seed, senders = 8, pauseMs = 40, limit = Infinity, dialogOf = ownDialogs }) {
  let tick = 0
  let isAbandoned = false

  async function send(message, random) {
    const { dialog_id: dialogId, message_id: messageId } = message
    const sentTick = tick++
    while (!isAbandoned) {
      const startMs = performance.now()
      load.inFlight++
      const answer = await random
        .pick(instances)
        .call('POST', '/elo-block3-planner', message)
        .catch((error) => ({ status: error.code ?? error.message, headers: {} }))
      load.inFlight--
      if (answer.status === 200) {
        const { plan, planner } = answer.body
        if (planner.status === 'duplicate') load.duplicates++
        return load.answered.push({ dialogId, messageId, planId: plan.plan_id, sentTick, answeredTick: tick++ })
      }
      const { status, headers } = answer
      load.failures.push({ status, retryAfter: headers['retry-after'], tookMs: performance.now() - startMs })
      await sleep(RETRY_PAUSE_MS)
    }
  }

  async function runSender(sender) {
    const random = seeded(seed, `sender ${sender}`)
    for (let count = 0; !isAbandoned; ) {
      if (load.started >= load.limit) {
        await sleep(10)
        continue
      }
      load.started++
      const ids = { tenant_id: TENANT, dialog_id: dialogOf(sender, count), message_id: `m-${sender}-${count++}` }
      await send({ ...ids, text: `Message ${count}` }, random)
      if (pauseMs > 0) await sleep(random.below(2 * pauseMs))
    }
  }

  const load = {
    /** How many messages may be started in all. It can be raised. */
    limit,
    started: 0,
    inFlight: 0,
    answered: [],
    /** Repeats of a message that had been stored, although its sender never heard so. */
    duplicates: 0,
    failures: [],
    more(count) {
      const wanted = load.answered.length + count
      return until(`${count} more messages to be answered`, () => load.answered.length >= wanted)
    },
    /** Starts no more, and waits for the answers to those under way. */
    async finish() {
      load.limit = 0
      await until('the last messages to be answered', () => load.answered.length === load.started)
      load.abandon()
    },
    abandon() {
      isAbandoned = true
    },
  }
  for (let sender = 0; sender < senders; sender++) void runSender(sender)
  return load
}
