// The calls that an agent bot's token may make.
import { cut } from '../../../machines/vocabulary.js'
import { isRecord } from '../../contract/json.js'
import type { HttpAnswer } from '../http.js'
import { ProviderError } from '../provider.js'
import type { ChatwootLink } from './config.js'
import type { Mark, Status } from './events.js'
import { asLiteral } from './liquid.js'

const FLOOD_PAUSE_MS = 60_000
/** A proxy gave up waiting, and Chatwoot may have gone on. */
const GATEWAY_TIMEOUTS = [504, 524]

function complaintIn(answer: HttpAnswer): string {
  const body = answer.json()
  const said = isRecord(body) ? [body.error, body.message, body.errors].flat().find(Boolean) : undefined
  return typeof said === 'string' ? cut(said, 200) : ''
}

/** Chatwoot's own 404, and not that of a wrong address. */
function lacksRecord(answer: HttpAnswer): boolean {
  return answer.status === 404 && /could not be found/i.test(complaintIn(answer))
}

function faultOf(answer: HttpAnswer): ProviderError {
  const { status, retryAfterMs } = answer
  const complaint = complaintIn(answer)
  const said = `Chatwoot answered ${status}${complaint && ` (${complaint})`}`
  if (status === 422 && /too many messages/i.test(complaint))
    return new ProviderError(said, { isAboutDialog: true, retryAfterMs: FLOOD_PAUSE_MS })
  if (status === 408 || status === 429 || status >= 500)
    return new ProviderError(said, { retryAfterMs, isUnknown: GATEWAY_TIMEOUTS.includes(status) })
  if (status === 422 || lacksRecord(answer)) return new ProviderError(said, { isFinal: true, isAboutDialog: true })
  const advice =
    status === 401
      ? 'Check token and account_id, and that no proxy drops the api_access_token header'
      : "Check that url is Chatwoot's own address"
  return new ProviderError(`${said}. ${advice}`, { isFinal: true })
}

function post(link: ChatwootLink, path: string, json: unknown, timeoutMs?: number): Promise<HttpAnswer> {
  const { url, account_id: accountId, token } = link.config
  return link.http(`${url}/api/v1/accounts/${accountId}/conversations/${path}`, {
    json,
    headers: { api_access_token: token, accept: 'application/json' },
    ...(timeoutMs && { timeoutMs }),
  })
}

async function postMessage(
  link: ChatwootLink,
  chatId: string,
  message: { text: string; isPrivate: boolean; mark: Mark },
  timeoutMs?: number,
): Promise<number> {
  const json = {
    content: asLiteral(message.text),
    message_type: 'outgoing',
    private: message.isPrivate,
    content_attributes: { dialog_planner: message.mark },
  }
  const answer = await post(link, `${encodeURIComponent(chatId)}/messages`, json, timeoutMs)
  if (answer.status >= 300) throw faultOf(answer)
  const body = answer.json()
  if (isRecord(body) && typeof body.id === 'number') return body.id
  throw new ProviderError(`Chatwoot answered ${answer.status} with no message id`, { isUnknown: true })
}

export async function sendReply(link: ChatwootLink, chatId: string, text: string): Promise<string> {
  return String(await postMessage(link, chatId, { text, isPrivate: false, mark: { kind: 'reply' } }))
}

/** Answers with the note's id. */
export function postNote(
  link: ChatwootLink,
  chatId: string,
  text: string,
  { mark = { kind: 'note' }, timeoutMs }: { mark?: Mark; timeoutMs?: number } = {},
): Promise<number> {
  // Such a link in a note calls an agent or a whole team.
  const withoutMentions = text.replaceAll('mention://', 'mention:\u200b//')
  return postMessage(link, chatId, { text: withoutMentions, isPrivate: true, mark }, timeoutMs)
}

export async function setStatus(link: ChatwootLink, chatId: string, status: Status): Promise<void> {
  const answer = await post(link, `${encodeURIComponent(chatId)}/toggle_status`, { status })
  if (answer.status >= 300) throw faultOf(answer)
}

/** A bot's token may read nothing in older versions. Conversations count from 1, so this call changes none. */
export async function checkToken(link: ChatwootLink): Promise<string> {
  const answer = await post(link, '0/toggle_status', { status: 'pending' })
  if (!lacksRecord(answer)) throw faultOf(answer)
  const { url, account_id: accountId } = link.config
  return `Chatwoot at ${new URL(url).host} took the token. Not checked: that account ${accountId} exists, the webhook secret, and that the bot is on an inbox.`
}
