import { INITIAL_CONTEXT } from './context.js'
import { operatorRegion } from './operator-region.js'
import { dialogSetup } from './setup.js'
import { callbackRegion, paymentRegion } from './wait-regions.js'

const toAuto = { guard: 'modeIsAuto', target: 'auto' } as const
const toSemiAuto = { guard: 'modeIsSemiAuto', target: 'semi_auto' } as const
const toManual = { guard: 'modeIsManual', target: 'manual' } as const

const modeRegion = dialogSetup.createStateConfig({
  description:
    "The override, else the channel account's mode, else the tenant's. A message may ask for a stricter one. " +
    'VIP, high priority or an approval agent raises auto to semi_auto.',
  initial: 'auto',
  // Handled in a region, so that the operator region sees the same event.
  on: { 'mode.set': { actions: 'setOverride' }, 'vip.set': { actions: 'setVip' } },
  states: {
    auto: { id: 'auto', description: 'The bot answers by itself.', always: [toSemiAuto, toManual] },
    semi_auto: {
      id: 'semi_auto',
      description: 'The bot drafts, and an operator approves.',
      always: [toAuto, toManual],
    },
    manual: { id: 'manual', description: 'Operators answer, and the bot only notifies.', always: [toAuto, toSemiAuto] },
  },
})

const agentChecks = [
  { guard: 'hasNoActionPlan', actions: 'refuseNoActionPlan' },
  { guard: 'isFromAnotherTurn', actions: 'refuseOtherTurn' },
] as const

const failureChecks = [
  { guard: 'isUnknownPlan', actions: 'refuseUnknownPlan' },
  { guard: 'isOnRecord', actions: 'markDuplicate' },
] as const

const open = dialogSetup.createStateConfig({
  type: 'parallel',
  description: 'Four regions run side by side, since a client can owe a payment while a draft waits.',
  on: {
    message: { actions: 'takeMessage' },
    'escalation.requested': { actions: 'proposeEscalation' },
    'delivery.failed': [...failureChecks, { actions: 'proposeEscalationOfFailure' }],
    'agent.handoff': [
      ...agentChecks,
      { guard: 'patternRefuses', actions: 'refuseHandoff' },
      { guard: 'handsToOperator', actions: 'handOffToOperator' },
      { guard: 'exceedsHandoffLimit', actions: 'escalateHandoffChain' },
      { actions: 'handOff' },
    ],
    'agent.done': [...agentChecks, { actions: 'finishModule' }],
    'operator.release': { actions: 'refuseNotEscalated' },
    'operator.close': { target: 'closed', actions: 'closeByOperator' },
    'plan.closes': { target: 'closed' },
  },
  states: { mode: modeRegion, operator: operatorRegion, payment: paymentRegion, callback: callbackRegion },
})

const reopen = { target: 'open', actions: 'handleReopened' } as const

const closed = dialogSetup.createStateConfig({
  description: 'Nothing is awaited. An event that reopens the dialog is then handled as in an open one.',
  entry: 'endEveryWait',
  on: {
    message: reopen,
    'operator.takeover': reopen,
    'operator.reply': reopen,
    'escalation.requested': reopen,
    'payment.requested': reopen,
    'callback.requested': reopen,
    // Nobody would otherwise see that a closing reply, or the notice of a late payment, never went out.
    'delivery.failed': [...failureChecks, { guard: 'planIsStillOwed', ...reopen }, { actions: 'refuseClosed' }],
    'mode.set': { actions: 'setOverride' },
    'vip.set': { actions: 'setVip' },
    'operator.release': { actions: 'refuseClosed' },
    'operator.close': { actions: 'refuseClosed' },
    'agent.*': { actions: 'refuseClosed' },
  },
})

export const dialogMachine = dialogSetup.createMachine({
  id: 'dialog',
  description: 'One customer chat. The transitions here take the events that no active state took.',
  context: INITIAL_CONTEXT,
  initial: 'open',
  on: {
    'draft.ready': { actions: 'refuseStalePlan' },
    'operator.approve': { actions: 'refuseStalePlan' },
    'operator.reject': { actions: 'refuseStalePlan' },
    'payment.confirmed': [
      { guard: 'conflictsWithRecord', actions: 'notifyOfConflict' },
      { guard: 'isOnRecord', actions: 'markDuplicate' },
      { actions: 'keepPayment' },
    ],
    'payment.failed': { actions: 'recordOnly' },
    'payment.cancelled': { actions: 'recordOnly' },
    'callback.received': [{ guard: 'isOnRecord', actions: 'markDuplicate' }, { actions: 'keepCallback' }],
  },
  states: { open, closed },
})
