import type { IncomingMessage } from 'node:http'
import { excessOf, MAX_BODY_BYTES, PART_BYTES, partsIn } from '../contract/body.js'
import { overloaded, Problem } from '../contract/problem.js'
import { Pool } from '../engine/pool.js'

export interface Limits {
  maxRequests: number
  maxBodyBytesHeld: number
}

export const DEFAULT_LIMITS: Limits = { maxRequests: 2000, maxBodyBytesHeld: 32 * 1024 * 1024 }

/** This much of each body is not counted, so an ordinary message passes any number of stalled uploads. */
const FREE_BYTES = 8 * 1024
/** No tenant's id holds a line break. */
const NOT_YET_KNOWN = '\n'

function poolOf(common: number): Pool {
  return new Pool({ common, reserve: Math.floor(common / 4), modest: common / 16 })
}

function assertFits(bytes: number, parts: number, maxBytes: number): void {
  const excess = excessOf(bytes, parts, maxBytes)
  if (excess) throw new Problem(413, 'too_large', `The body ${excess}.`)
}

function cutOff(): Problem {
  return new Problem(400, 'incomplete_body', 'The connection ended before the whole body came.')
}

export interface Ticket {
  /** Once the key has told whose request it is, and before its body is read. */
  assignTo(owner: string): void
  /** Node's own stream where there is one, since a web stream costs as much as planning does. */
  readBytes(source: IncomingMessage | Request, declaredBytes: number, maxBytes?: number): Promise<Buffer>
  release(): void
}

/** Bounds the requests in progress and the bytes that they hold, so that overload costs no memory. Tenants with few keep some room. */
export class Admission {
  readonly #requests: Pool
  readonly #bytes: Pool

  constructor({ maxRequests, maxBodyBytesHeld }: Limits) {
    this.#requests = poolOf(maxRequests)
    this.#bytes = poolOf(maxBodyBytesHeld)
  }

  admit(): Ticket {
    let owner = NOT_YET_KNOWN
    if (!this.#requests.take(owner)) throw overloaded()
    let requests = 1
    let held = 0
    const body = { bytes: 0, parts: 0, maxBytes: MAX_BODY_BYTES }
    const chunks: Uint8Array[] = []
    const hold = (chunk: Uint8Array): void => {
      const parts = partsIn(chunk)
      body.bytes += chunk.length
      body.parts += parts
      assertFits(body.bytes, body.parts, body.maxBytes)
      const more = body.bytes + body.parts * PART_BYTES - FREE_BYTES - held
      if (more > 0 && !this.#bytes.take(owner, more)) throw overloaded()
      held += Math.max(more, 0)
      chunks.push(chunk)
    }
    return {
      assignTo: (known) => {
        this.#requests.give(owner)
        owner = known
        if (this.#requests.take(owner)) return
        requests = 0
        throw overloaded()
      },
      async readBytes(source, declaredBytes, maxBytes = MAX_BODY_BYTES) {
        body.maxBytes = maxBytes
        assertFits(declaredBytes, 0, maxBytes)
        if ('on' in source) await drain(source, hold)
        else for await (const chunk of source.body ?? []) hold(chunk)
        return Buffer.concat(chunks.splice(0))
      },
      release: () => {
        this.#requests.give(owner, requests)
        this.#bytes.give(owner, held)
      },
    }
  }
}

function drain(source: IncomingMessage, hold: (chunk: Uint8Array) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    if (source.destroyed) return reject(cutOff())
    const onData = (chunk: Buffer): void => {
      try {
        hold(chunk)
      } catch (error) {
        source.off('data', onData)
        reject(error)
      }
    }
    source.on('data', onData).on('end', resolve)
    source.on('close', () => source.readableEnded || reject(cutOff()))
  })
}
