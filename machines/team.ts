// What the dialog chart needs to know of an approved action plan.

export type HumanInteraction = 'none' | 'context' | 'approval' | 'feedback' | 'single'

export interface AgentTool {
  name: string
  integration: string | null
  purpose: string
  interaction_mode: string
}

/** One of an agent's own `handoff_rules`. The agent judges the condition: the service does not. */
export interface HandoffRule {
  /** `handoff` is `agent.handoff`, `finish` is an `agent.done` that ends the plan, and `wait` keeps the turn. */
  action: 'handoff' | 'wait' | 'finish'
  /** Null unless the action is `handoff`. */
  to: string | null
  /** Null means once the agent's work is done. */
  condition: string | null
}

/** The agent in turn, as plans and dialog views show it. */
export interface Agent {
  agent_name: string
  agent_type: string
  objective: string
  module_index: number
  module_name: string
  human_interaction: HumanInteraction
  generation_mode: string | null
  agent_tools: AgentTool[]
  /** Only in a plan that has `handoff_rules`. */
  handoff_rules?: HandoffRule[]
}

/** Whose turn it is: a position in the compiled chart. It is stored with the dialog. */
export interface Turn {
  module: number
  agent: number
}

/** One approved version of an action plan. Every move is decided by its compiled chart. */
export interface Team {
  readonly name: string
  readonly version: number
  /** How many agents it has. One that is in several modules counts in each. */
  readonly size: number
  readonly firstTurn: Turn
  agentAt(turn: Turn): Agent
  /** The agent's `max_consecutive_auto_reply`, raised for a `single` agent that keeps the turn. */
  replyLimitAt(turn: Turn): number
  /** The values of `to` that `handOff` accepts from this turn, `operator` included where it applies. */
  allowedHandoffs(turn: Turn): string[]
  /** `operator` escalates the dialog. */
  handOff(turn: Turn, to: string): Turn | 'operator' | 'refused'
  /** Where the agent's rules lead once it is done, or else the next module's first turn. Null ends the plan. */
  finishModule(turn: Turn): Turn | null
  /** The turn once a reply has gone out: the same object unless a `single` agent passes it, and null after the last. */
  afterReply(turn: Turn): Turn | null
}
