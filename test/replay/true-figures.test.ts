// Each figure of the stats, against a count made from the public history, transcripts and views of random dialogs.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { namedPlanId, randomSettings, randomStory } from '../support/random-dialogs.js'
import { DATABASES, ok, openTestService, START_MS, startExecutor } from '../support/service.js'

const SINCE = '?since=2026-01-01'
const ACTS = /^operator\.(approve|reject|reply|takeover|release|close|dismiss)$/
const isDraft = (plan) => plan?.actions_to_execute.some((action) => action.action_type === 'notify_operator_with_draft')
const isEscalated = (state) => JSON.stringify(state).includes('"escalation"')
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0)

/** As an operator would tell it from a dialog's view: since when has nobody done anything for this client? */
function waitingSinceMs(view, history) {
  if (!view) return null
  const { waiting, assignee, pending, needs } = view
  if (waiting?.for === 'operator_response') return assignee ? null : Date.parse(waiting.since)
  if (pending) {
    const isNudge = /^timer\.(follow_up|payment_reminder)$/.test(pending.answers.type)
    const isRedraft = history.find(({ plan }) => plan?.plan_id === pending.plan_id).rules.includes('approval.redraft')
    return isNudge || isRedraft ? null : Date.parse(waiting.since)
  }
  const since = view.unanswered_since ?? needs.find(({ kind }) => kind === 'answer')?.since
  return since ? Date.parse(since) : null
}

/** Answers with the view from before each event, by that event's seq. */
async function play(service, dialog, moves) {
  const [planIds, viewsBefore] = [[], new Map()]
  for (const move of [{ say: {} }, ...moves]) {
    if (move.wait) await service.pass(move.wait)
    else if (move.deliver) await service.deliver()
    else if (move.say) planIds.push((await dialog.say({ ...move.say, client_name: 'Ann' })).plan_id)
    else {
      await service.pass(0)
      const view = await dialog.view()
      const { body } = await dialog.attempt(move.type, { plan_id: namedPlanId(move, planIds, view), ...move.fields })
      if (body.plan) planIds.push(body.plan.plan_id)
      if (body.status === 'applied') viewsBefore.set(view.version + 1, view)
    }
  }
  return viewsBefore
}

function fateOfDraft({ type, input }, pending, history, seq) {
  if (type === 'operator.approve')
    return input.text === undefined || input.text === pending.draft ? 'approved' : 'edited'
  const isDropped = type === 'mode.set' && history[seq - 1].rules.includes('mode.drops_draft')
  return /^operator\.(reject|reply|takeover|close)$/.test(type) || isDropped ? 'rejected' : null
}

async function countByHand(service, dialog, viewsBefore) {
  const history = await dialog.history()
  const transcript = (await ok(service.call('GET', `${dialog.path}/transcript?limit=500`))).items
  const [fates, endedMs, statuses, answered] = [[], [], [], []]
  let draftGoal = null
  for (const entry of history) {
    const { seq, type, plan, at } = entry
    const before = viewsBefore.get(seq)
    const fate = before?.pending && fateOfDraft(entry, before.pending, history, seq)
    if (fate) fates.push(`${before.pending.response_goal?.type ?? null} ${fate}`)
    if (type === 'timer.approval') fates.push(`${draftGoal} timed_out`)
    if (isDraft(plan)) draftGoal = plan.response_goal?.type ?? null
    const sinceMs = ACTS.test(type) ? waitingSinceMs(before, history) : null
    if (sinceMs !== null) endedMs.push(Date.parse(at) - sinceMs)

    const reply = transcript.find((item) => item.seq === seq && item.from === 'bot' && !item.notice)
    if (!reply || !/^(message|timer\.burst|reply\.ready|delivery\.failed)$/.test(type)) continue
    const latest = history.findLast((earlier) => earlier.type === 'message' && earlier.seq <= seq)
    const source = type === 'message' ? entry : (entry.answers ?? latest)
    const seqs = [source, ...plan.also_answers].filter((input) => input.type === 'message').map((input) => input.seq)
    if (seqs.length > 0) statuses.push(reply.status)
    if (['sent', 'unconfirmed'].includes(reply.status)) answered.push(...new Set(seqs))
  }
  const view = await dialog.view()
  const runningSinceMs = view.needs.some(({ kind }) => kind !== 'delivery') ? waitingSinceMs(view, history) : null
  return {
    fates,
    endedMs,
    statuses,
    answered: answered.length,
    messages: transcript.filter(({ from }) => from === 'client').length,
    runningMs: runningSinceMs === null ? [] : [service.clock.nowMs - runningSinceMs],
    escalated: history.filter((e) => isEscalated(e.state_after) && !isEscalated(e.state_before)).map(({ seq }) => seq),
  }
}

