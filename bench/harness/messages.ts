// Requests built once, into which each message's ids are written.
import { messageBody, seededRandom } from './message-bodies.js'
import { accountOf, TENANT_ID, uuidOf } from './tenant.js'

const SEED = 1
const TEMPLATE_COUNT = 2039
/** A prime, so that a walk in steps of it meets every dialog once before it meets any again. */
const STRIDE = 7919

/** Dialogs numbered from `first`, which take turns in a scattered order. */
export class Dialogs {
  #turn = 0

  constructor(
    readonly count: number,
    readonly first: number = 0,
    readonly tenantId: string = TENANT_ID,
  ) {}

  next(): number {
    return this.first + ((this.#turn++ * (this.count % STRIDE === 0 ? 1 : STRIDE)) % this.count)
  }
}

export const DIALOG_NAME_PREFIX = 'dialog-'

export function dialogIdOf(dialog: number): string {
  return uuidOf(DIALOG_NAME_PREFIX + dialog)
}

/** It looks random to an index, and ends in the message's number. */
export function traceIdOf(message: number): string {
  return uuidOf(`trace-${message}`).slice(0, 28) + message.toString(16).padStart(8, '0')
}

export function messageNumberOf(traceId: string): number {
  return Number.parseInt(traceId.slice(28), 16)
}

function idsOf(message: number, dialog: number, tenantId: string): Record<string, string> {
  return {
    tenant_id: tenantId,
    client_id: uuidOf(`client-${dialog}`),
    dialog_id: dialogIdOf(dialog),
    channel_account_id: accountOf(dialog),
    external_chat_id: String(5_000_000_000 + dialog),
    trace_id: traceIdOf(message),
  }
}

const PLACEHOLDERS = idsOf(0, 0, TENANT_ID)
const random = seededRandom(SEED)
/** Each request is its head, the ids, which always have the same length, and the rest of the body. */
const TEMPLATES = Array.from({ length: TEMPLATE_COUNT }, () => {
  const body = messageBody(PLACEHOLDERS, random)
  const head = `POST /elo-block3-planner HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n`
  return { bytes: Buffer.from(head + body), bodyAt: head.length }
})

export function requestFor(message: number, dialogs: Dialogs): Buffer {
  const { bytes, bodyAt } = TEMPLATES[message % TEMPLATE_COUNT] as (typeof TEMPLATES)[number]
  const request = Buffer.from(bytes)
  request.write(JSON.stringify(idsOf(message, dialogs.next(), dialogs.tenantId)).slice(0, -1), bodyAt, 'latin1')
  return request
}
