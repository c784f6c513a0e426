// EXECUTOR_SECRET=whsec_… node examples/executor/main.js
import { createServer } from 'node:http'
import { createExecutor } from './executor.js'
import { terminalChannel } from './terminal-channel.js'

const { env } = process

if (!env.EXECUTOR_SECRET || (env.MODEL_URL && !env.MODEL_NAME)) {
  console.error(env.EXECUTOR_SECRET ? 'MODEL_URL needs MODEL_NAME.' : 'Set EXECUTOR_SECRET as for the planner.')
  process.exit(2)
}

const executor = createExecutor({
  plannerUrl: env.PLANNER_URL || 'http://127.0.0.1:3000',
  plannerKey: env.PLANNER_KEY,
  secret: env.EXECUTOR_SECRET,
  channel: terminalChannel,
  model: env.MODEL_URL ? { url: env.MODEL_URL, name: env.MODEL_NAME, key: env.MODEL_KEY } : undefined,
})

const server = createServer(executor).listen(Number(env.EXECUTOR_PORT || 4000), '127.0.0.1', () => {
  console.log(`The executor is at http://127.0.0.1:${server.address().port}`)
})
