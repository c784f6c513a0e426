import { z } from 'zod'
import { cut } from '../../../machines/vocabulary.js'
import type { HttpAnswer } from '../http.js'
import { type Link, ProviderError } from '../provider.js'
import { originOf, type StripeConfig } from './config.js'

/** Without it, answers take the shape of whatever version the account is on. */
const API_VERSION = '2026-12-16.endive'
const MAX_MESSAGE_LENGTH = 300

export type Form = Record<string, string>

const errorSchema = z.object({
  error: z.object({ message: z.string(), code: z.string().nullish(), param: z.string().nullish() }),
})

export class StripeRefusal extends ProviderError {
  readonly status: number

  constructor(answer: HttpAnswer) {
    const { status, headers, retryAfterMs } = answer
    const error = errorSchema.safeParse(answer.json()).data?.error
    const advice = headers['stripe-should-retry']
    const mayRetry = advice ? advice === 'true' : status === 409 || status === 429 || status >= 500
    // Stripe's words for these quote a part of the key.
    const words = status === 401 ? 'the secret key was refused' : error?.message.replace(/\b[sr]k_[\w*]+/g, '…')
    super(`Stripe answered ${status}${words ? `: ${cut(words, MAX_MESSAGE_LENGTH)}` : ''}`, {
      isFinal: !mayRetry,
      isUnknown: mayRetry && status >= 500,
      isAboutDialog: Boolean(error?.code?.startsWith('amount_too_') || error?.param?.startsWith('line_items')),
      retryAfterMs,
    })
    this.status = status
  }
}

/** A GET, or with a form a POST. */
export async function callStripe<Answer>(
  link: Link<StripeConfig>,
  path: string,
  schema: z.ZodType<Answer>,
  { form, idempotencyKey }: { form?: Form; idempotencyKey?: string } = {},
): Promise<Answer> {
  const answer = await link.http(`${originOf(link.config)}/v1/${path}`, {
    headers: {
      authorization: `Bearer ${link.config.secret_key}`,
      'stripe-version': API_VERSION,
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    },
    ...(form && { form: new URLSearchParams(form) }),
  })
  if (answer.status !== 200) throw new StripeRefusal(answer)
  const read = schema.safeParse(answer.json())
  if (!read.success) throw new ProviderError("The answer is not one of Stripe's API", { isUnknown: true })
  return read.data
}

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.object({ data: z.array(item) }).transform(({ data }) => data)
}
