// Turns a URL as hosting providers and other drivers write it into one that postgres.js reads the same way.
// No error here quotes a value, since any part of a mistyped URL may be a password.
import { StoreError } from './store.js'

export interface DatabaseAddress {
  url: string
  /** Seconds, if the URL gives it. */
  connectTimeout: number | undefined
  /** What was read as its host and database could also be part of a password. */
  isAmbiguous: boolean
}

type Parts = Record<'credentials' | 'hosts' | 'path' | 'query', string> & Pick<DatabaseAddress, 'isAmbiguous'>

/** Other clients' tuning and providers' labels. The driver would pass them to the server, which refuses them. */
const IGNORED = [
  'connection_limit',
  'currentSchema',
  'datestyle',
  'DateStyle',
  'fallback_application_name',
  'gssdelegation',
  'gsslib',
  'keepalives_count',
  'keepalives_interval',
  'krbsrvname',
  'load_balance_hosts',
  'pool_timeout',
  'schema',
  'socket_timeout',
  'sslcompression',
  'sslsni',
  'statement_cache_size',
  'supa',
  'uselibpqcompat',
  'workaround',
]
/** What the driver cannot do, but for these values. To ignore one would make the connection less safe than was asked. */
const UNSUPPORTED: Record<string, string[]> = {
  gssencmode: ['disable', 'prefer'],
  hostaddr: [],
  requirepeer: [],
  ssl_max_protocol_version: ['tlsv1.3'],
  ssl_min_protocol_version: ['tlsv1', 'tlsv1.1', 'tlsv1.2'],
  sslcertmode: ['allow'],
  sslcrl: [],
  sslcrldir: [],
  sslidentity: [],
  sslpassword: [],
}
const YES = ['true', '1']
/** Where the parameters begin, if their values may hold an `@`. */
const PLAIN_QUERY = /\?(?=(?:.*&)?(?:user|password|host|options|application_name|ssl[a-z]+)=[^&]*@)[\w.]+=/
/** Credentials that would hold a path and a parameter. */
const HAS_PARAMETER = /[/@].*\?[\w.]+=/
/** A `#` ends the last parameter, unless that is a name or a password. */
const FRAGMENT = /(?<=(?:^|&)(?!user=|password=)[^&#]*)#[^&]*$/
/** An IPv6 address with or without brackets, a socket's folder or a name. */
const HOST = String.raw`(?:\[[^\]]*\]|(?:[\dA-Fa-f]{0,4}:){2,7}[\dA-Fa-f.]+|%2[Ff][^,/?]*|[^:,/?#[\]]*)(?::\d*)?`
const AFTER_CREDENTIALS = new RegExp(String.raw`^(${HOST}(?:,${HOST})*)(/[^?]*)?(?:\?(.*))?$`)
const HAS_PORT_OR_DATABASE = /^[^?&]*[:/]/
const SUPABASE_POOLER = /\.supabase\.com?:6543$/

/** A `%` that begins no escape shows that nothing was escaped. */
function decode(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}

/**
 * The credentials end at the last `@`, so a password needs no escaping. But if a bare word follows it or a parameter
 * precedes it, and the URL is sound as it stands, that `@` is in a database's name or a parameter.
 */
function split(text: string): Parts {
  const rest = text.slice(text.indexOf('://') + 3)
  const last = rest.lastIndexOf('@', PLAIN_QUERY.exec(rest)?.index)
  const usual = rest.lastIndexOf('@', rest.search(/[/?]|$/))
  const mayBeLater = !HAS_PORT_OR_DATABASE.test(rest.slice(last + 1)) || HAS_PARAMETER.test(rest.slice(0, last))
  const isAmbiguous = last !== usual && mayBeLater && AFTER_CREDENTIALS.test(rest.slice(usual + 1))
  const at = isAmbiguous ? usual : last
  const written = rest.slice(0, Math.max(at, 0))
  const parts = AFTER_CREDENTIALS.exec(rest.slice(at + 1))
  if (!parts || HAS_PARAMETER.test(written) || (isAmbiguous && HAS_PARAMETER.test(parts[3] ?? ''))) {
    throw new StoreError(
      'cannot be read as postgres://user:password@host:port/database; percent-encode any ? or @ in it',
    )
  }
  const [user = '', ...password] = written.split(':')
  const credentials = [user, password.join(':')].map((part) => encodeURIComponent(decode(part))).join(':')
  return {
    credentials: at < 0 ? '' : `${credentials}@`,
    hosts: parts[1] ?? '',
    path: parts[2] ?? '',
    query: parts[3]?.replace(FRAGMENT, '') ?? '',
    isAmbiguous,
  }
}

function take(params: URLSearchParams, name: string, allowed?: string[]): string | undefined {
  const value = params.getAll(name).at(-1)?.trim().toLowerCase() || undefined
  params.delete(name)
  if (value === undefined || !allowed || allowed.includes(value)) return value
  throw new StoreError(allowed.length > 0 ? `${name} must be ${allowed.join(' or ')}` : `${name} is not supported`)
}

/** The default serves for a time that cannot be read. */
function takeSeconds(params: URLSearchParams, name: string): number | undefined {
  const value = take(params, name) ?? ''
  return /^\d{1,6}(?:\.\d+)?$/.test(value) ? Number(value) : undefined
}

function translateTls(params: URLSearchParams): void {
  const isRequired = take(params, 'requiressl', ['0', '1']) === '1'
  const isStrict = take(params, 'sslaccept', ['strict', 'accept_invalid_certs']) === 'strict'
  // The driver reads a mode that it does not know, such as `required`, as TLS.
  let mode = take(params, 'sslmode') ?? (isRequired ? 'require' : undefined)
  // With no key it is Prisma's name for the server's authority, not a client's certificate.
  if (params.has('sslcert') && !params.has('sslkey') && !params.has('sslrootcert')) {
    params.set('sslrootcert', params.get('sslcert') as string)
    params.delete('sslcert')
  }
  if (mode === 'no-verify') mode = 'require'
  if (/^verify.?full$/i.test(mode ?? '')) mode = 'verify-full'
  // Given a client's certificate and no authority, the driver would read verify-ca as "verify nothing".
  if ((isStrict && mode !== 'disable') || (mode?.startsWith('verify') && !params.get('sslrootcert')))
    mode = 'verify-full'
  if (mode) params.set('sslmode', mode)
}

export function readDatabaseUrl(text: string, { isForReading = false } = {}): DatabaseAddress {
  const { credentials, hosts, path, query, isAmbiguous } = split(text.trim())
  const params = new URLSearchParams(query)
  for (const name of IGNORED) params.delete(name)
  for (const [name, allowed] of Object.entries(UNSUPPORTED)) take(params, name, allowed)
  translateTls(params)

  const idleSeconds = takeSeconds(params, 'keepalives_idle')
  if (take(params, 'keepalives') === '0') params.set('keep_alive', '0')
  else if (idleSeconds) params.set('keep_alive', String(idleSeconds))

  if (YES.includes(take(params, 'pgbouncer') ?? '') || SUPABASE_POOLER.test(hosts)) params.set('prepare', 'false')
  // Supavisor before 2.10 never answers pipelined queries, and nothing tells it from another pooler.
  if (params.get('prepare') === 'false' && !params.has('max_pipeline')) params.set('max_pipeline', '1')

  // Of several hosts, only the primary will do for writing.
  const wanted = take(params, 'target_session_attrs') ?? 'any'
  if (wanted !== 'any') params.set('target_session_attrs', wanted)
  else if (hosts.includes(',') && !isForReading) params.set('target_session_attrs', 'read-write')

  const connectTimeout = takeSeconds(params, 'connect_timeout')
  return { url: `postgres://${credentials}${hosts}${path}?${params}`, connectTimeout, isAmbiguous }
}
