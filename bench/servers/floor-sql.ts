// One prepared read and one prepared write for each message, and no planning.
import postgres from 'postgres'
import { DATABASE_URL, POOL_SIZE, serve } from './serve.js'

const sql = postgres(DATABASE_URL, { max: POOL_SIZE })
await sql`create table messages (dialog_id text collate "C", seq int, trace_id text, body text)`
await sql`create index on messages (dialog_id, seq)`

await serve(async ({ dialog_id: dialogId, trace_id: traceId }, text) => {
  const [last] = await sql`select seq from messages where dialog_id = ${dialogId} order by seq desc limit 1`
  const seq: number = (last?.seq ?? 0) + 1
  await sql`insert into messages values (${dialogId}, ${seq}, ${traceId}, ${text})`
  return { seq }
})
