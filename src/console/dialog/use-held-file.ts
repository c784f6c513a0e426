// An attachment that a channel keeps. The service fetches it for a key, which a bare `src` would not send.
import { useEffect, useRef } from 'preact/hooks'
import { request, unreachable } from '../api/http.js'
import { type Task, useTask } from '../lib/use-load.js'

const TIMEOUT_MS = 120_000
/** A client's message can name any path, and the key must go to no other route. A dot segment would lead to one. */
const MEDIA_PATH =
  /^\/v1\/tenants\/(?!(?:\.|%2e){1,2}\/)[^/\\?#\s]+\/connections\/[\w-]+\/media\/(?!(?:\.|%2e){1,2}$)[^/\\?#\s]+$/i
/** A blob has the console's origin, so nothing that can hold a script, such as SVG, keeps its type. */
const INLINE_TYPE = /^(?:(image)\/(?:jpeg|png|gif|webp|avif|bmp)|(audio|video)\/[\w.-]+)$/

export interface HeldFile {
  url: string
  /** By the type that the service answered with. Null for a file to download. */
  shownAs: 'image' | 'audio' | 'video' | null
}

export function isHeld(url: string | null): url is string {
  return MEDIA_PATH.test(url ?? '')
}

function asDataUrl(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result as string)
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

async function fetchFile(path: string): Promise<HeldFile> {
  const response = await request(path.slice(1), { signal: AbortSignal.timeout(TIMEOUT_MS) })
  const bytes = await response.blob().catch(() => Promise.reject(unreachable()))
  const [type = 'application/octet-stream', image, player] = INLINE_TYPE.exec(bytes.type.replace(/\s*;.*/, '')) ?? []
  const file = new Blob([bytes], { type })
  // The page's policy takes a picture as data.
  if (image) return { url: await asDataUrl(file), shownAs: 'image' }
  return { url: URL.createObjectURL(file), shownAs: (player ?? null) as HeldFile['shownAs'] }
}

/** It is fetched at the first `use`, and kept while the attachment is on the page. */
export function useHeldFile(path: string): Omit<Task, 'run'> & { use(then: (file: HeldFile) => void): void } {
  const kept = useRef<HeldFile | null>(null)
  const { isBusy, error, run } = useTask()
  useEffect(() => () => void (kept.current && URL.revokeObjectURL(kept.current.url)), [])
  const use = (then: (file: HeldFile) => void): void =>
    void run(async () => {
      kept.current ??= await fetchFile(path)
      then(kept.current)
    })
  return { isBusy, error, use }
}
