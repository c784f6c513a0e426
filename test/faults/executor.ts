// An executor that records every attempt, and misbehaves on demand.
import { once } from 'node:events'
import { createServer } from 'node:http'

const BEHAVIOURS = {
  accept: (response) => response.end(),
  hang: () => {},
  reset: (response) => response.socket?.resetAndDestroy(),
  throttle: (response) => response.writeHead(429, { 'retry-after': '2' }).end(),
  fail: (response) => response.writeHead(500).end(),
}

export async function startFaultyExecutor() {
  const server = createServer((request, response) => {
    request.toArray().then(
      (chunks) => {
        const { dialog_id: dialogId, plan } = JSON.parse(Buffer.concat(chunks).toString())
        const attempt = { dialogId, planId: plan.plan_id, from: request.url.slice(1), atMs: performance.now() }
        attempt.behaviour = executor.behave(attempt)
        executor.onPlan(attempt, plan)
        executor.attempts.push(attempt)
        if (attempt.behaviour === 'accept') executor.accepted.add(attempt.planId)
        BEHAVIOURS[attempt.behaviour](response)
      },
      // Its sender was killed before the plan was whole.
      () => {},
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  const executor = {
    attempts: [],
    accepted: new Set(),
    /** Names one of BEHAVIOURS for an attempt. */
    behave: (_attempt) => 'accept',
    onPlan: (_attempt, _plan) => {},
    attemptsThat: (behaviour) => executor.attempts.filter((attempt) => attempt.behaviour === behaviour),
    urlFor: (instanceName) => `http://127.0.0.1:${port}/${instanceName}`,
    goDown: () => server.close().closeAllConnections(),
    comeBack: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  }
  return executor
}
