// The sockets of outgoing calls. An address that a tenant's own key saved must not lead into the service's network.
import { lookup } from 'node:dns'
import * as http from 'node:http'
import * as https from 'node:https'
import { isIP, type LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'

export const PRIVATE_HOST =
  "leads to a loopback, private or link-local host, which a tenant's key may not use unless ALLOW_PRIVATE_URLS is set"

export interface Agents {
  http: http.Agent
  https: https.Agent
  isPublicOnly: boolean
}

/** For a host as a URL has it. A name can only be judged when it is resolved. */
export function isPrivateAddress(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '')
  return isIP(address) !== 0 && ipaddr.process(address).range() !== 'unicast'
}

/** Node resolves no address that is written in figures, so the agents never see those. */
export function assertPublicHost({ isPublicOnly }: Agents, host: string): void {
  if (isPublicOnly && isPrivateAddress(host)) throw new Error(PRIVATE_HOST)
}

/** The addresses that it checks are the ones that are connected to, so a name cannot change in between. */
const publicLookup: LookupFunction = (host, options, callback) =>
  lookup(host, options, (error, found, family) => {
    const addresses = typeof found === 'string' ? [found] : (found ?? []).map(({ address }) => address)
    callback(error ?? (addresses.some(isPrivateAddress) ? new Error(PRIVATE_HOST) : null), found, family)
  })

export function createAgents({ isPublicOnly }: { isPublicOnly: boolean }): Agents {
  // Idle sockets go before the 5 s after which many servers drop them.
  const options = { keepAlive: true, timeout: 4000, ...(isPublicOnly && { lookup: publicLookup }) }
  return { http: new http.Agent(options), https: new https.Agent(options), isPublicOnly }
}

export function closeAgents(agents: Agents): void {
  agents.http.destroy()
  agents.https.destroy()
}
