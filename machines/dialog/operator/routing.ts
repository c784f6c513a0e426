// Where a proposal goes. The first transition whose guard holds takes it.
import { dialogSetup } from '../setup.js'
import { HANDED_OVER, oweAnswer, ROUTE, raise, SKIP_UNPROMPTED, use } from '../transitions.js'

const REPLY = use('letOut', { rule: 'route.auto' })
const RELEASED = raise('plan.released')
const HOLD = ['holdDraft', raise('client.kept_waiting')] as const
const DRAFT = { target: '.operator_approval', actions: HOLD } as const

/** Whether the bot has anything to say. */
const WHO_ANSWERS = [
  { ...SKIP_UNPROMPTED, guard: 'isUnpromptedInManual' },
  {
    ...SKIP_UNPROMPTED,
    guard: 'isUnpromptedWithNoWriter',
    description: 'No model is connected, so a follow-up or a payment reminder is skipped.',
  },
  {
    guard: 'hasTeamToStart',
    description: 'An action plan starts. Its first agent may raise the mode, so the proposal is routed afresh.',
    actions: ['startTeam', raise('turn.changed'), ROUTE],
  },
  {
    guard: 'asksForPerson',
    description: 'The message has a phrase that calls a person, which becomes the goal.',
    actions: ['proposeAskedPerson', ROUTE],
  },
  {
    guard: 'goalIsEscalate',
    description: 'The goal is to call a person.',
    meta: { label: 'goal is to escalate → call a person' },
    target: '.escalation.unclaimed',
    actions: ['escalate', HANDED_OVER],
  },
  {
    guard: 'inManual',
    description: 'In manual mode the bot only notifies, and any draft is dropped.',
    meta: { label: 'manual mode → only notify' },
    target: '.idle',
    actions: ['leaveToOperator', oweAnswer('manual'), 'dropDraft', raise('client.left_waiting')],
  },
  {
    guard: 'retractsReply',
    description: 'An unsent reply is for words that the client has edited away, and for nothing else.',
    actions: ['takeBackReply', 'dropTakenBack', ROUTE],
  },
  {
    guard: 'retractsPart',
    description: 'An edit asks for nothing, so what waits to be said loses what the old words brought to it.',
    actions: ['retractPart', ROUTE],
  },
  {
    guard: 'hasNothingForClient',
    description: 'There is nothing to say, so only internal actions run.',
    actions: use('letOut', { rule: 'route.no_reply' }),
  },
] as const

/** What it says, and when. */
const WHAT_AND_WHEN = [
  {
    guard: 'supersedesReply',
    description: 'A burst or an edit takes back the last reply, which is known to be unsent.',
    actions: ['takeBackReply', ROUTE],
  },
  {
    guard: 'needsChecking',
    description: 'Governance checks the reply, and what it chooses is routed afresh.',
    actions: ['checkProposal', ROUTE],
  },
  {
    guard: 'withdrawsDraft',
    description: 'The message waits for more, and so does what the pending draft would have answered.',
    target: '.idle',
    actions: [use('joinBurst', { withDraft: true }), raise('burst.grew')],
  },
  {
    guard: 'joinsBurst',
    description: 'The message waits for more. Its internal actions go at once.',
    actions: [use('joinBurst', { withDraft: false }), raise('burst.grew')],
  },
  {
    guard: 'hasTakenBack',
    description: 'The edit also answers what the superseded reply would have.',
    actions: ['addTakenBack', ROUTE],
  },
] as const

/** Whether a person reads it first. */
const WHO_APPROVES = [
  { guard: 'isFallback', description: "Governance's holding reply always waits for approval.", ...DRAFT },
  {
    guard: 'exceedsAgentReplyLimit',
    description: 'The agent has used up its replies in a row.',
    target: '.escalation.unclaimed',
    actions: ['escalateReplyLimit', HANDED_OVER],
  },
  {
    guard: 'passesDraft',
    description: 'In auto, a reply that needs no approval goes out, and a draft that a rule required stays.',
    actions: ['keepDialogOpen', REPLY, RELEASED],
  },
  {
    guard: 'draftKeepsDeadline',
    description: 'It takes the place of the pending draft, whose timer runs on.',
    actions: HOLD,
  },
  { guard: 'asksForPayment', description: "The bot's words ask for a payment, which a person must approve.", ...DRAFT },
  {
    guard: 'hasNoWriter',
    description: 'No model is connected, so an operator writes the reply, in any mode.',
    ...DRAFT,
  },
  {
    guard: 'needsApprovalByRule',
    description: 'A rule requires approval of this goal, stage, price or word, in any mode.',
    ...DRAFT,
  },
  {
    guard: 'isWaived',
    description: 'In semi_auto, a waived goal goes out unless it is picked for a spot check.',
    actions: [use('letOut', { rule: 'route.waived' }), RELEASED],
  },
  {
    guard: 'inSemiAuto',
    description: 'In semi_auto the reply waits for approval.',
    meta: { label: 'semi_auto mode → hold a draft' },
    ...DRAFT,
  },
  { guard: 'replacesDraft', description: 'It takes the place of a draft, so it is one too.', ...DRAFT },
  { guard: 'isOnlyReply', description: 'The bot replies by itself, and nothing else follows.', actions: REPLY },
  {
    description:
      "The bot replies by itself, which may close the dialog, end an agent's turn or answer a waiting client.",
    meta: { label: 'auto mode → the bot replies' },
    actions: [REPLY, RELEASED],
  },
] as const

export const { on: routingTransitions } = dialogSetup.createStateConfig({
  on: { proposal: [...WHO_ANSWERS, ...WHAT_AND_WHEN, ...WHO_APPROVES] },
})
