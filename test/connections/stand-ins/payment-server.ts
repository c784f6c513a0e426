// What the two payment stand-ins share: a server on loopback that records its calls and can be told to misbehave.
import { once } from 'node:events'
import { createServer } from 'node:http'

/**
 * `answer(call)` gives `[status, body, headers]`. `faults` are taken one to a call: such an answer given in place of the
 * real one, or `'lose'`, which carries the call out and cuts the connection.
 */
export async function startPaymentServer(answer) {
  const calls = []
  const faults = []
  const server = createServer(async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url, 'http://127.0.0.1')
    const raw = Buffer.concat(await request.toArray()).toString()
    const call = { method: request.method, path, query, headers: request.headers, raw }
    calls.push(call)
    const fault = faults.shift()
    const [status, body, headers] = Array.isArray(fault) ? fault : answer(call)
    if (fault === 'lose') return response.destroy()
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    response.end(typeof body === 'string' ? body : JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  return { url: `http://127.0.0.1:${port}`, port, calls, faults, close: () => server.close().closeAllConnections() }
}
