// Files share a process, so none may leave a spy, a stubbed global or a fake clock to the next.
import { afterAll, vi } from 'vitest'

afterAll(() => {
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
  vi.useRealTimers()
})
