// Promise 6: what was answered is stored once, its timers fire, and its plans are carried out.
import { audit, groupBy } from '../audit.js'
import { isAwaiting, ofType, regions } from './entries.js'

/** A paused instance may wake up with an attempt in hand, long after another has delivered that plan. */
function withoutLateRepeats(attempts) {
  const wasAccepted = (n) =>
    attempts.slice(0, n).some(({ planId, behaviour }) => planId === attempts[n].planId && behaviour === 'accept')
  return attempts.filter(({ isAfterPause }, n) => !isAfterPause || !wasAccepted(n))
}

function inputs({ dialogId, history, answers, attempts }, check) {
  const isOnChannel = dialogId.startsWith('tg:')
  const ids = new Set(answers.map(({ id }) => id))
  const asked = new Set()
  const stored = history.map(({ seq, type, input, plan }) => {
    const id = isOnChannel && type === 'message' ? input.text : input?.trace_id
    // A repeated reply.ready is judged afresh, and is recorded again if the reply may no longer go out.
    const isAskedAgain = type === 'reply.ready' && asked.size === asked.add(id).size
    return {
      seq,
      messageId: ids.has(id) && !isAskedAgain ? id : undefined,
      planId: isOnChannel ? undefined : plan?.plan_id,
    }
  })
  const firsts = []
  const kept = answers.filter(({ type, outcome }) => outcome === 'applied' || type === 'message')
  for (const [id, [first, ...repeats]] of groupBy(kept, 'id')) {
    // Any sending of it may be the one that was stored, even one that was then answered as a duplicate.
    const sentTick = Math.min(...answers.filter((other) => other.id === id).map((other) => other.sentTick))
    const answer = { ...first, messageId: id, sentTick }
    if (isOnChannel || first.type === 'reply.ready')
      answer.planId = stored.find(({ messageId }) => messageId === id)?.planId
    else for (const { planId } of repeats) check('a repeat gets the first plan', planId === first.planId, { seq: id })
    // A message waits at Telegram until it is polled, so an operator's event may overtake it.
    if (isOnChannel && first.type !== 'message') answer.sentTick = -1
    firsts.push(answer)
  }
  const histories = new Map([[dialogId, stored]])
  const { faults } = audit({ answered: firsts, histories, attempts: withoutLateRepeats(attempts) })
  const detail = faults.map(({ kind, detail }) => `${kind}: ${detail}`).join('; ')
  check('inputs and plans arrive once and in order', faults.length === 0, { seq: detail })
}

function states({ history, row }, check) {
  for (const [n, entry] of history.slice(1).entries()) {
    const isSame = JSON.stringify(entry.state_before) === JSON.stringify(history[n].state_after)
    check('a step starts where the last ended', isSame, entry)
  }
  const last = history.at(-1) ?? { state_after: {} }
  const { operator, schedule } = regions(last.state_after)
  const isWaiting = operator === 'operator_approval' || schedule === 'burst' || isAwaiting(last.state_after)
  check('every timer fired, and the state is the last step', !isWaiting && row?.version === history.length, last)
}

function channel({ history, texts }, check) {
  for (const [text, copies] of groupBy(texts, 'text')) {
    const isKnown = history.some(({ input }) => input?.text === text)
    check('a channel sends a stored reply, once', isKnown && copies.length === 1, { seq: text })
  }
  for (const entry of ofType(history, 'reply.sent')) {
    const asked = ofType(history, 'reply.ready').filter(({ input }) => input.plan_id === entry.input.plan_id)
    const hasArrived = texts.some(({ text }) => asked.some(({ input }) => input.text === text))
    check('a reply noted as sent reached the client', hasArrived, entry)
  }
}

export function commits(dialog, check) {
  inputs(dialog, check)
  states(dialog, check)
  if (dialog.dialogId.startsWith('tg:')) channel(dialog, check)
}
