// Random dialogs on the real store: each 200 is committed (promise 6), and a replay of them finds nothing to change.
import { and, eq } from 'drizzle-orm'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { readDialogState } from '../../src/dialogs/state.js'
import { dialogs } from '../../src/store/schema.js'
import { approveTeam } from '../support/action-plans.js'
import { namedPlanId, randomSettings, randomStory, TEAM_DOCUMENT } from '../support/random-dialogs.js'
import { DATABASES, ok, openTestService, START_MS, startExecutor } from '../support/service.js'

const TYPES = `operator.approve agent.handoff reply.ready payment.confirmed timer.approval timer.reminder timer.burst
  timer.follow_up timer.close timer.payment_reminder timer.handover_notice timer.away_notice`.split(/\s+/)
const REASONS = ['message_edited', 'price_needs_approval']

describe.each(DATABASES)('random dialogs on %s', (database) => {
  let executor
  let service
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
  })
  afterAll(() => service.close().then(executor.close))

  async function expectCommitted(dialog, view, plan) {
    expect(await dialog.view()).toEqual(view)
    const [row] = await service.runtime.store.db
      .select()
      .from(dialogs)
      .where(and(eq(dialogs.tenantId, dialog.tenant), eq(dialogs.dialogId, dialog.id)))
    const due = Object.values(readDialogState(row.state).timers)
    const shown = [view.waiting?.deadline, ...view.scheduled.map(({ at }) => at)].filter(Boolean)
    expect(due).toEqual(expect.arrayContaining(shown.map(Date.parse)))
    expect(row.dueAt?.getTime() ?? Infinity).toBe(Math.min(...due))
    const queued = (await dialog.read('/deliveries?status=pending&limit=500')).items.map(({ plan_id: id }) => id)
    const delivered = executor.attemptsFor(dialog).map(({ body }) => body.plan.plan_id)
    if (plan) expect([...queued, ...delivered]).toContain(plan.plan_id)
  }

  async function play(dialog, moves) {
    const [planIds, messageIds] = [[], []]
    let view = null
    const say = ({ say: fields, edits }) => {
      const known = edits === undefined ? undefined : messageIds.at(-1 - edits)
      if (!known) messageIds.push(`m${messageIds.length}`)
      return dialog.post({ ...fields, message_id: known ?? messageIds.at(-1) })
    }
    for (const [index, move] of [{ say: {} }, ...moves].entries()) {
      // Most timers fire late, when the next input finds them overdue.
      if (move.wait && index % 3 === 0) await service.pass(move.wait)
      else if (move.wait) service.clock.nowMs += move.wait * 1000
      else if (move.deliver) await service.deliver()
      else {
        const fields = { plan_id: namedPlanId(move, planIds, view), ...move.fields }
        const { status, body, text } = await (move.say ? say(move) : dialog.attempt(move.type, fields))
        expect([200, 409], text).toContain(status)
        view = body.dialog ?? body.planner.dialog
        if (body.plan) planIds.push(body.plan.plan_id)
        if (status === 200) await expectCommitted(dialog, view, body.plan)
      }
    }
  }

  test('each 200 is committed, and a replay under the same settings changes and skips nothing', async () => {
    const reached = new Set()
    const story = randomStory({ minLength: 15, maxLength: 45 }, fc.constant({ deliver: true }))
    await fc.assert(
      fc.asyncProperty(randomSettings, fc.boolean(), story, async (random, hasTeam, moves) => {
        // The random opening hours are set around this moment.
        service.clock.nowMs = START_MS
        const dialog = await service.dialog()
        if (hasTeam) await approveTeam(service.call, dialog, TEAM_DOCUMENT)
        const settings = await dialog.configure({ ...random, action_plan: hasTeam ? 'team' : null })
        await play(dialog, moves)
        const history = await dialog.history()
        for (const { type, plan } of history) reached.add(type).add(plan?.reason_code)
        const inputs = history.filter(({ actor }) => actor !== 'timer').length
        const report = await ok(service.call('POST', `${dialog.tenantPath}/replay`, { settings, since: '2026-01-01' }))
        expect(report).toEqual({ dialogs: 1, inputs, changed: 0, skipped: 0, truncated: false, changes: [] })
        const other = { ...settings, operator_mode: 'semi_auto', burst: { window_seconds: 2 } }
        const unedited = { settings: other, baseline: other, since: '2026-01-01' }
        expect(await ok(service.call('POST', `${dialog.tenantPath}/replay`, unedited))).toMatchObject({
          changed: 0,
          skipped: 0,
        })
        await service.call('DELETE', dialog.path)
      }),
      { seed: Number(process.env.SEED ?? 2) + DATABASES.indexOf(database), numRuns: Number(process.env.RUNS ?? 30) },
    )
    expect([...TYPES, ...REASONS].filter((name) => !reached.has(name))).toEqual([])
  })
})
