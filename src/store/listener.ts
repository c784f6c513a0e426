import { randomUUID } from 'node:crypto'
import type { Sql } from 'postgres'

const CHECK_EVERY_MS = 3000

export interface Subscription {
  channel: string
  onMessage(payload: string): void
  /** Some messages may have been missed. */
  onGap(): void
}

/**
 * LISTEN, watched. Its connection never sends anything, so it cannot notice a link that died without a reset.
 * A ping that goes out through the pool and does not come back shows that. Answers with the way to stop.
 */
export async function listenWatched(connect: () => Sql, pool: Sql, subscription: Subscription): Promise<() => void> {
  const pingChannel = `dialog_planner_ping_${randomUUID().replaceAll('-', '')}`
  let client = connect()
  let pingsSent = 0
  let pingsHeard = 0
  const subscribe = (): Promise<unknown> =>
    Promise.allSettled([
      client.listen(subscription.channel, subscription.onMessage, subscription.onGap),
      client.listen(pingChannel, () => pingsHeard++),
    ])
  const timer = setInterval(() => {
    if (pingsHeard < pingsSent) {
      pingsSent = pingsHeard
      void client.end({ timeout: 0 })
      client = connect()
      void subscribe()
    } else
      pool.notify(pingChannel, '').then(
        () => pingsSent++,
        () => {},
      )
  }, CHECK_EVERY_MS)
  await subscribe()
  return () => {
    clearInterval(timer)
    void client.end({ timeout: 0 })
  }
}

/** LISTEN cannot work through a transaction pooler, so there readers are told to look again from time to time. */
export function listenBlindly({ onGap }: Subscription): () => void {
  const timer = setInterval(onGap, CHECK_EVERY_MS)
  return () => clearInterval(timer)
}
