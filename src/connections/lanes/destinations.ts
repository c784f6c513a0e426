// Where each lane's plans go.
import type { Destination, DestinationOf } from '../../delivery/destination.js'
import { WebhookExecutor } from '../../delivery/webhook-executor.js'
import type { SavedConnection } from '../../store/connections/saved.js'
import { connectionOfLane } from '../../tenants/wiring.js'
import { type ExecutorConfig, urlOf } from '../executor/index.js'
import type { Links } from '../links.js'
import { UNREADABLE } from '../vault.js'
import { actionsLane } from './actions.js'
import { channelLane } from './channel.js'
import { paymentsLane } from './payments.js'

/** It is tried again, as the connection may be put back. */
function failing(error: string): Destination {
  return { deliver: async () => ({ status: 'failed', error }) }
}

function ownExecutor(links: Links, saved: SavedConnection): Destination {
  const { vault, now } = links.host
  const secrets = vault.open(saved)
  if (!secrets) return failing(`${saved.name}: ${UNREADABLE}`)
  const config = { ...saved.fields, ...secrets } as ExecutorConfig
  const executor = new WebhookExecutor({ url: urlOf(config), secret: config.secret }, now, links.agentsOf(saved))
  return {
    async deliver(delivery, signal) {
      const result = await executor.deliver(delivery, signal)
      await links.health.record(saved, 'call', result.status === 'failed' ? result.error : null)
      if (result.status === 'sent') await links.health.record(saved, 'event')
      return result
    },
  }
}

/** `defaultOf` stands for EXECUTOR_URL. */
export function destinations(links: Links, defaultOf: DestinationOf | undefined): DestinationOf {
  return (key, tenant) => {
    const saved = connectionOfLane(tenant, key)
    if (key.lane === 'payments') return paymentsLane(links, tenant, saved)
    if (saved?.role === 'channel') return channelLane(links, tenant, saved)
    const executor = saved
      ? ownExecutor(links, saved)
      : (defaultOf?.(key, tenant) ?? failing('its connection was deleted'))
    return key.lane === 'actions' ? actionsLane(links, tenant, executor) : executor
  }
}
