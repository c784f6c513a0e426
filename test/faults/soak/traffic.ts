// Senders that each play one dialog after another, and repeat an input on any instance until it is answered.
import { setTimeout as sleep } from 'node:timers/promises'
import { seeded } from '../random.js'
import { knowNothing, learn, nextInput } from './moves.js'
import { Tally } from './tally.js'

const SENDERS = 96
const INPUTS_PER_DIALOG = 30
const DIALOGS_PER_CHANNEL_CHAT = 20
/** A sender then tries elsewhere, while its first request may still be carried out. */
const PATIENCE_MS = 6000
const RETRY_PAUSE_MS = 200
const SHARES = { repeated: 0.02, raced: 0.02 }

/** An instance stops guessing when its guesses often fail, so there are spells with few wrong ones and with many. */
const alternates = (number) => number % (Math.floor(number / 1000) % 4 === 3 ? 2 : 11) === 1

export function tenantOf(dialogId) {
  return { chat: 'shop', burst: 'bursts', tg: 'channel' }[/^[a-z]+/.exec(dialogId)[0]]
}

function callWithPatience(instance, dialogId, id, input) {
  const tenant = tenantOf(dialogId)
  const [path, body, headers] = input.type
    ? [`/v1/tenants/${tenant}/dialogs/${dialogId}/events`, { ...input, trace_id: id }, { 'idempotency-key': id }]
    : ['/elo-block3-planner', { tenant_id: tenant, dialog_id: dialogId, ...input, trace_id: id }]
  return new Promise((done) => {
    const timer = setTimeout(done, PATIENCE_MS, { status: 'no answer' })
    instance
      .call('POST', path, body, headers)
      .then(done, (error) => done({ status: error.code ?? 'no answer' }))
      .finally(() => clearTimeout(timer))
  })
}

export function startTraffic({ instances, bot, journal, seed }) {
  const live = new Map()
  let [tick, dialogs] = [0, 0]

  /** As a balancer does, it leaves out an instance that has been slow or unavailable. */
  function instanceAt(turn) {
    const healthy = instances.filter(({ avoidedUntilMs = 0 }) => avoidedUntilMs < performance.now())
    const choice = healthy.length > 0 ? healthy : instances
    return choice[turn % choice.length]
  }

  async function send(dialogId, id, input, turn) {
    const sentTick = tick++
    traffic.inFlight++
    for (let tries = 0; ; tries++) {
      const instance = instanceAt(turn + tries)
      const { status, body, text } = await callWithPatience(instance, dialogId, id, input)
      if (status === 200 || status === 409) {
        traffic.inFlight--
        instance.answers = (instance.answers ?? 0) + 1
        const type = input.type ?? 'message'
        const outcome = status === 409 ? 'refused' : (body.planner ?? body).status
        if (status === 409) traffic.refusals.add(body.code)
        else traffic.inputs.add(outcome === 'duplicate' ? 'duplicate' : type)
        if (status === 200) traffic.answered++
        const told = { outcome, planId: body.plan?.plan_id, version: body.dialog?.version, send: body.send }
        const about = { of: input.plan_id, paymentId: input.payment_id }
        journal.note('answers', { dialogId, id, type, ...about, ...told, sentTick, answeredTick: tick++ })
        return body
      }
      if (typeof status === 'number' && status !== 503) throw new Error(`${id} was answered ${status}: ${text}`)
      traffic.retries.add(status)
      instance.failures = (instance.failures ?? 0) + 1
      instance.avoidedUntilMs = performance.now() + (status === 'no answer' ? 3 * PATIENCE_MS : 1000)
      await sleep(RETRY_PAUSE_MS)
    }
  }

  /** False once the run has all its inputs. */
  async function mayGoOn() {
    while (!traffic.isEnding && traffic.answered >= traffic.limit) await sleep(20)
    return !traffic.isEnding
  }

  async function playPipeline(number, random) {
    const dialogId = `${number % 3 ? 'chat' : 'burst'}-${number}`
    const known = knowNothing()
    const sent = []
    live.set(dialogId, known)
    traffic.routes.add(alternates(number) ? 'alternating' : 'sticking')
    for (let step = 0; step < INPUTS_PER_DIALOG && (await mayGoOn()); step++) {
      const turn = Math.floor(number / 3) + (alternates(number) ? step : 0)
      const chance = random.next()
      if (chance < SHARES.repeated && step > 0) {
        await send(dialogId, ...random.pick(sent), turn)
        continue
      }
      const id = `${number}.${step}`
      const input = nextInput(known, id, random)
      sent.push([id, input])
      // A second operator presses the same button, or a collector sends to two instances at once.
      const twinId = input.type === 'operator.approve' ? `${id}.twin` : id
      const twin = chance > 1 - SHARES.raced && send(dialogId, twinId, input, turn + 1)
      learn(known, input, await send(dialogId, id, input, turn))
      await twin
    }
    live.delete(dialogId)
  }

  async function playChannel(number, random) {
    const dialogId = `tg:${number}`
    for (let step = 0; step < 5 && (await mayGoOn()); step++) {
      const id = `${number}.${step}`
      bot.write(number, id)
      journal.note('answers', {
        dialogId,
        id,
        type: 'message',
        outcome: 'applied',
        sentTick: tick,
        answeredTick: tick++,
      })
      traffic.inputs.add('Telegram message')
      traffic.answered++
      await sleep(random.below(600))
      if (step === 2 && random.next() < 0.3)
        await send(dialogId, `${id}.takeover`, { type: 'operator.takeover' }, number)
    }
  }

  async function runSender() {
    while (await mayGoOn()) {
      const number = ++dialogs
      const play = number % DIALOGS_PER_CHANNEL_CHAT === 0 ? playChannel : playPipeline
      await play(number, seeded(seed, `dialog ${number}`))
    }
  }

  const traffic = {
    /** Senders wait while this many inputs are answered. */
    limit: 0,
    answered: 0,
    inFlight: 0,
    isEnding: false,
    inputs: new Tally(),
    refusals: new Tally(),
    retries: new Tally(),
    routes: new Tally(),
    /** Only the executor hears of the plans that timers make. */
    hear(dialogId, plan) {
      const isByTimer = dialogId.startsWith('burst') || /^(follow_up|payment_reminder)$/.test(plan.reason_code)
      if (isByTimer && plan.should_respond && live.has(dialogId)) learn(live.get(dialogId), {}, { plan })
    },
    finish() {
      traffic.isEnding = true
      return Promise.all(senders)
    },
  }
  const senders = Array.from({ length: SENDERS }, runSender)
  return traffic
}
