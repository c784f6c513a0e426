// An executor that only counts, and checks order and signatures.
import { createHmac, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { seqOfPlan } from '../../src/dialogs/plan-id.js'
import { readMessages } from './http.js'
import type { Ledger } from './load.js'
import { messageNumberOf } from './messages.js'

const TAKEN = Buffer.from('HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n')
const UNAVAILABLE = Buffer.from('HTTP/1.1 503 Service Unavailable\r\ncontent-length: 0\r\n\r\n')
const VERIFY_ONE_IN = 64
const UUID_LENGTH = 36

function uuidField(body: Buffer, name: string): string {
  const opening = `"${name}":"`
  const at = body.indexOf(opening) + opening.length
  return body.toString('latin1', at, at + UUID_LENGTH)
}

export class Sink {
  /** The ids of dialogs whose plans it answers with a 503. */
  readonly failing = new Set<string>()
  /** The numbers of the messages whose plans it took. */
  readonly delivered = new Set<number>()
  /** From sending a message to taking its plan. The reader empties it. */
  delaysMs: number[] = []
  outOfOrder = 0
  badSignatures = 0
  #requests = 0
  readonly #lastSeq = new Map<string, number>()
  readonly #key = randomBytes(32)
  readonly #server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => socket.destroy())
    readMessages(socket, (head, body) => socket.write(this.#take(head, body) ? TAKEN : UNAVAILABLE))
  })

  constructor(private readonly ledger: Ledger) {}

  /** Answers with the flags that attach it to the service. */
  async listen(): Promise<string[]> {
    await once(this.#server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening')
    const { port } = this.#server.address() as AddressInfo
    return ['--executor-url', `http://127.0.0.1:${port}/`, '--executor-secret', `whsec_${this.#key.toString('base64')}`]
  }

  close(): void {
    this.#server.close()
  }

  #take(head: string, body: Buffer): boolean {
    const dialogId = uuidField(body, 'dialog_id')
    if (this.failing.has(dialogId)) return false
    const planId = /\r\nwebhook-id: *(\S+)/i.exec(head)?.[1] ?? ''
    if (this.#requests++ % VERIFY_ONE_IN === 0 && !this.#isSigned(planId, head, body)) this.badSignatures++
    const seq = seqOfPlan(planId)
    // The same plan again is allowed: delivery is at least once.
    if (seq === null || seq < (this.#lastSeq.get(dialogId) ?? 0)) this.outOfOrder++
    else this.#lastSeq.set(dialogId, seq)
    const number = messageNumberOf(uuidField(body, 'trace_id'))
    const sentAtMs = this.ledger.sentAtMs[number]
    // A timer's plan has an `event`, and is no message's own.
    if (sentAtMs === undefined || this.delivered.has(number) || body.includes('"event":{')) return true
    this.delivered.add(number)
    this.delaysMs.push(performance.now() - sentAtMs)
    return true
  }

  #isSigned(planId: string, head: string, body: Buffer): boolean {
    const timestamp = /\r\nwebhook-timestamp: *(\d+)/i.exec(head)?.[1]
    const signature = createHmac('sha256', this.#key).update(`${planId}.${timestamp}.`).update(body).digest('base64')
    return head.includes(`v1,${signature}`)
  }
}
