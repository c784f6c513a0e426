// The tenant's change stream. A notice is only a hint to read again, so a lost or late one does no harm.
import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { useEffect } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { Cell } from '../lib/cell.js'
import { readChunks, request, tenantPath } from './http.js'

const REREAD_MS = 30_000
/** The service writes a heartbeat every 15 s. */
const SILENCE_MS = 40_000
const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 8000
const MIN_READ_GAP_MS = 500

export const connection = new Cell<'connecting' | 'live' | 'lost'>('connecting')
/** The id of the dialog that changed, or null when any may have. */
const changed = new Cell<string | null>(null)
/** The last view that the stream carried, and the last id that it called erased. */
export const streamed = new Cell<DialogView | null>(null)
export const erased = new Cell('')

function onEvent({ event, data }: EventSourceMessage): void {
  const told = JSON.parse(data) as Partial<DialogView>
  changed.set(told.dialog_id ?? null)
  if (event === 'dialog') streamed.set(told as DialogView)
  if (event === 'erased' && told.dialog_id) erased.set(told.dialog_id)
}

async function listen(tenant: string, attempt: AbortController, onOpen: () => void): Promise<void> {
  const giveUp = (): void => attempt.abort()
  let watchdog = setTimeout(giveUp, SILENCE_MS)
  try {
    const response = await request(tenantPath(tenant, 'stream'), { signal: attempt.signal })
    onOpen()
    const events = createParser({ onEvent })
    await readChunks(response, (chunk) => {
      clearTimeout(watchdog)
      watchdog = setTimeout(giveUp, SILENCE_MS)
      events.feed(chunk)
    })
  } finally {
    clearTimeout(watchdog)
    giveUp()
  }
}

/** Follows a tenant until the returned function is called. */
export function follow(tenant: string): () => void {
  let isStopped = false
  let attempt = new AbortController()
  let retryMs = FIRST_RETRY_MS
  const rereadAll = (): void => changed.set(null)
  function onOpen(): void {
    retryMs = FIRST_RETRY_MS
    connection.set('live')
    rereadAll()
  }
  async function connect(): Promise<void> {
    if (isStopped) return
    attempt = new AbortController()
    await listen(tenant, attempt, onOpen).catch(() => {})
    if (isStopped) return
    connection.set('lost')
    setTimeout(connect, retryMs * (0.5 + Math.random()))
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS)
  }
  connection.set('connecting')
  void connect()
  const timer = setInterval(rereadAll, REREAD_MS)
  document.addEventListener('visibilitychange', rereadAll)
  return () => {
    isStopped = true
    attempt.abort()
    clearInterval(timer)
    document.removeEventListener('visibilitychange', rereadAll)
  }
}

/** Reloads when a dialog that it is about (by default, any) changes, at a bounded rate however busy the tenant is. */
export function useLiveReload(reload: () => Promise<void>, about?: string | ((dialogId: string) => boolean)): void {
  useEffect(() => {
    const concerns = typeof about === 'function' ? about : (id: string) => id === (about ?? id)
    let timer: ReturnType<typeof setTimeout> | undefined
    let lastMs = Number.NEGATIVE_INFINITY
    function read(): void {
      timer = undefined
      lastMs = performance.now()
      void reload()
    }
    const unsubscribe = changed.subscribe((id) => {
      if (id !== null && !concerns(id)) return
      timer ??= setTimeout(read, Math.max(0, lastMs + MIN_READ_GAP_MS - performance.now()))
    })
    return () => {
      unsubscribe()
      clearTimeout(timer)
    }
  }, [reload, about])
}
