// A connection as a person writes it, read into what is saved.
import { z } from 'zod'
import { CONNECTION_TYPES, connectionSchema } from '../contract/connections.js'
import { isBlank, oneOf } from '../contract/lenient.js'
import { invalidInput, Problem, validate } from '../contract/problem.js'
import { isPrivateAddress, PRIVATE_HOST } from '../delivery/agents.js'
import type { ConnectionKey, SavedConnection } from '../store/connections/saved.js'
import type { Links } from './links.js'
import type { Provider } from './provider.js'
import { type Config, PROVIDERS } from './providers.js'
import type { Secrets } from './vault.js'

const MAX_TENANT_BYTES = 1024 * 1024
const ROLE_NAMES = { model: 'model', executor: 'executor', payments: 'payment provider' } as const
/** So that what a GET answered can be sent back. */
const ANSWERED_FIELDS = Object.keys(connectionSchema.shape)
const typed = z.object({ type: oneOf(CONNECTION_TYPES) })

/** For the API reference. */
export const definitionSchema = z
  .union(CONNECTION_TYPES.map((type) => z.object({ type: z.literal(type), ...PROVIDERS[type].config.shape })))
  .meta({
    description: 'A secret that is left out is kept, unless the address has changed. Null removes an optional one.',
  })

function conflict(detail: string): Problem {
  return new Problem(409, 'connection_conflict', detail)
}

function assertHasPlace({ type, role }: Provider<Config>, name: string, present: readonly SavedConnection[]): void {
  for (const other of present) {
    if (other.name === name && other.type !== type)
      throw conflict(`The connection ${name} is of the type ${other.type}. Delete it, or choose another name.`)
    if (other.name !== name && other.role === role && role !== 'channel')
      throw conflict(`A tenant has one ${ROLE_NAMES[role]}, and this one has ${other.name}. Change or delete that.`)
  }
}

/** They are read, cached and listed together. */
function assertHasRoom(all: SavedConnection[]): void {
  if (Buffer.byteLength(JSON.stringify(all)) > MAX_TENANT_BYTES)
    throw new Problem(
      413,
      'too_large',
      "A tenant's connections may take 1 MiB together. Shorten this one, or delete another.",
    )
}

/** Old secrets are never sent to a new address: whoever could change it could read them there. */
function readConfig(provider: Provider<Config>, written: Config, old?: { address: string; secrets: Secrets }): Config {
  const leftOut = provider.secrets.filter((name) => isBlank(written[name]) && written[name] !== null)
  const kept = Object.entries(old?.secrets ?? {}).filter(([name]) => leftOut.includes(name))
  const config = validate(provider.config, { ...written, ...Object.fromEntries(kept) })
  if (kept.length === 0 || provider.address(config) === old?.address) return config
  const alone = provider.config.safeParse(written)
  if (alone.success) return alone.data
  throw invalidInput(kept.map(([path]) => ({ path, message: 'must be given again, since the address has changed' })))
}

/** A name can only be judged when it is resolved, which each call does. */
function assertMayBeCalled(address: string, config: Config): void {
  const { hostname } = new URL(address)
  if (hostname === 'localhost' || isPrivateAddress(hostname))
    throw invalidInput([{ path: 'url' in config ? 'url' : 'api_url', message: PRIVATE_HOST }])
}

export function readDefinition(
  links: Links,
  owner: ConnectionKey & { isRestricted: boolean },
  value: unknown,
  present: readonly SavedConnection[],
): SavedConnection {
  const { vault, publicUrl } = links.host
  const { type } = validate(typed, value)
  const provider = PROVIDERS[type]
  assertHasPlace(provider, owner.name, present)
  const written = Object.fromEntries(Object.entries(value as Config).filter(([key]) => !ANSWERED_FIELDS.includes(key)))
  const old = present.find(({ name }) => name === owner.name)
  const config = readConfig(provider, written, old && { address: old.address, secrets: vault.open(old) ?? {} })
  const address = provider.address(config)
  const account = provider.account?.(config)
  const twin = present.find((other) => account && other !== old && other.account === account)
  if (twin) throw conflict(`The connection ${twin.name} has ${account} already. Change or delete that.`)
  if (links.agentsOf(owner).isPublicOnly) assertMayBeCalled(address, config)
  if (!publicUrl && provider.needsPublicUrl?.(config))
    throw new Problem(409, 'public_url_missing', "A webhook needs PUBLIC_URL, the service's outside address.")

  const given = Object.entries(config).filter(([, field]) => field !== undefined)
  const secrets = Object.fromEntries(given.filter(([name]) => provider.secrets.includes(name))) as Secrets
  const saved: SavedConnection = {
    ...owner,
    type,
    role: provider.role,
    fields: Object.fromEntries(given.filter(([name]) => !provider.secrets.includes(name))),
    sealedSecrets: vault.seal(owner, secrets),
    secretNames: Object.keys(secrets),
    address,
    account,
    watches: provider.payments?.cancel ? 'payments' : (provider.watches?.(config) ?? null),
  }
  assertHasRoom([...present.filter((other) => other !== old), saved])
  return saved
}
