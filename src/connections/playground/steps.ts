// Reads what the person who tries a chat has done, and takes the dialog through it.
import { createsDialog } from '../../contract/events.js'
import { stringifyJson } from '../../contract/json.js'
import { readMessage } from '../../contract/message.js'
import type { PlaygroundAnswer } from '../../contract/playground.js'
import { invalidInput, Problem } from '../../contract/problem.js'
import type { Input, MessageInput } from '../../dialogs/input.js'
import { compareVersions } from '../../engine/runner/versions.js'
import type { MessageVersion } from '../../store/dialogs/read-version.js'
import { eventInput, type TrialDialog } from './trial-dialog.js'

export type Outcome = Pick<PlaygroundAnswer['steps'][number], 'status' | 'detail'>
type Fields = Record<string, unknown>

export const APPLIED: Outcome = { status: 'applied', detail: null }
const DUPLICATE: Outcome = { status: 'duplicate', detail: null }

/** Gives a fault of `read` its path from the top of the request. */
export async function within<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read()
  } catch (error) {
    const errors = error instanceof Problem && error.code === 'invalid_input' && error.extensions.errors
    if (!Array.isArray(errors)) throw error
    throw invalidInput(errors.map((each) => ({ ...each, path: `${path}.${each.path}` })))
  }
}

export class Steps {
  readonly #versions = new Map<string, MessageVersion>()

  constructor(
    private readonly dialog: TrialDialog,
    private readonly channel: string | null,
    /** Puts the dialog on the action plan that this input would start. */
    private readonly findTeam: (input: Input) => Promise<void>,
  ) {}

  async say(fields: Fields): Promise<Outcome> {
    const { key, entries } = this.dialog
    const isNew = entries.length === 0
    const value = {
      channel_account_id: this.channel ?? undefined,
      is_new_client: isNew,
      is_new_dialog: isNew,
      ...fields,
      tenant_id: key.tenantId,
      dialog_id: key.dialogId,
    }
    const { message, passthrough: json } = readMessage({ value, text: stringifyJson(value) }, false)
    const input: MessageInput = { kind: 'message', message, json }
    const id = message.message_id
    if (id === undefined) return this.#apply(input)
    const sameness = await compareVersions(message, id, async (version) => this.#versions.get(version))
    if (sameness && 'repeats' in sameness) return DUPLICATE
    this.#versions.set(sameness?.messageKey ?? id, { seq: entries.length + 1, input: json, record: '' })
    return this.#apply({ ...input, editOf: sameness?.editOf })
  }

  async post(fields: Fields): Promise<Outcome> {
    const { entries, driver } = this.dialog
    // With no draft, the chart says why it will not take the event.
    const input = eventInput({ plan_id: driver.state.memory.draft?.planId ?? 'none', ...fields })
    if (entries.length > 0 || createsDialog(input.event)) return this.#apply(input)
    return { status: 'refused', detail: 'The client has not written yet.' }
  }

  async #apply(input: Input): Promise<Outcome> {
    await this.findTeam(input)
    const result = this.dialog.apply(input)
    if (result.status === 'refused') return { status: 'refused', detail: result.refusal.detail }
    return result.status === 'applied' ? APPLIED : DUPLICATE
  }
}
