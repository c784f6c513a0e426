import { sql } from 'drizzle-orm'
import { events } from '../schema.js'
import { type Db, query } from '../store.js'

export interface MessageVersion {
  seq: number
  input: string
  record: string
}

export async function readVersion(db: Db, messageKey: string): Promise<MessageVersion | undefined> {
  const rows = await query<MessageVersion>(
    db,
    sql`select seq, input, record from ${events} where message_key = ${messageKey}::uuid limit 1`,
  )
  return rows[0]
}
