import { afterAll, beforeAll, expect, test } from 'vitest'
import { ok, openTestService } from '../support/service.js'

let service
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())

test.each([
  [[], ['new_message']],
  [[{ action_type: 'notify_operator', action_config: { type: 'new_lead' } }], ['new_message']],
  [[{ action_type: 'notify_operator', action_config: { type: 'new_message' } }], []],
])('in manual mode, given %j, the mode router adds the notices %j', async (given, added) => {
  const request = { operator_mode: 'manual', response_goal: { type: 'inform' }, actions_to_execute: given }
  const { modifications } = await ok(service.call('POST', '/elo-mode-router', request))
  expect(modifications.add_actions.map(({ action_config }) => action_config.type)).toEqual(added)
})
