// The shop's side of Block 4: a model, a messenger and actions, which record what they did.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const replyTo = ({ plan, text }) => `Re: ${[...plan.also_answers.map((earlier) => earlier.text), text].join(', ')}`

export async function startShop() {
  const dialogs = new Map()
  /** `before.model`, `.messenger` and `.actions` may wait, throw to fail the call, or answer in its place. */
  const dialog = (id) => {
    if (!dialogs.has(id)) dialogs.set(id, { replies: [], actions: [], deliveries: [], before: {} })
    return dialogs.get(id)
  }
  const server = createServer(async (request, response) => {
    const part = request.url.slice(1)
    const body = await json(request)
    const { delivery, text, action } = body
    const seen = dialog(delivery.dialog_id)
    seen.deliveries.push(delivery)
    try {
      const answer = await seen.before[part]?.(body)
      if (part === 'messenger') seen.replies.push(text)
      if (part === 'actions') seen.actions.push(action.action_type)
      // An empty list becomes no item in n8n, as many real nodes give.
      const usual = part === 'model' ? { text: replyTo(delivery) } : []
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer ?? usual))
    } catch {
      response.writeHead(500).end()
    }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const addresses = { model: `${url}/model`, messenger: `${url}/messenger`, actions: `${url}/actions` }
  return { dialog, addresses, close: () => server.close().closeAllConnections() }
}
