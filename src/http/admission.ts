import type { IncomingMessage } from 'node:http'
import { MAX_BODY_BYTES } from '../contract/body.js'
import { overloaded, Problem } from '../contract/problem.js'

export interface Limits {
  maxRequests: number
  maxBodyBytesHeld: number
}

export const DEFAULT_LIMITS: Limits = { maxRequests: 2000, maxBodyBytesHeld: 32 * 1024 * 1024 }

function tooLarge(): Problem {
  return new Problem(413, 'too_large', 'The body is larger than 1 MiB.')
}

function cutOff(): Problem {
  return new Problem(400, 'incomplete_body', 'The connection ended before the whole body came.')
}

export interface Ticket {
  /** Node's own stream where there is one, since a web stream costs as much as planning does. */
  readBytes(source: IncomingMessage | Request, declaredBytes: number): Promise<Buffer>
  release(): void
}

/** Bounds the requests in progress and the bytes that they hold, so that overload costs no memory. */
export class Admission {
  #requests = 0
  #bytes = 0

  constructor(private readonly limits: Limits) {}

  admit(): Ticket {
    if (this.#requests >= this.limits.maxRequests) throw overloaded()
    this.#requests++
    let held = 0
    const chunks: Uint8Array[] = []
    const hold = (chunk: Uint8Array): void => {
      held += chunk.length
      this.#bytes += chunk.length
      if (held > MAX_BODY_BYTES) throw tooLarge()
      if (this.#bytes > this.limits.maxBodyBytesHeld) throw overloaded()
      chunks.push(chunk)
    }
    return {
      async readBytes(source, declaredBytes) {
        if (declaredBytes > MAX_BODY_BYTES) throw tooLarge()
        if ('on' in source) await drain(source, hold)
        else for await (const chunk of source.body ?? []) hold(chunk)
        return Buffer.concat(chunks.splice(0))
      },
      release: () => {
        this.#requests--
        this.#bytes -= held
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
