// A tried chat lives in this tab alone, and goes on while the owner looks at another page.
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { call, problemOf, tenantPath } from '../api/http.js'
import { Cell, useCell } from '../lib/cell.js'
import { keptJson } from './kept.js'
import { NO_SIGNALS, type Signals } from './signals.js'

/** A model's own limit is ten minutes at most. */
const MODEL_TIMEOUT_MS = 630_000

export interface Step {
  message?: Record<string, unknown>
  event?: { type: string } & Record<string, unknown>
  wait_seconds?: number
  written?: Record<string, unknown>[]
}

interface Script {
  steps: Step[]
  started_at?: string | undefined
  channel?: string | undefined
  /** Of the settings under which it began. */
  revision?: string | undefined
}

interface Run {
  answer: PlaygroundAnswer | null
  isBusy: boolean
  error: unknown
}

export interface Form {
  text: string
  signals: Signals
}

export class TriedChat {
  readonly script: Cell<Script>
  readonly form: Cell<Form>
  readonly run = new Cell<Run>({ answer: null, isBusy: false, error: null })
  #running = new AbortController()
  /** The request under way brings nothing new, so a step may replace it: a step plays the whole chat too. */
  #isRereading = false

  constructor(readonly tenant: string) {
    this.script = keptJson<Script>(`chat.${tenant}`, { steps: [] })
    this.form = keptJson<Form>(`form.${tenant}`, { text: '', signals: NO_SIGNALS })
  }

  /** Does nothing while another step is under way. `onTaken` is called once the service has accepted it. */
  add(step: Step, onTaken?: () => void): void {
    const script = this.script.value
    if (this.run.value.isBusy && !this.#isRereading) return
    void this.#play({ ...script, steps: [...script.steps, step] }, onTaken)
  }

  /** The settings may have changed, or the last request may have failed. */
  refresh(): void {
    if (!this.run.value.isBusy) void this.#play(this.script.value)
  }

  /** Forgets the model's last answer, and all that came after it. */
  askAgain(): void {
    const { steps } = this.script.value
    const at = steps.findLastIndex(({ written }) => written?.length)
    const step = steps[at]
    if (!step?.written || this.run.value.isBusy) return
    const again = { ...step, written: step.written.slice(0, -1) }
    void this.#play({ ...this.script.value, steps: [...steps.slice(0, at), again] })
  }

  startOver(channel = this.script.value.channel): void {
    const { answer } = this.run.value
    const emptied = { steps: [], entries: [], transcript: [], also_sent: [], is_writing: false }
    this.script.set({ steps: [], channel })
    this.form.set({ ...this.form.value, signals: NO_SIGNALS })
    this.run.set({ ...this.run.value, answer: answer && { ...answer, ...emptied, next_timer: null, dialog: null } })
    void this.#play(this.script.value)
  }

  /** The first request leaves the model out, so the plan shows at once however slow the model is. */
  async #play(first: Script, onTaken?: () => void): Promise<void> {
    this.#running.abort()
    this.#running = new AbortController()
    const { signal } = this.#running
    this.#isRereading = first === this.script.value
    this.run.set({ ...this.run.value, isBusy: true, error: null })
    try {
      let answer = await this.#post(first, false, signal)
      this.#isRereading = false
      onTaken?.()
      while (answer.is_writing) answer = await this.#post(this.script.value, true, signal)
      this.run.set({ answer, isBusy: false, error: null })
    } catch (error) {
      if (!signal.aborted) this.run.set({ ...this.run.value, isBusy: false, error })
    }
  }

  async #post({ revision, ...script }: Script, asksModel: boolean, signal: AbortSignal): Promise<PlaygroundAnswer> {
    const answer = await call<PlaygroundAnswer>(tenantPath(this.tenant, 'playground'), {
      method: 'POST',
      body: { ...script, asks_model: asksModel },
      signal: AbortSignal.any([signal, AbortSignal.timeout(asksModel ? MODEL_TIMEOUT_MS : 30_000)]),
    })
    signal.throwIfAborted()
    const steps = script.steps.map((step, at) => ({
      ...step,
      written: answer.steps[at]?.written ?? step.written ?? [],
    }))
    const begun = steps.length > 0 && { started_at: answer.started_at, revision: revision ?? answer.revision }
    this.script.set({ steps, channel: script.channel, ...begun })
    this.run.set({ answer, isBusy: true, error: null })
    return answer
  }
}

export function isTooLong(error: unknown): boolean {
  const problem = problemOf(error)
  return problem?.status === 413 || problem?.errors?.some(({ path }) => path === 'steps') === true
}

const chats = new Map<string, TriedChat>()

/** The same chat wherever it is shown. */
export function useTriedChat(tenant: string): TriedChat {
  const chat = chats.get(tenant) ?? new TriedChat(tenant)
  chats.set(tenant, chat)
  useCell(chat.run)
  return chat
}
