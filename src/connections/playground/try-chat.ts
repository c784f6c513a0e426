// Runs a chat under a tenant's saved settings. Only the model is called, and nothing is stored.
import { nextTimer } from '../../../machines/durable.js'
import type { ModelAnswer, PlaygroundAnswer, PlaygroundRequest, PlaygroundStep } from '../../contract/playground.js'
import { shownEntry } from '../../dialogs/entry.js'
import { accountOf } from '../../dialogs/prepare-message.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { channelNames, connectionFor, hasAnyExecutor } from '../../tenants/wiring.js'
import { type Links, providerError } from '../links.js'
import type { WriteRequest, Written } from '../writer.js'
import { APPLIED, type Outcome, Steps, within } from './steps.js'
import { type Ask, answerOf, TrialChannel } from './trial-channel.js'
import { TrialDialog } from './trial-dialog.js'

type Setup = PlaygroundAnswer['setup']
export type Tried = Omit<PlaygroundAnswer, 'entries'> & { entries: object[] }

const iso = (ms: number): string => new Date(ms).toISOString()

function setupOf(tenant: Tenant, hasDefaultExecutor: boolean, named: string | undefined): Setup {
  const channels = channelNames(tenant)
  return {
    // One that was deleted since the chat began gives way to another.
    channel: channels.find((name) => name === named) ?? channels[0] ?? null,
    channels,
    stages: Object.keys(tenant.settings.stages),
    has_model: connectionFor(tenant, 'model') !== undefined,
    has_executor: hasAnyExecutor(tenant, hasDefaultExecutor),
    has_payments: connectionFor(tenant, 'payments') !== undefined,
    has_checks: tenant.settings.governance.enabled,
  }
}

/** With no activity, so that a try leaves the connection's health as it was. */
async function askModel(
  links: Links,
  tenant: Tenant,
  request: WriteRequest,
  { nowMs, signal }: { nowMs: number; signal: AbortSignal },
): Promise<ModelAnswer> {
  const model = connectionFor(tenant, 'model')
  if (!model) throw new Error('A dialog with no writer asked for words')
  try {
    const written = await links
      .open(tenant, model, signal)
      .use(null, async (provider, link) => provider.write?.({ ...link, now: () => nowMs }, request))
    return answerOf(written as Written)
  } catch (error) {
    return { error: providerError(error).message }
  }
}

/** Each timer's plan is carried out at its own time. False if it stopped for the model. */
async function wait(dialog: TrialDialog, seconds: number, settle: () => Promise<boolean>): Promise<boolean> {
  const endMs = dialog.nowMs + Math.round(seconds * 1000)
  while (dialog.nowMs < endMs) {
    dialog.moveTo(Math.min(nextTimer(dialog.driver.state.timers)?.dueMs ?? endMs, endMs))
    if (!(await settle())) return false
  }
  return true
}

/** Asks the model once at most, and not for what a step's `written` holds already. */
export async function tryChat(
  links: Links,
  tenantId: string,
  request: PlaygroundRequest,
  signal: AbortSignal,
): Promise<Tried> {
  const { cache, hasExecutor, now } = links.host
  const tenant = await cache.current(tenantId)
  const setup = setupOf(tenant, hasExecutor, request.channel)
  // A model with no channel yet is tried as it will work once there is one.
  const isOnChannel = setup.channel !== null || setup.has_model
  const wiring = { isOnChannel, hasWriter: !isOnChannel || setup.has_model, takesPayments: setup.has_payments }
  const startMs = request.started_at ?? now()
  const dialog = new TrialDialog({ tenantId, dialogId: 'playground' }, tenant.settings, wiring, startMs)
  const { driver, entries } = dialog
  const channel = new TrialChannel(dialog, setup.has_executor)
  const steps = new Steps(dialog, setup.channel, async (input) => {
    const { memory } = driver.state
    if (!memory.team) driver.team = await cache.teamToStart(tenantId, tenant, accountOf(input, memory))
  })
  const taken: Tried['steps'] = []
  let mayAsk = request.asks_model

  async function take({ message, event, wait_seconds: seconds, written: known }: PlaygroundStep): Promise<boolean> {
    const [path, afterSeq] = [`steps.${taken.length}`, entries.length]
    const written: ModelAnswer[] = []
    const ask: Ask = async (asked) => {
      let answer = known[written.length] as ModelAnswer | undefined
      if (!answer && mayAsk) {
        mayAsk = false
        answer = await askModel(links, tenant, asked, { nowMs: dialog.nowMs, signal })
      }
      if (answer) written.push(answer)
      return answer ?? null
    }
    const settle = (): Promise<boolean> => channel.emptyOutbox(ask)
    let outcome: Outcome = APPLIED
    if (message) outcome = await within(`${path}.message`, () => steps.say(message))
    if (event) outcome = await within(`${path}.event`, () => steps.post(event))
    taken.push({ ...outcome, after_seq: afterSeq, written })
    return seconds ? wait(dialog, seconds, settle) : settle()
  }

  let isWriting = false
  for (const step of request.steps) {
    isWriting = !(await take(step))
    if (isWriting) break
  }
  const timer = nextTimer(driver.state.timers)
  return {
    started_at: iso(startMs),
    now: iso(dialog.nowMs),
    revision: String(tenant.revision),
    setup,
    steps: taken,
    is_writing: isWriting,
    entries: entries.map((entry) => shownEntry(entry, entry.record)),
    transcript: dialog.transcript(),
    also_sent: channel.alsoSent,
    next_timer: timer && { name: timer.name, at: iso(timer.dueMs) },
    dialog: entries.length > 0 ? dialog.view() : null,
  }
}
