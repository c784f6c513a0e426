// What XState does with an event depends only on the state, the event's type and what each guard answers. So it is
// asked once for each such path, and after that only the path's own guards and effects run.
import type { StateValue } from 'xstate'
import { type Advanced, type ChartState, sharedValue, startTimer } from '../durable.js'
import { dialogMachine } from './chart.js'
import type { DialogContext } from './context.js'
import { delays } from './delays.js'
import { contextAfter } from './effects.js'
import type { DialogEvent } from './events.js'
import type { DialogOutput } from './outputs.js'
import { type Move, trace } from './trace.js'

/** About 5 MB. Past it, all are forgotten and learnt again. */
const MAX_MOVES = 40_000

type State = ChartState<DialogContext>
type Result = Advanced<DialogContext, DialogOutput>

interface Fork {
  move: Move
  /** What follows the move, and for a guard what follows if it holds. */
  next: Fork | undefined
  otherwise: Fork | undefined
}

/** Undefined where a guard answers as it never has at that point. */
function follow(first: Fork | undefined, state: State, event: DialogEvent, nowMs: number): Result | undefined {
  let { context } = state
  const timers = { ...state.timers }
  const outputs: DialogOutput[] = []
  let fork = first
  while (fork) {
    const { move, next, otherwise } = fork
    fork = next
    if (move.kind === 'guard') {
      if (!move.test({ context, event: move.raised ?? event }, move.params)) fork = otherwise
    } else if (move.kind === 'effect') {
      const outcome = move.decide(context, move.raised ?? event, move.params)
      context = contextAfter(context, outcome)
      if (outcome.output) outputs.push(...outcome.output)
    } else if (move.kind === 'start') startTimer(timers, move.timer, delays[move.timer]({ context }), nowMs)
    else if (move.kind === 'stop') delete timers[move.timer]
    else return { state: { value: move.value, context, timers }, outputs }
  }
  return undefined
}

export class KnownPaths {
  readonly #firstForks = new Map<StateValue, Map<string, Fork>>()
  #size = 0

  constructor(private readonly maxMoves: number = MAX_MOVES) {}

  /** The same as `advance(dialogMachine, …)`, in a fraction of the time. */
  advance(state: State, event: DialogEvent, nowMs: number): Result {
    const value = sharedValue(dialogMachine, state.value)
    const result =
      follow(this.#firstForks.get(value)?.get(event.type), state, event, nowMs) ??
      follow(this.#learn(value, event.type, trace(state, event)), state, event, nowMs)
    if (!result) throw new Error(`A guard gave two answers about one ${event.type}`)
    return result
  }

  #learn(value: StateValue, type: string, moves: Move[]): Fork {
    if (this.#size > this.maxMoves) {
      this.#firstForks.clear()
      this.#size = 0
    }
    const byType = this.#firstForks.get(value) ?? new Map<string, Fork>()
    const first = byType.get(type) ?? this.#fork(moves[0] as Move)
    this.#firstForks.set(value, byType.set(type, first))
    let fork = first
    for (const [at, following] of moves.slice(1).entries()) {
      const move = moves[at] as Move
      const branch = move.kind === 'guard' && !move.held ? 'otherwise' : 'next'
      fork[branch] ??= this.#fork(following)
      fork = fork[branch]
    }
    return first
  }

  #fork(move: Move): Fork {
    this.#size++
    return { move, next: undefined, otherwise: undefined }
  }
}

export const dialogPaths: KnownPaths = new KnownPaths()
