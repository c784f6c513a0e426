import type { ConnectionType } from '../contract/connections.js'
import { chatwoot } from './chatwoot/index.js'
import { executor } from './executor/index.js'
import { model } from './model/index.js'
import type { Provider } from './provider.js'
import { stripe } from './stripe/index.js'
import { telegram } from './telegram/index.js'
import { yookassa } from './yookassa/index.js'

export type Config = Record<string, unknown>

/** The core passes each provider only what its own schema has read, so it need not know their configs apart. */
export const PROVIDERS = { telegram, chatwoot, stripe, yookassa, model, executor } satisfies Record<
  ConnectionType,
  unknown
> as unknown as Record<ConnectionType, Provider<Config>>
