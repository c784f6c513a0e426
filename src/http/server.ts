import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import type { Hono } from 'hono'

const DRAIN_MS = 8000
const MAX_CONNECTIONS = 10_000

export interface Listening {
  url: string
  /** Takes no new requests, and resolves when those in progress are answered. */
  close(): Promise<void>
}

export async function listen(app: Hono, host: string, port: number): Promise<Listening> {
  // Its cleanup closes a socket 500 ms after an early refusal, under whichever request comes next on it.
  // Node drops the rest of a refused body by itself, within `requestTimeout`.
  const handle = getRequestListener(app.fetch, { autoCleanupIncoming: false })
  let isClosing = false
  // Keep-alive outlasts the 60 s of common load balancers, so that it is never our side that closes under a request.
  const timeouts = {
    keepAliveTimeout: 65_000,
    headersTimeout: 10_000,
    requestTimeout: 30_000,
    connectionsCheckingInterval: 5000,
  }
  const server = createServer(timeouts, (request, response) => {
    if (isClosing) response.setHeader('connection', 'close')
    void handle(request, response)
  })
  server.maxConnections = MAX_CONNECTIONS
  server.listen({ host: host.replace(/^\[(.*)\]$/, '$1'), port, backlog: 4096 })
  await once(server, 'listening')
  const address = server.address() as AddressInfo
  return {
    url: `http://${address.family === 'IPv6' ? `[${address.address}]` : address.address}:${address.port}`,
    async close() {
      isClosing = true
      const closed = new Promise((resolve) => server.close(resolve))
      const sweep = setInterval(() => server.closeIdleConnections(), 50)
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS)
      await closed
      clearInterval(sweep)
      clearTimeout(cutOff)
    },
  }
}
