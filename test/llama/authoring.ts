import assert from 'node:assert/strict'
import { NO_AUTHOR } from '../../machines/model-author-context.js'
import { openSteps } from '../../src/action-plans/authoring.js'
import { interviewRequest, sectionRequest } from '../../src/authoring/requests.js'
import { rejection, stepPlan } from '../../src/authoring/step.js'

const CLERK = { agent_name: 'Clerk', agent_type: 'worker', objective: 'Help', human_interaction: 'context' }
const SMALL_PLAN = {
  PatternSelection: { workflows: [{ name: 'Desk', pattern_id: 6 }] },
  WorkflowStrategy: { workflow_name: 'Desk', modules: [{ module_index: 0, module_name: 'Help' }] },
  ModuleAgents: [{ module_index: 0, agents: [CLERK] }],
  TechnicalBlueprint: {},
}

/** The requests of one plan: each as it is first sent, and as it goes back with findings. */
export function authoringRequests() {
  const turns = [
    ['owner', 'A repair desk'],
    ['owner', 'With bookings'],
    ['model', 'Which devices?'],
    ['owner', 'Tablets'],
  ]
  const interview = turns.map(([from, text]) => ({ from, text }))
  const requests = { Interview: [interviewRequest({ ...NO_AUTHOR, interview })] }
  const after = (state, input) => stepPlan(state, input, 0).state
  let state = after(null, { type: 'message', text: 'A repair desk', id: null })
  state = after(state, { type: 'interview.answered', question: null, requirements: 'Repairs' })
  for (const [section, value] of Object.entries(SMALL_PLAN)) {
    const [step] = openSteps(state)
    const mending = after(state, rejection(section, '{}', [{ path: section, message: 'is missing' }]))
    requests[step.schema] = [state, mending].map((each) => sectionRequest(each, step, null))
    state = after(state, { type: 'section.written', section, value, lastVersion: null })
  }
  assert.equal(state.value, 'awaiting_approval')
  return requests
}
