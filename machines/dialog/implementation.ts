// What the chart's names mean. The `js` export carries this file, bundled, so that it runs by the same code.
import { and, raise, stateIn } from 'xstate'
import { agentEffects, agentGuards } from './agents/effects.js'
import { answerEffects, answerGuards } from './answer/effects.js'
import type { DialogContext } from './context.js'
import { commonEffects, type GuardArgs } from './effects.js'
import { type DialogEvent, RAISED, type RaisedType } from './events.js'
import { modeEffects, modeGuards } from './mode/effects.js'
import { draftEffects } from './operator/draft-effects.js'
import { draftPaymentEffects, draftPaymentGuards } from './operator/draft-payment.js'
import { editEffects, editGuards } from './operator/edit-effects.js'
import { escalationEffects } from './operator/escalation-effects.js'
import { draftGuards, escalationGuards, isPlainReply, routingGuards } from './operator/guards.js'
import { routingEffects } from './operator/routing-effects.js'
import { refusalEffects } from './refusals.js'
import { replyEffects, replyGuards } from './replies/effects.js'
import { burstEffects, burstGuards } from './schedule/burst-effects.js'
import { noticeEffects, noticeGuards } from './schedule/notice-effects.js'
import { quietEffects, quietGuards } from './schedule/quiet-effects.js'
import { askEffects, askGuards } from './waits/ask-effects.js'
import { waitEffects, waitGuards } from './waits/effects.js'
import { linkEffects, linkGuards } from './waits/link-effects.js'
import { settleEffects, settleGuards } from './waits/settle-effects.js'

export { delays } from './delays.js'

export const actions = {
  raise: raise<DialogContext, DialogEvent, DialogEvent, { type: RaisedType }>((_args, event) => event),
  raiseAgain: raise<DialogContext, DialogEvent, DialogEvent, undefined>(({ event }) => event),
  ...commonEffects,
  ...modeEffects,
  ...routingEffects,
  ...draftEffects,
  ...draftPaymentEffects,
  ...escalationEffects,
  ...waitEffects,
  ...answerEffects,
  ...replyEffects,
  ...askEffects,
  ...settleEffects,
  ...editEffects,
  ...linkEffects,
  ...burstEffects,
  ...noticeEffects,
  ...quietEffects,
  ...agentEffects,
  ...refusalEffects,
}

const NOBODY_WAITS = stateIn<DialogContext, DialogEvent, unknown>('#dialog.open.answer.idle')

export const guards = {
  ...modeGuards,
  ...routingGuards,
  ...draftGuards,
  ...draftPaymentGuards,
  ...escalationGuards,
  ...waitGuards,
  ...answerGuards,
  ...replyGuards,
  ...askGuards,
  ...settleGuards,
  ...editGuards,
  ...linkGuards,
  ...burstGuards,
  ...noticeGuards,
  ...quietGuards,
  ...agentGuards,
  isFromOutside: ({ event }: GuardArgs): boolean => !RAISED.includes(event.type as RaisedType),
  isPlainReply,
  // Most messages end here, and are spared a round of the chart that would find nothing to do.
  isOnlyReply: and<DialogContext, DialogEvent, [typeof NOBODY_WAITS, 'isPlainReply']>([NOBODY_WAITS, 'isPlainReply']),
  inAuto: stateIn<DialogContext, DialogEvent, undefined>('#auto'),
  inSemiAuto: stateIn<DialogContext, DialogEvent, undefined>('#semi_auto'),
  inManual: stateIn<DialogContext, DialogEvent, undefined>('#manual'),
}