/** The shortest of the waits that this share of them did not exceed. */
function atMost(waitsMs, share) {
  const holds = (ms) => waitsMs.filter((each) => each <= ms).length >= share * waitsMs.length - 1e-9
  return waitsMs.length === 0 ? null : Math.min(...waitsMs.filter(holds)) / 1000
}

/** Chance seldom ends a draft in each of the ways. */
const EVERY_FATE = [
  { operator_mode: 'semi_auto' },
  [
    ['operator.approve', { text: 'Other words' }],
    ['operator.approve'],
    ['operator.reply', { text: 'My own' }],
    ['operator.takeover'],
    ['operator.close'],
    ['mode.set', { mode: 'manual' }],
  ].flatMap(([type, fields]) => [
    { say: {} },
    { wait: 11 },
    { type, fields, back: 0 },
    { type: 'operator.release', back: 0 },
  ]),
]

test.for(DATABASES)('the figures of random dialogs on %s', async (database, { onTestFinished }) => {
  const executor = await startExecutor()
  const service = await openTestService(database, { executorUrl: executor.url })
  onTestFinished(() => service.close().then(executor.close))
  const seed = Number(process.env.SEED ?? 1) + DATABASES.indexOf(database)
  const story = randomStory({ minLength: 8, maxLength: 24 }, fc.constant({ deliver: true }), [
    6,
    fc.constant({ deliver: true }),
  ])
  const reached = new Set()
  const random = fc.sample(fc.tuple(randomSettings, story), { seed, numRuns: Number(process.env.RUNS ?? 30) })
  for (const [run, [settings, moves]] of [...random, EVERY_FATE].entries()) {
    service.clock.nowMs = START_MS
    executor.respond = (_attempt, response) => response.writeHead(run % 4 === 3 ? 500 : 200).end()
    const dialog = await service.dialog(settings)
    const viewsBefore = await play(service, dialog, moves)
    await service.pass(7)
    const own = await countByHand(service, dialog, viewsBefore)
    const stats = await dialog.read(`/stats${SINCE}`)
    const handovers = (await dialog.read(`/handovers${SINCE}`)).items
    const all = [...own.endedMs, ...own.runningMs]
    const fates = stats.drafts.flatMap(({ goal, ...counts }) =>
      Object.entries(counts).flatMap(([fate, count]) => Array(count).fill(`${goal} ${fate}`)),
    )
    expect(
      { ...stats, fates: fates.sort(), escalated: handovers.map(({ seq }) => seq).reverse() },
      `run ${run}`,
    ).toMatchObject({
      fates: own.fates.sort(),
      messages: { total: own.messages, answered_alone: Math.min(own.messages, own.answered) },
      bot_replies: {
        planned: own.statuses.length,
        unsent: own.statuses.filter((status) => !['sent', 'unconfirmed'].includes(status)).length,
      },
      escalated: own.escalated,
      operator_wait: { count: own.endedMs.length },
      waits: {
        count: all.length,
        running: own.runningMs.length,
        median_seconds: atMost(all, 0.5),
        p90_seconds: atMost(all, 0.9),
        longest_running_seconds: atMost(own.runningMs, 1),
      },
    })
    expect(sum(stats.escalations.map(({ count }) => count))).toBe(own.escalated.length)
    for (const { cause, count } of stats.escalations)
      expect(handovers.filter((row) => row.cause === cause && row.client.name === 'Ann')).toHaveLength(count)
    const seen = [
      ...own.statuses,
      ...own.fates.map((fate) => fate.split(' ')[1]),
      ...own.runningMs.map(() => 'running'),
    ]
    for (const name of seen) reached.add(name)
    await service.call('DELETE', dialog.path)
  }
  const wanted = [
    'unconfirmed',
    'queued',
    'failed',
    'not_sent',
    'approved',
    'edited',
    'rejected',
    'timed_out',
    'running',
  ]
  expect(wanted.filter((name) => !reached.has(name))).toEqual([])
})
