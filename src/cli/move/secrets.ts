// The embedded store may hold secrets under two keys: its own, and a SECRET_KEY that was set later. PostgreSQL has one.
import { hash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { getTableName } from 'drizzle-orm'
import { type Sealed, Vault } from '../../connections/vault.js'
import { type Digest, readRows } from '../../store/move/tables.js'
import { connections } from '../../store/schema.js'
import type { Db } from '../../store/store.js'
import { UsageError } from '../usage-error.js'

export const SECRETS_TABLE = getTableName(connections)
export const SECRETS_COLUMN = connections.sealedSecrets.name

function sealedIn(row: string): Sealed {
  const { tenant_id: tenantId, name, [SECRETS_COLUMN]: sealedSecrets } = JSON.parse(row)
  return { tenantId, name, sealedSecrets }
}

/** Of the secrets as this vault reads them, since the same secret is never sealed to the same text twice. */
async function digestSecrets(tx: Db, vault: Vault, onUnreadable?: (sealed: Sealed) => void): Promise<Digest> {
  let rows = 0
  let sum = 0n
  for await (const batch of readRows(tx, { name: SECRETS_TABLE })) {
    for (const sealed of batch.map(sealedIn).filter(({ sealedSecrets }) => sealedSecrets !== null)) {
      const secrets = vault.open(sealed)
      if (!secrets) onUnreadable?.(sealed)
      sum += BigInt(`0x${hash('sha256', JSON.stringify([sealed.tenantId, sealed.name, secrets]))}`)
      rows++
    }
  }
  return { rows, sum: String(sum) }
}

export class MovedSecrets {
  readonly #source: Vault
  readonly #target: Vault

  constructor(secretKey: string | undefined, keyFile: string) {
    this.#source = new Vault(secretKey, keyFile)
    this.#target = new Vault(secretKey ?? (existsSync(keyFile) ? readFileSync(keyFile, 'utf8').trim() : undefined))
  }

  digestSource(tx: Db): Promise<Digest> {
    return digestSecrets(tx, this.#source, ({ tenantId, name }) => {
      throw new UsageError(
        `cannot open the secrets of the connection ${JSON.stringify(name)} of ${JSON.stringify(tenantId)}. Set the SECRET_KEY that the service ran with, or enter them again in the console`,
      )
    })
  }

  digestTarget(tx: Db): Promise<Digest> {
    return digestSecrets(tx, this.#target)
  }

  reseal(row: string): string {
    const sealed = sealedIn(row)
    if (this.#target.open(sealed)) return row
    const resealed = this.#target.seal(sealed, this.#source.open(sealed) ?? {})
    return JSON.stringify({ ...JSON.parse(row), [SECRETS_COLUMN]: resealed })
  }
}
