import { useEffect, useMemo, useState } from 'preact/hooks'

export interface Loaded<Data> {
  /** The last that was read. It stays through a later failure. */
  data: Data | undefined
  error: unknown
  /** Resolves after a read that began no earlier than the call. */
  reload(): Promise<void>
}

/**
 * Reads one at a time, so an older answer never replaces a newer one, and a burst of reloads costs two reads.
 * New `inputs` read again behind what is on screen, while a new `subject` clears it first.
 */
export function useLoad<Data>(load: () => Promise<Data>, inputs: unknown[], subject = ''): Loaded<Data> {
  const [state, setState] = useState({ data: undefined as Data | undefined, error: null as unknown, subject })
  const reader = useMemo(() => {
    let isCurrent = true
    let running = Promise.resolve()
    let queued: Promise<void> | null = null
    async function read(): Promise<void> {
      queued = null
      if (!isCurrent) return
      try {
        const data = await load()
        if (isCurrent) setState({ data, error: null, subject })
      } catch (error) {
        if (isCurrent) setState((last) => ({ data: last.subject === subject ? last.data : undefined, error, subject }))
      }
    }
    return {
      reload(): Promise<void> {
        queued ??= running.then(read)
        running = queued
        return queued
      },
      retire(): void {
        isCurrent = false
      },
    }
  }, [...inputs, subject])
  useEffect(() => {
    void reader.reload()
    return reader.retire
  }, [reader])
  return { ...(state.subject === subject ? state : { data: undefined, error: null }), reload: reader.reload }
}

/** Reads again and again while the page is in view, for what the change stream does not carry. */
export function useRepeated(reload: () => unknown, everyMs: number): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), everyMs)
    return () => clearInterval(timer)
  }, [reload, everyMs])
}

export interface Task {
  isBusy: boolean
  error: unknown
  run(work: () => Promise<unknown>): Promise<void>
}

/** Something that a button does. A second press while it runs is ignored. */
export function useTask(): Task {
  const [state, setState] = useState<{ isBusy: boolean; error: unknown }>({ isBusy: false, error: null })
  const run = useMemo(() => {
    let isRunning = false
    return async (work: () => Promise<unknown>): Promise<void> => {
      if (isRunning) return
      isRunning = true
      setState({ isBusy: true, error: null })
      const error = await work().then(
        () => null,
        (failure: unknown) => failure,
      )
      isRunning = false
      setState({ isBusy: false, error })
    }
  }, [])
  return { ...state, run }
}
