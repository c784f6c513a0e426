// The fiscal receipt that Russian law (54-FZ) has a shop send to its client.
import { z } from 'zod'
import type { Client } from '../../contract/conversation.js'
import { unpayableError } from '../payment-common.js'
import type { Money } from './api.js'
import type { YookassaConfig } from './config.js'

/** The digits of an international number. A Russian one is often written with 8 for +7, or with neither. */
function internationalDigits(written: string): string | null {
  if (!/^\+?[\d\s().\p{Pd}]+$/u.test(written)) return null
  const digits = written.replace(/\D/g, '')
  if (written.startsWith('+')) return /^[1-9]\d{7,14}$/.test(digits) ? digits : null
  if (/^8?9\d{9}$/.test(digits) || (/^8\D/.test(written) && digits.length === 11)) return `7${digits.slice(-10)}`
  return /^[1-9]\d{10,14}$/.test(digits) ? digits : null
}

function customerOf({ email, phone }: Client): { email: string } | { phone: string } {
  if (email && z.regexes.unicodeEmail.test(email) && /@.+\../.test(email)) return { email }
  const digits = phone && internationalDigits(phone)
  if (digits) return { phone: digits }
  const known = email || phone ? 'what this dialog has is not a valid one' : 'this dialog has neither'
  throw unpayableError(`A YooKassa receipt needs the client's email or phone number, and ${known}`)
}

/** Undefined for a shop that has no `vat_code`. */
export function receiptFor(
  { vat_code, payment_subject, payment_mode }: YookassaConfig,
  client: Client,
  item: { description: string; amount: Money },
): object | undefined {
  if (!vat_code) return undefined
  const kind = { payment_subject: payment_subject ?? 'commodity', payment_mode: payment_mode ?? 'full_payment' }
  return { customer: customerOf(client), items: [{ ...item, quantity: 1, vat_code, ...kind }] }
}
