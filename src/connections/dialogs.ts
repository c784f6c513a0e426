// A connection's way into the chart: the same inputs as the API's, with no HTTP in between.
import { randomUUID } from 'node:crypto'
import type { DialogView } from '../contract/answers.js'
import type { TranscriptItem } from '../contract/conversation.js'
import { readEvent, recordedEvent } from '../contract/events.js'
import { stringifyJson } from '../contract/json.js'
import { id } from '../contract/lenient.js'
import { readMessage } from '../contract/message.js'
import { Problem, validate } from '../contract/problem.js'
import type { Submission } from '../engine/runner/job.js'
import { readSpoken } from '../engine/transcript.js'
import { viewOf } from '../engine/views.js'
import type { SavedConnection } from '../store/connections/saved.js'
import { readStates, type StateRow } from '../store/dialogs/read-states.js'
import type { Tenant } from '../store/tenants/read-tenant.js'
import { channelOf, connectionFor, hasAnyExecutor } from '../tenants/wiring.js'
import type { Host } from './host.js'
import { type Dialogs, dialogIdOf, type Posted, type PostOptions } from './provider.js'

/** Starts the actor of what a connection posts. */
export const CONNECTION_ACTOR = 'connection:'

type Written = { type: string } & Record<string, unknown>

export class TenantDialogs implements Dialogs {
  /** How many messages and events it has been given. */
  inputs = 0

  constructor(
    private readonly host: Host,
    private readonly tenant: Tenant,
    private readonly saved: SavedConnection,
  ) {}

  async say(chatId: string, fields: Record<string, unknown>): Promise<Posted> {
    const dialogId = dialogIdOf(this.saved, chatId)
    return this.#submit(dialogId, async () => {
      const isNew = (await this.#row(dialogId)) === undefined
      const value = {
        tenant_id: this.saved.tenantId,
        dialog_id: dialogId,
        trace_id: randomUUID(),
        channel_account_id: this.saved.name,
        external_chat_id: chatId,
        is_new_client: isNew,
        is_new_dialog: isNew,
        ...fields,
      }
      const { message, passthrough } = readMessage({ value, text: stringifyJson(value) }, false)
      return { input: { kind: 'message', message, json: passthrough } }
    })
  }

  /** `link` is the core's own: the chart sends it to the client. */
  post(dialogId: string, written: Written, { key, link }: PostOptions & { link?: string } = {}): Promise<Posted> {
    return this.#submit(dialogId, () => {
      const event = readEvent(written)
      const json = recordedEvent(written, event)
      if (event.type === 'payment.requested' && link) event.link = link
      if (event.type === 'payment.cancelled') event.notifies = true
      const actor = 'operator_id' in event ? event.operator_id : CONNECTION_ACTOR + this.saved.name
      // With no body, so that a repeat is a duplicate even if it was worded from a later view.
      const idempotency = key === undefined ? undefined : { key: `${this.saved.name}\n${key}`, body: null }
      return { input: { kind: 'event', event, json, actor }, idempotency }
    })
  }

  async view(dialogId: string): Promise<DialogView | null> {
    const row = await this.#row(dialogId)
    return row ? viewOf(this.host, this.saved.tenantId, row) : null
  }

  async transcript(dialogId: string, limit: number): Promise<TranscriptItem[]> {
    const row = await this.#row(dialogId)
    return row ? this.#transcriptOf(row, limit) : []
  }

  async viewWithTranscript(
    dialogId: string,
    limit: number,
  ): Promise<{ dialog: DialogView; transcript: TranscriptItem[] } | null> {
    const row = await this.#row(dialogId)
    if (!row) return null
    return {
      dialog: await viewOf(this.host, this.saved.tenantId, row),
      transcript: await this.#transcriptOf(row, limit),
    }
  }

  async #transcriptOf(row: StateRow, limit: number): Promise<TranscriptItem[]> {
    const spoken = await readSpoken(
      this.host.store.db,
      { tenantId: this.saved.tenantId, dialogId: row.dialogId },
      { storedState: row.state, settings: this.tenant.settings },
      { from: undefined, limit, newestFirst: true },
    )
    return spoken.build().items.reverse()
  }

  getsDraftText(dialogId: string): boolean {
    const { tenant, host } = this
    if (channelOf(tenant, dialogId)) return connectionFor(tenant, 'model') !== undefined
    return hasAnyExecutor(tenant, host.hasExecutor)
  }

  async #row(dialogId: string): Promise<StateRow | undefined> {
    if (!id.safeParse(dialogId).success) return undefined
    return (await readStates(this.host.store.db, this.saved.tenantId, [dialogId]))[0]
  }

  async #submit(
    dialogId: string,
    read: () => Omit<Submission, 'key'> | Promise<Omit<Submission, 'key'>>,
  ): Promise<Posted> {
    const { tenantId, name } = this.saved
    this.inputs++
    try {
      const key = { tenantId, dialogId: validate(id, dialogId) }
      return await this.host.runner.submit({ key, ...(await read()) })
    } catch (error) {
      if (!(error instanceof Problem) || error.status >= 500) throw error
      const { code, message: detail } = error
      this.host.log.info({ tenant_id: tenantId, connection: name, dialog_id: dialogId, code }, 'input refused')
      return { status: 'refused', code, detail }
    }
  }
}
