export const MAX_UNREAD_BYTES = 128 * 1024
const GREETING = Buffer.from('retry: 1000\n: connected\n\n')

/** Text that was kept as it came may have line breaks between its JSON tokens. */
export function sseEvent(name: string, json: string): string {
  return `event: ${name}\ndata: ${json.replace(/\r\n?|\n/g, '\ndata: ')}\n\n`
}

export const RESYNC = Buffer.from(sseEvent('resync', '{}'))

/** One open stream. If it falls behind, it misses events, and is told to read afresh once it has caught up. */
export class FeedReader {
  readonly body: ReadableStream<Uint8Array>
  readonly ended: Promise<void>
  /** Null once it has ended. */
  #controller: ReadableStreamDefaultController<Uint8Array> | null = null
  #markEnded = (): void => {}
  #isBehind = false

  constructor(
    /** The same for all that came with one key. */
    readonly key: string,
    readonly isStillAllowed: () => Promise<boolean>,
  ) {
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve
    })
    this.body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#controller = controller
          controller.enqueue(GREETING)
        },
        pull: (controller) => {
          if (this.#isBehind) controller.enqueue(RESYNC)
          this.#isBehind = false
        },
        cancel: () => {
          this.#controller = null
          this.#markEnded()
        },
      },
      { highWaterMark: MAX_UNREAD_BYTES, size: (chunk) => chunk.byteLength },
    )
  }

  write(chunk: Uint8Array): void {
    this.#isBehind ||= (this.#controller?.desiredSize ?? 0) <= 0
    if (!this.#isBehind) this.#controller?.enqueue(chunk)
  }

  end(): void {
    this.#controller?.close()
    this.#controller = null
    this.#markEnded()
  }
}
