export interface Contender {
  name: string
  kind: 'service' | 'peer' | 'floor'
  storage: 'postgres' | 'embedded' | 'none'
  hasExecutor?: boolean
  /** Another checkout of the service. */
  root?: string
  /** Selects the `trace_id` of each message that is stored whole. */
  storedSql?: string
}

/** Rows that were cloned in SQL have a `trace_id` that starts with this. */
export const CLONE_MARK = 'clone-'

const service = {
  kind: 'service',
  storedSql: `select trace_id from planner.elo_t_events
    where type = 'message' and trace_id not like '${CLONE_MARK}%'
      and strpos(input, trace_id) > 0 and strpos(record, '"plan_id"') > 0`,
} as const

export const SERVICE: Contender = { ...service, name: 'postgres', storage: 'postgres' }
export const SERVICE_WITH_EXECUTOR: Contender = { ...SERVICE, name: 'postgres-executor', hasExecutor: true }
export const SQL_FLOOR: Contender = {
  name: 'floor-sql',
  kind: 'floor',
  storage: 'postgres',
  storedSql: 'select trace_id from messages where strpos(body, trace_id) > 0',
}

/** Each one that is not the service has its server in servers/<name>.ts. */
export const CONTENDERS: Contender[] = [
  SERVICE,
  SERVICE_WITH_EXECUTOR,
  {
    name: 'langgraph',
    kind: 'peer',
    storage: 'postgres',
    storedSql: `select convert_from(b.blob, 'UTF8')::json ->> 'trace_id' as trace_id
      from checkpoints c join checkpoint_blobs b using (thread_id, checkpoint_ns)
      where b.channel = 'message' and b.version = c.checkpoint -> 'channel_versions' ->> 'message'
        and c.checkpoint -> 'channel_versions' ?& array['plan', 'dialog']`,
  },
  {
    name: 'dbos',
    kind: 'peer',
    storage: 'postgres',
    storedSql: `select workflow_uuid as trace_id from dbos.workflow_status
      join dbos.workflow_input i using (workflow_uuid) join dbos.workflow_output o using (workflow_uuid)
      where status = 'SUCCESS' and strpos(i.inputs, workflow_uuid) > 0 and strpos(o.output, 'plan_id') > 0`,
  },
  SQL_FLOOR,
  { name: 'floor-http', kind: 'floor', storage: 'none' },
  { ...service, name: 'embedded', storage: 'embedded' },
  { ...service, name: 'embedded-executor', storage: 'embedded', hasExecutor: true },
]
