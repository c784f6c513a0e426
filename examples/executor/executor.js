// Takes each plan from dialog-planner and carries it out. docs/executor.md explains the contract.
import { PlannerClient, PlannerError } from 'dialog-planner/client'
import { Webhook } from 'standardwebhooks'
import { writeReply } from './replies.js'

const MAX_BODY_BYTES = 8 * 1024 * 1024
const REMEMBERED_PLANS = 10_000

const isNotice = (action) => action.action_type === 'notify_client' && action.action_config.notice !== undefined

/** A 409 or 404 is normal here: the dialog moved on, or was erased, while the reply was being written. */
function ignoreOutdated(error) {
  if (!(error instanceof PlannerError && [404, 409].includes(error.status))) throw error
}

/** Gives a listener for `http.createServer`. `channel` is shaped like the one in terminal-channel.js. */
export function createExecutor({ plannerUrl, plannerKey, secret, channel, model }) {
  // The planner waits 15 s for an answer. The model may take 8 of them, and each of two calls back 3.
  const planner = new PlannerClient({ url: plannerUrl, key: plannerKey, timeoutMs: 3000 })
  const webhook = new Webhook(secret)
  // Keep these in your database, so that a restart does not forget them.
  const taken = new Map()

  const report = (delivery, event) =>
    planner.sendEvent(delivery, { ...event, plan_id: delivery.plan.plan_id }).catch(ignoreOutdated)

  /** A draft may have its words already, as when a rule held a reply back, or be pending no longer. */
  async function writeDraft(delivery) {
    const pending = (await report(delivery, { type: 'reply.ready' }))?.dialog.pending
    if (pending?.plan_id !== delivery.plan.plan_id || pending.draft !== null) return
    await report(delivery, { type: 'reply.ready', text: await writeReply(delivery, model) })
  }

  async function execute(delivery) {
    const { should_respond: hasReply, approved_text: approved, actions_to_execute: actions } = delivery.plan
    const isDraft = actions.some((action) => action.action_type === 'notify_operator_with_draft')
    // An operator who is told of a draft must find its text there.
    if (isDraft && hasReply) await writeDraft(delivery)
    const written = hasReply && !isDraft && !approved ? await writeReply(delivery, model) : undefined
    for (const action of actions) if (!action.client_facing) await channel.run(delivery, action)
    const forClient = actions.filter((action) => action.client_facing)
    if (isDraft || (!hasReply && forClient.length === 0)) return
    const answer = await report(delivery, { type: 'reply.ready', text: written })
    // The answer's actions are newer than the plan's: a payment may have come in, which drops its link.
    if (answer?.send) await sendToClient(delivery, answer.text, answer.actions ?? forClient)
  }

  async function sendToClient(delivery, reply, actions) {
    // A notice is a message too, and its echo must be known by the messenger's id.
    const notice = reply === null ? actions.find(isNotice) : undefined
    const text = reply ?? notice?.action_config.text
    let sent
    try {
      if (text) sent = { external_id: await channel.send(delivery, text) }
      for (const action of actions) if (action !== notice) await channel.run(delivery, action)
    } catch (error) {
      const failure = report(delivery, { type: 'delivery.failed', reason: error.message })
      if (!sent) return failure
      await failure.catch(console.error)
    }
    // The reply has gone out, so nothing may fail the plan now: it would come again, and be sent twice.
    await report(delivery, { type: 'reply.sent', ...sent }).catch(console.error)
  }

  /** A repeat shares the outcome of the first attempt, even one still under way. Only a failure is tried again. */
  function executeOnce(delivery) {
    const planId = delivery.plan.plan_id
    if (!taken.has(planId)) {
      const attempt = execute(delivery)
      attempt.catch(() => taken.delete(planId))
      taken.set(planId, attempt)
      if (taken.size > REMEMBERED_PLANS) taken.delete(taken.keys().next().value)
    }
    return taken.get(planId)
  }

  return async (request, response) => {
    if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return response.writeHead(413).end()
    let delivery
    try {
      delivery = webhook.verify(Buffer.concat(await request.toArray()).toString(), request.headers)
    } catch {
      return response.writeHead(401).end()
    }
    try {
      // Answering only when the work is done keeps a dialog's replies in order, and a crash loses nothing.
      await executeOnce(delivery)
      response.writeHead(204).end()
    } catch (error) {
      console.error(`A plan failed, and the planner will send it again: ${error.message}`)
      response.writeHead(500).end()
    }
  }
}
