// What Stripe and YooKassa do alike: make a payment once, mark it as a dialog's, and find that dialog again.
import { createHash } from 'node:crypto'
import { isRecord } from '../contract/json.js'
import { isBlank, trimmedId } from '../contract/lenient.js'
import { type Link, type Payment, ProviderError } from './provider.js'

interface Making<Body> {
  key: string
  dialogId: string
  compose(): Body
  send(body: Body, idempotencyKey: string): Promise<Payment>
}

export type PaymentEvent = { payment_id: string } & (
  | { type: 'payment.confirmed'; amount: string; currency: string }
  | { type: 'payment.refunded'; amount: string; currency: string; refund_id: string }
  | { type: 'payment.failed'; reason: string }
  | { type: 'payment.cancelled' }
)

/** A provider refuses a repeated key with another body, and the client's details or the connection may have changed. */
export async function makeOnce<Body>(link: Link<unknown>, making: Making<Body>): Promise<Payment> {
  const { key, dialogId } = making
  // Tenants may share an account. 64 characters is the most that YooKassa takes.
  const idempotencyKey = createHash('sha256')
    .update(JSON.stringify([link.tenantId, dialogId, key]))
    .digest('hex')
  const note = `attempt:${idempotencyKey}`
  const body = (await link.notes.read<Body>(note)) ?? making.compose()
  await link.notes.write(note, body, dialogId)
  try {
    return await making.send(body, idempotencyKey)
  } catch (error) {
    // Once the owner has put the cause right, the refused body must not be sent again.
    if (error instanceof ProviderError && error.fault.isFinal) await link.notes.remove(note)
    throw error
  }
}

export function metadataFor({ tenantId }: Link<unknown>, dialogId: string): { dialog_id: string; tenant_id: string } {
  return { dialog_id: dialogId, tenant_id: tenantId }
}

/** Null for a payment that is not this tenant's bot's. One account may serve a web shop and other tenants too. */
export function dialogNamedIn({ tenantId }: Link<unknown>, metadata: unknown): string | null {
  if (!isRecord(metadata)) return null
  if (!isBlank(metadata.tenant_id) && trimmedId.safeParse(metadata.tenant_id).data !== tenantId) return null
  return trimmedId.safeParse(metadata.dialog_id).data ?? null
}

/** False if there is no such dialog. The event would create it, and so bring back one that was erased. */
export async function report(link: Link<unknown>, dialogId: string, event: PaymentEvent): Promise<boolean> {
  if (!(await link.dialogs.view(dialogId))) return false
  const subject = event.type === 'payment.refunded' ? event.refund_id : event.payment_id
  await link.dialogs.post(dialogId, event, { key: `${event.type}:${subject}` })
  return true
}

/** This payment cannot be made, though the connection is sound. */
export function unpayableError(message: string): ProviderError {
  return new ProviderError(message, { isFinal: true, isAboutDialog: true })
}
