// A workflow of one step for each message. DBOS stores its input and output, so only the dialog needs a table.
import { DBOS } from '@dbos-inc/dbos-sdk'
import pg from 'pg'
import { type Dialog, type Planned, planMessage } from './job.js'
import { DATABASE_URL, POOL_SIZE, type Sent, serve } from './serve.js'

const MAX_CONFLICTS = 20

// Connections stay open between rounds, as they would under steady load.
const newPool = (): pg.Pool => new pg.Pool({ connectionString: DATABASE_URL, max: POOL_SIZE, idleTimeoutMillis: 0 })
const pool = newPool()
await pool.query('create table dialogs (id text primary key, version int not null, state jsonb not null)')

const READ = { name: 'read', text: 'select state from dialogs where id = $1' }
const WRITE = {
  name: 'write',
  text: `insert into dialogs values ($1, $2, $3) on conflict (id) do update
    set version = excluded.version, state = excluded.state where dialogs.version = excluded.version - 1`,
}

async function advanceDialog(message: Sent): Promise<Planned> {
  const id = `${message.tenant_id}/${message.dialog_id}`
  for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
    const { rows } = await pool.query<{ state: Dialog }>({ ...READ, values: [id] })
    const planned = planMessage(message, rows[0]?.state)
    const { rowCount } = await pool.query({ ...WRITE, values: [id, planned.dialog.version, planned.dialog] })
    if (rowCount === 1) return planned
  }
  throw new Error(`dialog ${id} kept changing`)
}

const handleMessage = DBOS.registerWorkflow(
  (message: Sent) => DBOS.runStep(() => advanceDialog(message), { name: 'advanceDialog' }),
  { name: 'handleMessage' },
)

DBOS.setConfig({ name: 'planner', systemDatabaseUrl: DATABASE_URL, systemDatabasePool: newPool(), enableOTLP: false })
await DBOS.launch()

await serve(async (message) => {
  const { plan, dialog } = await DBOS.withNextWorkflowID(message.trace_id, () => handleMessage(message))
  return { plan, planner: { dialog } }
})
