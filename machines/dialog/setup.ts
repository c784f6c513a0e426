import { setup, stateIn } from 'xstate'
import { agentActions } from './actions/agents.js'
import { draftActions } from './actions/drafts.js'
import { operatorActions } from './actions/operators.js'
import { refusalActions } from './actions/refusals.js'
import { routingActions } from './actions/routing.js'
import { waitActions } from './actions/waits.js'
import type { DialogContext } from './context.js'
import { delays } from './delays.js'
import type { DialogEvent, DialogOutput } from './events.js'
import { guards } from './guards.js'

export const dialogSetup = setup({
  types: {} as { context: DialogContext; events: DialogEvent; emitted: DialogOutput },
  actions: {
    ...routingActions,
    ...draftActions,
    ...operatorActions,
    ...waitActions,
    ...agentActions,
    ...refusalActions,
  },
  guards: {
    ...guards,
    inAuto: stateIn('#auto'),
    inSemiAuto: stateIn('#semi_auto'),
    inManual: stateIn('#manual'),
    hasPendingDraft: stateIn('#operator_approval'),
  },
  delays,
})
