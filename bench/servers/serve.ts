import { Hono } from 'hono'
import { listen } from '../../src/http/server.js'

export const DATABASE_URL = process.argv[2] as string
export const POOL_SIZE = 16

export type Sent = Record<string, unknown> & { tenant_id: string; dialog_id: string; trace_id: string }

/** Answers each message with itself and the fields that `handle` gives, on the service's own HTTP server. */
export async function serve(handle: (message: Sent, text: string) => Promise<object>): Promise<void> {
  const app = new Hono().post('/elo-block3-planner', async (context) => {
    const text = await context.req.text()
    const message: Sent = JSON.parse(text)
    return context.json({ ...message, ...(await handle(message, text)) })
  })
  console.error((await listen(app, '127.0.0.1', 0)).url)
}
