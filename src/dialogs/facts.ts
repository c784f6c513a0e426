// What the chart is told about an input, since it can look nothing up itself.
import { closes } from '../../machines/action-kinds.js'
import { DEFAULT_WIRING, type InputFacts, type NamedPlan, type Wiring } from '../../machines/dialog/context.js'
import type { Team } from '../../machines/team.js'
import type { Settings } from '../contract/settings.js'
import { withoutForbidden } from '../planning/action-planner.js'
import type { Stopwatch } from '../planning/propose.js'
import { calendarOf } from './calendar.js'
import type { Input, StoredReceipt } from './input.js'
import {
  actionsStillDue,
  isSuperseded,
  lacksSuccessor,
  maySend,
  noticeIn,
  reachesClient,
  type StoredPlan,
} from './may-send.js'
import { planIdAt } from './plan-id.js'
import type { DialogState } from './state.js'

export interface StepEnvironment {
  dialogId: string
  settings: Settings
  /** By default, that of a tenant with no connections. */
  wiring?: Wiring | undefined
  nowMs: number
  /** A random UUID, from which this step's ids are made. */
  nonce: string
  /** The action plan that the dialog is on, or that this input would start. */
  team?: Team | null
  /** What is on record under the input's `receiptKeyOf`. */
  receipt?: StoredReceipt | null
  /** The plan under the input's `namedPlanIdOf`. */
  namedPlan?: StoredPlan | null
  time?: Stopwatch
}

function named(stored: StoredPlan, state: DialogState, settings: Settings): NamedPlan {
  const { seq, author, plan } = stored
  const tells = plan.actions_to_execute.some(
    (action) => action.action_type === 'notify_operator' || (action.client_facing && !closes(settings, action)),
  )
  return {
    seq,
    author,
    tellsSomeone: plan.should_respond || tells,
    reachesClient: reachesClient(stored),
    maySend: maySend(stored, state, settings),
    hasReply: plan.should_respond,
    approvedText: plan.approved_text,
    reasonCode: plan.reason_code,
    isSuperseded: isSuperseded(stored, state, settings),
    lacksSuccessor: lacksSuccessor(stored, state),
    goal: plan.response_goal,
    actions: withoutForbidden(actionsStillDue(stored, state), settings).actions.filter(
      (action) => action.client_facing,
    ),
    source: stored.answers ?? null,
    alsoAnswers: plan.also_answers,
    noticeText: noticeIn(plan)?.text ?? null,
  }
}

export function factsOf(
  before: DialogState,
  input: Input,
  env: StepEnvironment,
  timer: { name: string; dueMs: number } | null,
): InputFacts {
  // Instances' clocks differ a little, and a dialog's time must not run backwards.
  const nowMs = Math.max(timer?.dueMs ?? env.nowMs, before.atMs)
  const seq = before.version + 1
  const given =
    input.kind === 'message' ? input.message.trace_id : input.kind === 'event' ? input.event.trace_id : undefined
  const inherited = input.kind === 'message' ? undefined : before.memory.message?.traceId
  return {
    nowMs,
    noticedMs: timer?.name === 'follow_up' ? Math.max(env.nowMs, nowMs) : nowMs,
    dialogId: env.dialogId,
    seq,
    planId: planIdAt(env.nonce, seq),
    traceId: given ?? inherited ?? env.nonce,
    policy: env.settings,
    wiring: env.wiring ?? DEFAULT_WIRING,
    calendar: calendarOf(env.settings.hours),
    team: env.team ?? null,
    receipt: env.receipt ?? null,
    namedPlan: env.namedPlan ? named(env.namedPlan, before, env.settings) : null,
    govern: null,
    longestDelayMs: null,
  }
}
