// Compares three records: what senders were told, what the history holds, and what the executor saw.
import { until } from '../support/process.js'
import { TENANT_PATH } from './load.js'

export function groupBy(items, field) {
  const groups = new Map()
  for (const item of items) {
    if (!groups.has(item[field])) groups.set(item[field], [])
    groups.get(item[field]).push(item)
  }
  return groups
}

function checkHistory(history, answered, report) {
  const gap = history.findIndex(({ seq }, index) => seq !== index + 1)
  if (gap >= 0) report('gap', `entry ${gap + 1} has seq ${history[gap].seq}`)
  const answers = new Map(answered.map((answer) => [answer.messageId, answer]))
  const stored = new Set()
  let latestSentTick = -1
  for (const { messageId, planId } of history.filter((entry) => entry.messageId !== undefined)) {
    const answer = answers.get(messageId)
    if (stored.has(messageId)) report('doubled', `${messageId} is in the history again`)
    else if (answer) {
      if (answer.planId !== planId) report('changed', `${messageId} was answered with another plan than is stored`)
      if (answer.answeredTick < latestSentTick) report('reordered', `${messageId} follows a message sent after it`)
      latestSentTick = Math.max(latestSentTick, answer.sentTick)
    }
    stored.add(messageId)
  }
  for (const messageId of answers.keys()) if (!stored.has(messageId)) report('lost', `${messageId} is not stored`)
}

/** An attempt is for the plan in flight, or for the next once that one was accepted. Answers with the repeats. */
function checkDeliveries(history, attempts, report) {
  const planIds = history.flatMap(({ planId }) => planId ?? [])
  const accepted = new Set()
  let inFlight = 0
  let repeats = 0
  for (const { planId, behaviour } of attempts) {
    const position = planIds.indexOf(planId)
    const isNext = position === inFlight + 1 && accepted.has(planIds[inFlight])
    if (position < 0) report('unknown', `plan ${planId} was sent, but is not in the history`)
    else if (position !== inFlight && !isNext) report('misdelivered', `plan ${position + 1} came out of turn`)
    inFlight = Math.max(inFlight, position)
    if (behaviour !== 'accept') continue
    if (accepted.has(planId)) repeats++
    accepted.add(planId)
  }
  for (const planId of planIds) if (!accepted.has(planId)) report('undelivered', `plan ${planId} never arrived`)
  return repeats
}

export function audit({ answered, histories, attempts }) {
  const [answersOf, attemptsOf] = [groupBy(answered, 'dialogId'), groupBy(attempts, 'dialogId')]
  const dialogIds = new Set([...histories.keys(), ...answersOf.keys(), ...attemptsOf.keys()])
  const faults = []
  let repeats = 0
  for (const dialogId of dialogIds) {
    const report = (kind, detail) => faults.push({ kind, dialogId, detail })
    const history = histories.get(dialogId) ?? []
    checkHistory(history, answersOf.get(dialogId) ?? [], report)
    repeats += checkDeliveries(history, attemptsOf.get(dialogId) ?? [], report)
  }
  if (answered.length + attempts.length === 0)
    faults.push({ kind: 'idle', dialogId: 'any dialog', detail: 'nothing was answered or delivered' })
  return { faults, messages: answered.length, dialogs: dialogIds.size, repeats }
}

async function readList(call, path) {
  const items = []
  for (let cursor = ''; cursor !== null; ) {
    const { status, body, text } = await call('GET', `${path}?limit=500${cursor && `&cursor=${cursor}`}`)
    if (status !== 200) throw new Error(`GET ${path} answered ${status}: ${text}`)
    items.push(...body.items)
    cursor = body.next_cursor
  }
  return items
}

export function outboxIsEmpty(call) {
  return call('GET', `${TENANT_PATH}/deliveries?status=pending&limit=1`).then(({ body }) => body.items?.length === 0)
}

/** Waits for the outbox to empty, then reads every history as a user would. */
export async function gatherRecords(call, { answered, attempts }, timeoutMs = 90_000) {
  await until('the outbox to empty', () => outboxIsEmpty(call), timeoutMs, 250)
  const histories = new Map()
  for (const { dialog_id: dialogId } of await readList(call, `${TENANT_PATH}/dialogs`)) {
    const entries = await readList(call, `${TENANT_PATH}/dialogs/${dialogId}/events`)
    histories.set(
      dialogId,
      entries.map(({ seq, type, input, plan }) => ({
        seq,
        messageId: type === 'message' ? input.message_id : undefined,
        planId: plan?.plan_id,
      })),
    )
  }
  return { answered, histories, attempts }
}
