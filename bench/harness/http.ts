// As little HTTP/1.1 as the benchmark needs, since it shares its cores with what it measures.
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'

const ANSWER_LIMIT_MS = 30_000

/** Calls back with each whole request or response on a socket that carries one at a time. */
export function readMessages(socket: Socket, onMessage: (head: string, body: Buffer) => void): void {
  let held: Buffer | null = null
  socket.on('data', (chunk: Buffer) => {
    const data: Buffer = held ? Buffer.concat([held, chunk]) : chunk
    held = data
    const headEnd = data.indexOf('\r\n\r\n')
    if (headEnd < 0) return
    const head = data.toString('latin1', 0, headEnd)
    const length = /\r\ncontent-length: *(\d+)/i.exec(head)?.[1]
    if (length === undefined) return void socket.destroy(new Error(`no Content-Length in: ${head}`))
    if (data.length < headEnd + 4 + Number(length)) return
    held = null
    onMessage(head, data.subarray(headEnd + 4))
  })
}

export interface Answer {
  status: number
  body: Buffer
}

export interface Connection {
  send(request: Buffer | string): Promise<Answer>
  close(): void
}

export async function openConnection(port: number): Promise<Connection> {
  const socket = connect({ host: '127.0.0.1', port, noDelay: true, timeout: ANSWER_LIMIT_MS })
  await once(socket, 'connect')
  let waiting: { resolve(answer: Answer): void; reject(error: Error): void } | undefined
  readMessages(socket, (head, body) => waiting?.resolve({ status: Number(head.slice(9, 12)), body }))
  socket.on('timeout', () => socket.destroy(new Error(`no answer in ${ANSWER_LIMIT_MS / 1000} s`)))
  socket.on('error', (error) => waiting?.reject(error))
  socket.on('close', () => waiting?.reject(new Error('the server closed the connection')))
  return {
    send: (request) =>
      new Promise((resolve, reject) => {
        waiting = { resolve, reject }
        socket.write(request, (error) => error && reject(error))
      }),
    close: () => socket.destroy(),
  }
}
