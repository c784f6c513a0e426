// What the commands that call a running service have in common.
import { type Command, Option } from 'commander'
import { printable } from './terminal-text.js'
import { UsageError } from './usage-error.js'

export interface ServiceFlags {
  url: string
  key?: string
}

/** The command was right, but the service could not finish it. The exit code is 1. */
export class ServiceError extends Error {}

export function addServiceOptions(command: Command): Command {
  return command
    .option('--url <url>', 'where the service is', 'http://127.0.0.1:3000')
    .addOption(new Option('--key <key>', 'a key with the admin role').env('ADMIN_KEY'))
}

export function serviceRoot(url: string): URL {
  const root = /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : null
  if (!root || root.username || root.password)
    throw new UsageError('--url must start with http:// or https://, and hold no user name or password')
  return root
}

/** URLs resolve `.` and `..` away even when escaped, so the call would reach another route. */
export function fitsInUrl(id: string): boolean {
  return !/^\.{0,2}$/.test(id)
}

export function tenantUrl(root: URL, tenant: string, segments: string[]): URL {
  const url = new URL(root)
  const path = [tenant, ...segments].map(encodeURIComponent).join('/')
  url.pathname = `${root.pathname.replace(/\/+$/, '')}/v1/tenants/${path}`
  return url
}

export function authorization(key = ''): Record<string, string> {
  // The error of fetch would repeat the key.
  if (!/^[!-~]*$/.test(key.trim())) throw new UsageError('the key must be ASCII with no spaces')
  return key.trim() ? { authorization: `Bearer ${key.trim()}` } : {}
}

export function keyRefused(): UsageError {
  return new UsageError('the service needs a valid admin key: give --key or set ADMIN_KEY')
}

export function foreignAnswer(status: number): ServiceError {
  return new ServiceError(`the answer (HTTP ${status}) is not from dialog-planner; check --url`)
}

export function networkFault(error: unknown): string {
  const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException
  return typeof cause.code === 'string' ? cause.code : cause.message
}

/** Ends a command on a failure that it expects, whose message may quote other people's text. */
export function endWith(error: unknown): void {
  if (error instanceof UsageError) throw new UsageError(printable(error.message))
  if (!(error instanceof ServiceError)) throw error
  console.error(`dialog-planner: ${printable(error.message)}`)
  process.exitCode = 1
}
