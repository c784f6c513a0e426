// Conditional requests, as they arrive through proxies.
import { Problem } from './problem.js'

export interface Conditions {
  ifMatch?: string | undefined
  ifNoneMatch?: string | undefined
}

/**
 * A proxy that compresses marks a tag as weak (nginx) or appends its encoding (Apache, Caddy), and people leave the
 * quotes out. The service's own tags are hexadecimal, so whatever follows the digits is not its own.
 */
function digitsOf(tag: string): string | undefined {
  return /^(?:W\/)?"?([0-9a-f]+)(?:$|["\-+;])/.exec(tag)?.[1]
}

export function namesTag(header: string, etag: string): boolean {
  const tags = header.split(',').map((tag) => tag.trim())
  return tags.some((tag) => tag === '*' || digitsOf(tag) === etag.slice(1, -1))
}

/** `etag` is undefined if no connection has the name. */
export function assertConnectionIsAsRead({ ifMatch, ifNoneMatch }: Conditions, etag: string | undefined): void {
  if (ifMatch !== undefined && !(etag && namesTag(ifMatch, etag)))
    throw new Problem(412, 'connection_changed', 'The connection was changed or deleted since it was read.')
  if (ifNoneMatch !== undefined && etag && namesTag(ifNoneMatch, etag))
    throw new Problem(412, 'connection_exists', 'A connection has this name already.')
}
