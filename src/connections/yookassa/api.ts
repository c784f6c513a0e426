import { z } from 'zod'
import { cut } from '../../../machines/vocabulary.js'
import type { HttpAnswer } from '../http.js'
import { type Link, ProviderError } from '../provider.js'
import { originOf, type YookassaConfig } from './config.js'

const MAX_MESSAGE_LENGTH = 300

const errorSchema = z
  .object({ description: z.string(), parameter: z.string(), retry_after: z.number().nonnegative() })
  .partial()

function explain(status: number, { description, parameter }: z.output<typeof errorSchema>): string {
  if (status === 401) return ': the shop id or the secret key was refused'
  if (status === 202) return ': it is still working on the request'
  if (!description) return ''
  const advice = parameter === 'receipt' ? '. A shop that issues receipts needs vat_code on the connection' : ''
  return `: ${cut(description, MAX_MESSAGE_LENGTH)}${parameter ? ` (${cut(parameter, 100)})` : ''}${advice}`
}

export class YookassaRefusal extends ProviderError {
  readonly status: number

  constructor(answer: HttpAnswer) {
    const { status } = answer
    const error = errorSchema.safeParse(answer.json()).data ?? {}
    const isUnknown = status === 202 || status >= 500
    super(`YooKassa answered ${status}${explain(status, error)}`, {
      isFinal: !isUnknown && status !== 429,
      isUnknown,
      isAboutDialog: /^(?:amount|receipt\.customer)/.test(error.parameter ?? ''),
      retryAfterMs: error.retry_after ?? answer.retryAfterMs,
    })
    this.status = status
  }
}

/** A GET, or with a body a POST. */
export async function callYookassa<Answer>(
  link: Link<YookassaConfig>,
  path: string,
  schema: z.ZodType<Answer>,
  post?: { json: unknown; idempotencyKey: string },
): Promise<Answer> {
  const { shop_id, secret_key } = link.config
  const answer = await link.http(`${originOf(link.config)}/v3/${path}`, {
    headers: {
      authorization: `Basic ${Buffer.from(`${shop_id}:${secret_key}`).toString('base64')}`,
      // Not "idempotency".
      ...(post && { 'idempotence-key': post.idempotencyKey }),
    },
    json: post?.json,
  })
  if (answer.status !== 200) throw new YookassaRefusal(answer)
  const read = schema.safeParse(answer.json())
  if (!read.success) throw new ProviderError("The answer is not one of YooKassa's API", { isUnknown: true })
  return read.data
}

export const moneySchema = z.object({ value: z.string().regex(/^\d+(?:\.\d+)?$/), currency: z.string() })
export type Money = z.output<typeof moneySchema>

export const paymentSchema = z.object({
  id: z.string().min(1),
  status: z.string(),
  amount: moneySchema,
  test: z.boolean().nullish(),
  metadata: z.unknown().optional(),
  confirmation: z.object({ confirmation_url: z.url().nullish() }).nullish(),
  cancellation_details: z.object({ reason: z.string() }).nullish(),
})
