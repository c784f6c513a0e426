// A thread for each dialog and a graph of one node. The one checkpoint of a run holds the message, plan and state.
import { Annotation, END, START, StateGraph } from '@langchain/langgraph'
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres'
import pg from 'pg'
import { type Dialog, planMessage } from './job.js'
import { DATABASE_URL, POOL_SIZE, type Sent, serve } from './serve.js'

const checkpointer = new PostgresSaver(
  new pg.Pool({ connectionString: DATABASE_URL, max: POOL_SIZE, idleTimeoutMillis: 0 }),
)
await checkpointer.setup()

const State = Annotation.Root({
  message: Annotation<Sent>(),
  dialog: Annotation<Dialog | undefined>(),
  plan: Annotation<object>(),
})

const graph = new StateGraph(State)
  .addNode('planner', ({ message, dialog }) => planMessage(message, dialog))
  .addEdge(START, 'planner')
  .addEdge('planner', END)
  .compile({ checkpointer })

await serve(async (message) => {
  const configurable = { thread_id: `${message.tenant_id}/${message.dialog_id}` }
  const { plan, dialog } = await graph.invoke({ message }, { configurable, durability: 'exit' })
  return { plan, planner: { dialog } }
})
