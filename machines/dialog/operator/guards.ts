import { clientFacing, closes } from '../../action-kinds.js'
import { routingOf } from '../context.js'
import type { GuardArgs } from '../effects.js'
import type { FieldKinds } from '../event-table.js'
import { fieldOf, isReport, operatorOf } from '../events.js'
import { effectiveMode, ownMode } from '../mode/rules.js'
import { isForbidden } from '../policy.js'
import { draftStandsAside, isGathering } from '../schedule/burst-effects.js'
import { watchesSilence } from '../schedule/quiet-effects.js'
import { draftIsOutdated, isUnprompted } from '../unsaid.js'
import { isPickedForCheck, isWaivable, lacksWriter, requiredBy } from './approval-rules.js'
import { maxRedrafts } from './draft-effects.js'
import { phraseIn } from './routing-effects.js'

function closesDialog({ context }: GuardArgs): boolean {
  const { policy } = context.facts
  return routingOf(context).proposal.actions.some((action) => closes(policy, action) && !isForbidden(policy, action))
}

export function isPlainReply(args: GuardArgs): boolean {
  return args.context.memory.team === null && !closesDialog(args) && !watchesSilence(args.context)
}

export const routingGuards = {
  isFromClient: ({ context }: GuardArgs): boolean => routingOf(context).source.type === 'message',
  goalIsEscalate: ({ context }: GuardArgs): boolean => routingOf(context).proposal.goal?.type === 'escalate',
  answersClient: ({ context }: GuardArgs): boolean =>
    routingOf(context).proposal.reply && !isUnprompted(routingOf(context).source),
  isUnprompted: ({ context }: GuardArgs): boolean => isUnprompted(routingOf(context).source),
  isUnpromptedInManual: ({ context }: GuardArgs): boolean =>
    isUnprompted(routingOf(context).source) && effectiveMode(context) === 'manual',
  isUnpromptedWithNoWriter: ({ context }: GuardArgs): boolean =>
    lacksWriter(context) && isUnprompted(routingOf(context).source),
  hasNoWriter: ({ context }: GuardArgs): boolean => lacksWriter(context),
  asksForPerson: ({ context }: GuardArgs): boolean => phraseIn(context) !== undefined,
  hasNothingForClient: ({ context }: GuardArgs): boolean => {
    const { reply, actions } = routingOf(context).proposal
    const prolongsBurst = context.memory.burst !== null && isGathering(context)
    return !reply && !prolongsBurst && clientFacing(context.facts.policy, actions).length === 0
  },
  needsChecking: ({ context }: GuardArgs): boolean =>
    routingOf(context).unchecked !== null && routingOf(context).proposal.reply,
  isFallback: ({ context }: GuardArgs): boolean => routingOf(context).proposal.replacedBy === 'fallback',
  needsApprovalByRule: ({ context }: GuardArgs): boolean => requiredBy(context) !== undefined,
  passesDraft: ({ context }: GuardArgs): boolean => {
    if (!draftStandsAside(context) || draftIsOutdated(context.memory)) return false
    const { withdrawn, payment } = routingOf(context)
    return !(requiredBy(context) || withdrawn || payment || lacksWriter(context))
  },
  isWaived: ({ context }: GuardArgs): boolean =>
    isWaivable(context) && effectiveMode(context) === 'semi_auto' && !isPickedForCheck(context),
  replacesDraft: ({ context }: GuardArgs): boolean =>
    context.memory.draft !== null || routingOf(context).withdrawn !== undefined,
  closesDialog,
}

function makesModeManual({ context: { memory, facts }, event }: GuardArgs): boolean {
  return ownMode({ ...memory, modeOverride: fieldOf(event, 'mode') ?? null }, facts.policy) === 'manual'
}

function draftIsUnprompted({ context }: GuardArgs): boolean {
  return isUnprompted(context.memory.draft?.source)
}

function leavesWordsToNobody({ context: { memory, facts }, event }: GuardArgs): boolean {
  const { draft } = memory
  return !facts.wiring.hasWriter && draft?.reply === true && (fieldOf(event, 'text') ?? draft.text) === null
}

export const draftGuards = {
  leavesWordsToNobody,
  draftIsUnprompted,
  makesModeManual,
  manualDropsUnprompted: (args: GuardArgs): boolean => draftIsUnprompted(args) && makesModeManual(args),
  isNotPendingPlan: ({ context: { memory }, event }: GuardArgs): boolean =>
    (fieldOf(event, 'plan_id') ?? memory.draft?.planId) !== memory.draft?.planId,
  wordsPendingDraft: ({
    context: {
      memory: { draft },
    },
    event,
  }: GuardArgs): boolean =>
    draft?.reply === true &&
    draft.text === null &&
    fieldOf(event, 'text') !== undefined &&
    (fieldOf(event, 'plan_id') ?? draft.planId) === draft.planId,
  draftHasNoReply: ({ context }: GuardArgs): boolean => context.memory.draft?.reply === false,
  draftHasNoText: ({ context }: GuardArgs): boolean => context.memory.draft?.text === null,
  repeatsDraftText: ({ context, event }: GuardArgs): boolean =>
    (fieldOf(event, 'text') ?? '') === context.memory.draft?.text,
  rejectsAndThen: ({ event }: GuardArgs, { then }: { then: FieldKinds['afterRejection'] }): boolean =>
    (fieldOf(event, 'then') ?? 'drop') === then,
  isOutOfRedrafts: ({ context }: GuardArgs): boolean =>
    (context.memory.draft?.rejectedPlanIds.length ?? 0) >= maxRedrafts(context),
  draftKeepsDeadline: ({ context: { memory, facts } }: GuardArgs): boolean =>
    memory.draft?.deadlineMs != null && facts.policy.approval.on_timeout !== 'approve',
  timeoutDrops: ({ context }: GuardArgs): boolean => context.facts.policy.approval.on_timeout === 'drop',
  timeoutMayApprove: ({ context, event }: GuardArgs): boolean =>
    context.facts.policy.approval.on_timeout === 'approve' &&
    effectiveMode(context) !== 'manual' &&
    context.memory.draft?.needsPerson === false &&
    !leavesWordsToNobody({ context, event }),
}

export const escalationGuards = {
  isAssignedToAnother: ({ context: { memory }, event }: GuardArgs): boolean => {
    const isOpenToAll = fieldOf(event, 'force') || isReport(event) || event.type === 'operator.note'
    return !isOpenToAll && memory.assignee !== null && operatorOf(event) !== memory.assignee
  },
  isUnknownPlan: ({ context }: GuardArgs): boolean => context.facts.namedPlan === null,
  isDeadPlan: ({ event }: GuardArgs): boolean => fieldOf(event, 'dead') === true,
  planIsStillOwed: ({ context: { memory, facts } }: GuardArgs): boolean => {
    const { namedPlan: named } = facts
    if (!named?.tellsSomeone || named.author === 'draft') return false
    return named.author === 'person' || named.seq > memory.silencedSeq
  },
  failsLatestReply: ({ context: { memory, facts } }: GuardArgs): boolean =>
    facts.namedPlan?.author === 'person' && facts.namedPlan.seq === memory.silencedSeq && facts.receipt === null,
}
