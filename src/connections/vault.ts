// Connections' secrets at rest: AES-256-GCM, tied to the tenant and the name so that a row cannot be moved.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { Problem } from '../contract/problem.js'
import { type ConnectionKey, type SavedConnection, shareOf } from '../store/connections/saved.js'

const CIPHER = 'aes-256-gcm'
const FORMAT = 'v1'
const TAG = { authTagLength: 16 }

export const UNREADABLE = 'its secrets were saved under another SECRET_KEY, so they must be entered again'

export type Secrets = Record<string, string>
export type Sealed = ConnectionKey & Pick<SavedConnection, 'sealedSecrets'>

function keyFrom(material: string): Buffer {
  return Buffer.from(hkdfSync('sha256', material, '', 'dialog-planner connections', 32))
}

export class Vault {
  /** The first seals. The embedded store's own still opens what it sealed before SECRET_KEY was set. */
  readonly #keys: Buffer[]
  readonly #opened = new WeakMap<Sealed, Secrets | null>()

  /** `keyFile` is where the embedded store keeps its own key. */
  constructor(
    secretKey: string | undefined,
    private readonly keyFile?: string,
  ) {
    const own = keyFile && existsSync(keyFile) ? readFileSync(keyFile, 'utf8').trim() : undefined
    this.#keys = [secretKey, own].flatMap((material) => (material ? keyFrom(material) : []))
  }

  seal(owner: ConnectionKey, secrets: Secrets): string | null {
    if (Object.keys(secrets).length === 0) return null
    const nonce = randomBytes(12)
    const cipher = createCipheriv(CIPHER, this.#keys[0] ?? this.#makeKey(), nonce, TAG)
    cipher.setAAD(Buffer.from(shareOf(owner)))
    const sealed = Buffer.concat([cipher.update(JSON.stringify(secrets)), cipher.final()])
    return [FORMAT, ...[nonce, cipher.getAuthTag(), sealed].map((part) => part.toString('base64url'))].join('.')
  }

  /** Null if no key fits. */
  open(saved: Sealed): Secrets | null {
    if (!this.#opened.has(saved)) this.#opened.set(saved, this.#decrypt(saved))
    return this.#opened.get(saved) as Secrets | null
  }

  #decrypt(saved: Sealed): Secrets | null {
    if (saved.sealedSecrets === null) return {}
    const parts = saved.sealedSecrets.split('.').map((part) => Buffer.from(part, 'base64url'))
    const [, nonce, tag, sealed] = parts as [Buffer, Buffer, Buffer, Buffer]
    for (const key of this.#keys) {
      try {
        const decipher = createDecipheriv(CIPHER, key, nonce, TAG)
        decipher.setAAD(Buffer.from(shareOf(saved))).setAuthTag(tag)
        return JSON.parse(Buffer.concat([decipher.update(sealed), decipher.final()]).toString())
      } catch {
        // The tag says that this is not its key.
      }
    }
    return null
  }

  #makeKey(): Buffer {
    if (!this.keyFile) {
      const detail =
        'Set SECRET_KEY to save a secret on PostgreSQL: 32 characters or more, as from openssl rand -hex 32, the same on every instance.'
      throw new Problem(409, 'secret_key_missing', detail)
    }
    const material = randomBytes(32).toString('hex')
    // Whole or not at all, and on the disk before anything is sealed with it.
    writeFileSync(`${this.keyFile}.new`, material, { mode: 0o600, flush: true })
    renameSync(`${this.keyFile}.new`, this.keyFile)
    this.#keys.push(keyFrom(material))
    return this.#keys[0] as Buffer
  }
}
