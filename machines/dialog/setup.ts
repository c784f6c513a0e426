import { setup } from 'xstate'
import type { Wait } from '../vocabulary.js'
import type { DialogContext } from './context.js'
import type { DialogEvent } from './events.js'
import { actions, delays, guards } from './implementation.js'
import type { DialogOutput } from './outputs.js'

/** What is read off a dialog. A state that waits has its wait's name. */
export type DialogTag = Wait | 'unanswered' | 'needs_answer' | 'unclaimed' | 'closed'

export const dialogSetup = setup({
  types: {} as { context: DialogContext; events: DialogEvent; emitted: DialogOutput; tags: DialogTag },
  actions,
  guards,
  delays,
})
