// Errors are stored as text, by earlier releases too, so their kind is read from the words.
import type { FaultCode } from '../contract/health.js'
import { PRIVATE_HOST } from '../delivery/agents.js'
import { UNREADABLE } from './vault.js'

const STATUS = /\b(?:HTTP|answered(?: \w+ with)?) ([345]\d\d)\b/

const BY_STATUS: Record<number, FaultCode> = {
  401: 'unauthorized',
  402: 'out_of_credit',
  403: 'unauthorized',
  404: 'wrong_address',
  405: 'wrong_address',
  408: 'timeout',
  429: 'rate_limited',
  504: 'timeout',
}

const BY_WORDS: [RegExp, FaultCode][] = [
  [/no answer in \d|\bETIMEDOUT\b/, 'timeout'],
  [/CERT|\bERR_(?:TLS|SSL)_|\bUNABLE_TO_VERIFY|\bEPROTO\b/, 'certificate'],
  [/\bE(?:CONN[A-Z]+|HOST[A-Z]+|NET[A-Z]+|NOTFOUND|AI_AGAIN|PIPE)\b|the connection closed/, 'unreachable'],
  [/connection was deleted|has no model|no payment provider/, 'no_connection'],
]

export function faultCodeOf(error: string): FaultCode {
  if (error.includes(UNREADABLE)) return 'secrets_unreadable'
  if (error.includes(PRIVATE_HOST)) return 'private_address'
  // OpenAI says this with a 429.
  if (error.includes('out of credit')) return 'out_of_credit'
  const status = Number(STATUS.exec(error)?.[1])
  if (status) return BY_STATUS[status] ?? (status < 400 ? 'wrong_address' : status < 500 ? 'refused' : 'server_error')
  return BY_WORDS.find(([words]) => words.test(error))?.[1] ?? 'other'
}
