import { once } from 'node:events'
import { createServer } from 'node:http'
import { listen } from '../../src/http/server.js'
import { openTestService, QUICKEST } from '../support/service.js'

export async function startServer(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() }
}

/** The test service on a port. Its clock starts at the real time, against which signatures are checked. */
export async function listeningService(overrides = {}) {
  const service = await openTestService(QUICKEST, overrides, { nowMs: Date.now() })
  const server = await listen(service.app, '127.0.0.1', 0)
  return { ...service, url: server.url, close: () => server.close().then(service.close) }
}
