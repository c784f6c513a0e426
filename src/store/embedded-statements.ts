// PGlite plans every query afresh, which is over half of a hot statement's time. Its protocol can keep them prepared.
import { type PGlite, parse, protocol, type QueryOptions, type Results } from '@electric-sql/pglite'
import { HOT_STATEMENTS } from './store.js'

const { serialize } = protocol
const WITHIN_TRANSACTION = { syncToFs: false }

/** Changes the client's own `query`. Queries of a transaction are left as they are. */
export function prepareHotStatements(client: PGlite): void {
  const query = client.query.bind(client)
  const prepared = new Set<string>()
  let names = new Map<string, string>()

  async function send(messages: Uint8Array[]): Promise<Parameters<typeof parse.parseResults>[0]> {
    try {
      return (await client.execProtocol(Buffer.concat(messages), WITHIN_TRANSACTION)).messages
    } finally {
      await client.execProtocol(serialize.sync(), WITHIN_TRANSACTION)
    }
  }

  async function run(name: string, text: string, params: unknown[], options?: QueryOptions): Promise<Results> {
    if (!prepared.has(name)) await send([serialize.parse({ name, text })])
    prepared.add(name)
    const bind = serialize.bind({ statement: name, values: params.map(String) })
    const answer = await send([bind, serialize.describe({ type: 'P' }), serialize.execute({})])
    return parse.parseResults(answer, client.parsers, options)[0] as Results
  }

  client.query = <Row>(text: string, params: unknown[] = [], options?: QueryOptions): Promise<Results<Row>> => {
    if (names.size < HOT_STATEMENTS.size) names = new Map([...HOT_STATEMENTS].map(([name, { sql }]) => [sql, name]))
    const name = names.get(text)
    if (name === undefined) return query(text, params, options)
    // The protocol takes no lock itself, and must not speak in the middle of another's transaction.
    return client.transaction(() => run(name, text, params, options)) as Promise<Results<Row>>
  }
}
