import { clientFacing, closes, type Kinds } from '../action-kinds.js'
import type { Plan } from '../vocabulary.js'
import { handoffTarget, MAX_HANDOFFS } from './actions/agents.js'
import { maxRedrafts } from './actions/drafts.js'
import { moneyDiffers, moneyOf, waitIdOf } from './actions/waits.js'
import { agentReplyLimit, type DialogContext, type ExternalWaitDetails } from './context.js'
import { type DialogEvent, isReport } from './events.js'
import { effectiveMode, ownMode } from './mode.js'

interface Args {
  context: DialogContext
  event: DialogEvent
}

function isAwaited(wait: ExternalWaitDetails | null, { context, event }: Args): boolean {
  return wait !== null && context.moment.receipt === null && (wait.id === null || wait.id === waitIdOf(event))
}

function rejectsWith({ event }: Args, then: string): boolean {
  return event.type === 'operator.reject' && event.then === then
}

function tellsSomeone(kinds: Kinds, { should_respond: hasReply, actions_to_execute: actions }: Plan): boolean {
  return (
    hasReply ||
    actions.some(
      (action) => action.action_type === 'notify_operator' || (action.client_facing && !closes(kinds, action)),
    )
  )
}

export const guards = {
  modeIsAuto: ({ context }: Args): boolean => effectiveMode(context) === 'auto',
  modeIsSemiAuto: ({ context }: Args): boolean => effectiveMode(context) === 'semi_auto',
  modeIsManual: ({ context }: Args): boolean => effectiveMode(context) === 'manual',
  makesModeManual: ({ context: { memory, moment }, event }: Args): boolean =>
    event.type === 'mode.set' && ownMode({ ...memory, modeOverride: event.mode }, moment.policy) === 'manual',

  isFromClient: ({ event }: Args): boolean => event.type === 'proposal' && event.source.type === 'message',
  goalIsEscalate: ({ event }: Args): boolean => event.type === 'proposal' && event.proposal.goal?.type === 'escalate',
  hasNothingForClient: ({ context, event }: Args): boolean =>
    event.type === 'proposal' &&
    !event.proposal.reply &&
    clientFacing(context.moment.policy, event.proposal.actions).length === 0,
  isFallback: ({ event }: Args): boolean => event.type === 'proposal' && event.proposal.replacedBy === 'fallback',
  exceedsAgentReplyLimit: ({ context, event }: Args): boolean =>
    event.type === 'proposal' &&
    event.proposal.reply &&
    (context.memory.team?.replies ?? 0) >= (agentReplyLimit(context) ?? Infinity),

  isNotPendingPlan: ({ context, event }: Args): boolean =>
    'plan_id' in event && event.plan_id !== context.memory.draft?.planId,
  draftHasNoReply: ({ context }: Args): boolean => context.memory.draft?.reply === false,
  draftHasNoText: ({ context }: Args): boolean => context.memory.draft?.text === null,
  repeatsDraftText: ({ context, event }: Args): boolean => 'text' in event && event.text === context.memory.draft?.text,
  asksForTakeover: (args: Args): boolean => rejectsWith(args, 'takeover'),
  asksForRedraft: (args: Args): boolean => rejectsWith(args, 'redraft'),
  asksForRedraftPastLimit: (args: Args): boolean =>
    rejectsWith(args, 'redraft') &&
    (args.context.memory.draft?.rejectedPlanIds.length ?? 0) >= maxRedrafts(args.context),
  timeoutDrops: ({ context }: Args): boolean => context.moment.policy.approval.on_timeout === 'drop',
  timeoutMayApprove: ({ context }: Args): boolean =>
    context.moment.policy.approval.on_timeout === 'approve' &&
    effectiveMode(context) !== 'manual' &&
    context.memory.draft?.needsPerson === false,

  isAssignedToAnother: ({ context, event }: Args): boolean =>
    'operator_id' in event && !event.force && !isReport(event) && event.operator_id !== context.memory.assignee,

  isAwaitedPayment: (args: Args): boolean => isAwaited(args.context.memory.payment, args),
  isAwaitedCallback: (args: Args): boolean => isAwaited(args.context.memory.callback, args),
  arrivedEarly: ({ context }: Args): boolean => context.moment.receipt?.status === 'kept',
  isOnRecord: ({ context }: Args): boolean => context.moment.receipt !== null,
  conflictsWithRecord: ({ context: { moment }, event }: Args): boolean =>
    moment.receipt !== null && moneyDiffers(moment.receipt, moneyOf(event)),

  isUnknownPlan: ({ context }: Args): boolean => context.moment.namedPlan === null,
  isDeadPlan: ({ event }: Args): boolean => event.type === 'delivery.failed' && event.dead === true,
  planIsStillOwed: ({
    context: {
      memory,
      moment: { namedPlan: named, policy },
    },
  }: Args): boolean =>
    named !== null &&
    named.author !== 'draft' &&
    (named.author === 'person' || named.seq > memory.silencedSeq) &&
    tellsSomeone(policy, named.plan),
  failsLatestReply: ({ context: { memory, moment } }: Args): boolean =>
    moment.namedPlan?.author === 'person' && moment.namedPlan.seq === memory.silencedSeq && moment.receipt === null,

  hasTeamToStart: ({ context: { memory, moment } }: Args): boolean => memory.team === null && moment.team !== null,
  hasNoActionPlan: ({ context }: Args): boolean => context.memory.team === null,
  isFromAnotherTurn: ({ context: { memory, moment } }: Args): boolean =>
    !memory.team?.turn || (moment.namedPlan?.seq ?? 0) < memory.team.sinceSeq,
  patternRefuses: ({ context, event }: Args): boolean => handoffTarget(context, event) === 'refused',
  handsToOperator: ({ context, event }: Args): boolean => handoffTarget(context, event) === 'operator',
  exceedsHandoffLimit: ({ context }: Args): boolean => (context.memory.team?.handoffs ?? 0) >= MAX_HANDOFFS,
}
