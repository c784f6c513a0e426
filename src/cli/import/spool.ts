// Dialogs wait on disk, so that neither memory nor the length of the transaction depends on the service.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { UsageError } from '../usage-error.js'

export const BUCKETS = Array.from({ length: 256 }, (_, index) => index)
const MAX_BUFFERED_CHARS = 16_384

type OfDialog = [tenant: string, dialog: string, ...rest: unknown[]]

/** Ids hold no control characters, so a line feed keeps them apart. */
export function dialogKey([tenant, dialog]: OfDialog): string {
  return `${tenant}\n${dialog}`
}

function bucketOf(item: OfDialog): number {
  const key = dialogKey(item)
  let hash = 0
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193)
  return (hash >>> 16) % BUCKETS.length
}

function lineOf(item: OfDialog): string {
  return `${JSON.stringify(item)}\n`
}

export function onDisk<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw new UsageError(`cannot use the temporary folder, which TMPDIR sets: ${(error as Error).message}`)
  }
}

/** A dialog is in the same bucket of every spool, so spools can be compared one small bucket at a time. */
export class Spool<Item extends OfDialog> {
  readonly #buffers = BUCKETS.map(() => '')

  constructor(private readonly folder: string) {}

  add(item: Item): void {
    const bucket = bucketOf(item)
    this.#buffers[bucket] += lineOf(item)
    if ((this.#buffers[bucket] as string).length > MAX_BUFFERED_CHARS) this.#flush(bucket)
  }

  text(bucket: number): string {
    this.#flush(bucket)
    const path = join(this.folder, String(bucket))
    return onDisk(() => (existsSync(path) ? readFileSync(path, 'utf8') : ''))
  }

  read(bucket: number): Item[] {
    const lines = this.text(bucket).split('\n')
    return lines.slice(0, -1).map((line) => JSON.parse(line))
  }

  replace(bucket: number, items: Item[]): void {
    const path = join(this.folder, String(bucket))
    onDisk(() => {
      if (items.length === 0) return rmSync(path, { force: true })
      writeFileSync(this.#writable('next'), items.map(lineOf).join(''))
      renameSync(join(this.folder, 'next'), path)
    })
  }

  clear(): void {
    this.#buffers.fill('')
    onDisk(() => rmSync(this.folder, { recursive: true, force: true }))
  }

  #flush(bucket: number): void {
    const text = this.#buffers[bucket]
    if (text) onDisk(() => appendFileSync(this.#writable(String(bucket)), text))
    this.#buffers[bucket] = ''
  }

  #writable(name: string): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    return join(this.folder, name)
  }
}
