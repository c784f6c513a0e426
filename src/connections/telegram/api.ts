// Calls to the Bot API, and what its refusals mean.
import type { ApiError, ApiMethods, ApiResponse, Opts } from '@grammyjs/types'
import { cut } from '../../../machines/vocabulary.js'
import { isRecord } from '../../contract/json.js'
import type { HttpAnswer, HttpRequest } from '../http.js'
import { ProviderError } from '../provider.js'
import { type Bot, originOf } from './config.js'

export const MAX_TEXT_LENGTH = 4096
const MAX_DESCRIPTION_LENGTH = 300

type Methods = ApiMethods<never>
export type Fields<Method extends keyof Methods> = Opts<never>[Method]

/** Telegram answered, and did not do it. */
export class TelegramRefusal extends ProviderError {
  constructor(
    message: string,
    fault: ProviderError['fault'],
    readonly status: number,
    /** The new id of a group that has become a supergroup. */
    readonly movedTo?: number,
  ) {
    super(message, fault)
  }
}

function adviceOn(status: number, description: string): string {
  if (status === 401 || status === 404) return '. Check the token, and api_url if it is set.'
  if (status !== 409) return ''
  return /webhook/i.test(description)
    ? ". This bot's updates go to a webhook. Remove it in the program that set it, or set receive to webhook."
    : '. Another program or connection is polling with this token. Stop it, or give each a bot of its own.'
}

function refusalOf(method: string, { status, retryAfterMs }: HttpAnswer, error?: ApiError): TelegramRefusal {
  const description = cut(String(error?.description ?? "an answer that is not the Bot API's"), MAX_DESCRIPTION_LENGTH)
  const { retry_after: retryAfter, migrate_to_chat_id: movedTo } = error?.parameters ?? {}
  const fault = {
    isFinal: status < 500 && ![408, 409, 429].includes(status),
    // A proxy gave up waiting, and Telegram may have done it all the same.
    isUnknown: [504, 524].includes(status),
    isAboutDialog: error !== undefined && (status === 400 || status === 403),
    retryAfterMs: retryAfter ? retryAfter * 1000 : retryAfterMs,
  }
  const message = `Telegram answered ${method} with ${status}: ${description}${adviceOn(status, description)}`
  return new TelegramRefusal(message, fault, status, movedTo)
}

export async function callTelegram<Method extends keyof Methods>(
  bot: Bot,
  method: Method,
  fields: Fields<Method>,
  limits: Pick<HttpRequest, 'timeoutMs' | 'maxBytes'> = {},
): Promise<ReturnType<Methods[Method]>> {
  const answer = await bot.http(`${originOf(bot.config)}/bot${bot.config.token}/${method}`, { json: fields, ...limits })
  const json = answer.json()
  const body = isRecord(json) ? (json as unknown as ApiResponse<ReturnType<Methods[Method]>>) : undefined
  const error = body?.ok === false ? body : undefined
  if (answer.status >= 300) throw refusalOf(method, answer, error)
  if (error) throw refusalOf(method, { ...answer, status: error.error_code }, error)
  if (body?.ok && body.result !== undefined) return body.result
  throw new ProviderError(`The answer to ${method} is not the Bot API's. Check api_url.`, { isUnknown: true })
}

/** For a call that only tells someone what happened. It holds up the updates behind it, so it may be lost. */
export async function callBriefly<Method extends keyof Methods>(
  bot: Bot,
  method: Method,
  fields: Fields<Method>,
): Promise<ReturnType<Methods[Method]> | null> {
  try {
    return await callTelegram(bot, method, fields, { timeoutMs: 5000 })
  } catch (error) {
    if (error instanceof ProviderError) return null
    throw error
  }
}
