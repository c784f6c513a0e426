import { useEffect, useMemo, useState } from 'preact/hooks'

export interface Loaded<Data> {
  /** The last that was read. It stays through a later failure. */
  data: Data | undefined
  error: unknown
  /** Resolves after a read that began no earlier than the call. */
  reload(): Promise<void>
}

/** Reads one at a time, so an older answer never replaces a newer one, and a burst of reloads costs two reads. */
export function useLoad<Data>(load: () => Promise<Data>, inputs: unknown[]): Loaded<Data> {
  const [state, setState] = useState<{ data: Data | undefined; error: unknown }>({ data: undefined, error: null })
  const reader = useMemo(() => {
    let isCurrent = true
    let running = Promise.resolve()
    let queued: Promise<void> | null = null
    async function read(): Promise<void> {
      queued = null
      if (!isCurrent) return
      try {
        const data = await load()
        if (isCurrent) setState({ data, error: null })
      } catch (error) {
        if (isCurrent) setState(({ data }) => ({ data, error }))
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
  }, inputs)
  useEffect(() => {
    void reader.reload()
    return reader.retire
  }, [reader])
  return { ...state, reload: reader.reload }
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
