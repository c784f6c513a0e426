import fc from 'fast-check'
import { expect, test } from 'vitest'
import { writeDialogState } from '../../src/dialogs/state.js'
import { MAX_STATE_BYTES } from '../../src/dialogs/state-size.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { asking, withActions } from '../support/plans.js'
import { namedPlanId, randomSettings, randomStory } from '../support/random-dialogs.js'

const bytesOf = (dialog) => Buffer.byteLength(writeDialogState(dialog.state))
const file = (name, bytes) => ({ type: 'send_file', name, data: 'x'.repeat(bytes) })
const names = (actions) => actions.map(({ action_config }) => action_config.name)

test('a draft keeps the latest actions that fit, and the history has the others as withheld', () => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
  dialog.say(withActions(file('small', 10), file('first', 900_000)))
  dialog.say()
  expect(names(dialog.view.pending.held_actions)).toEqual(['small', 'first'])
  dialog.say(withActions(file('second', 900_000)))
  expect(names(dialog.view.pending.held_actions)).toEqual(['small', 'second'])
  expect(names(dialog.last.withheld_actions)).toEqual(['first'])
})

test('a full dialog refuses a large input, and still takes small ones', () => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
  dialog.say(withActions(file('first', 900_000)))
  // As the first release may have left it.
  dialog.state.memory.draft.heldActions.push(...withFiles(dialog.view.pending.held_actions[0], 5))
  const { plan_id } = dialog.view.pending
  expect(dialog.attempt('draft.ready', { plan_id, text: 'x'.repeat(100_000) })).toMatchObject({
    code: 'dialog_full',
    detail: expect.stringContaining('the limit is 3 MiB'),
  })
  dialog.send('draft.ready', { plan_id, text: 'Here they are' })
  expect(names(dialog.decide('operator.approve').actions_to_execute)).toHaveLength(6)
})

function withFiles(action, count) {
  return Array.from({ length: count }, (_, name) => ({ ...action, action_config: { ...action.action_config, name } }))
}

/** Each puts most of a body where the memory may keep it. */
const PADDINGS = [
  (pad) => withActions({ type: 'send_file', pad }),
  (pad) => withActions({ type: 'notify_operator', [pad.slice(0, 8)]: pad }),
  (pad) => asking(pad),
  (pad) => ({ funnel: { response: { type: 'present_and_confirm', template_id: pad } } }),
  (pad) => ({ text: pad, media: { type: pad, caption: pad }, funnel: { current_stage: pad } }),
]

test('no story of large inputs grows the state past its bound', () => {
  let largest = 0
  const play = (settings, moves, offset) => {
    const dialog = new MemoryDialog(settings)
    for (const [at, move] of moves.entries()) {
      const pad = `${at}`.padEnd(900_000, 'x')
      const planIds = dialog.history.flatMap(({ plan }) => plan?.plan_id ?? [])
      if (move.say) dialog.say({ ...move.say, ...PADDINGS[(at + offset) % PADDINGS.length](pad) })
      else if (move.wait) dialog.pass(move.wait)
      else {
        const large = { reason: pad, data: pad, ...(move.type === 'draft.ready' && { text: pad }) }
        dialog.attempt(move.type, { plan_id: namedPlanId(move, planIds, dialog.view), ...move.fields, ...large })
      }
      dialog.history = dialog.history.slice(-4)
      largest = Math.max(largest, bytesOf(dialog))
      expect(largest).toBeLessThanOrEqual(MAX_STATE_BYTES)
    }
  }
  fc.assert(fc.property(randomSettings, randomStory({ minLength: 30, maxLength: 30 }), fc.nat(4), play), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 10),
    endOnFailure: true,
  })
  expect(largest).toBeGreaterThan(MAX_STATE_BYTES / 2)
})
