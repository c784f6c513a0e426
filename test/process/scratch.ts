import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, vi } from 'vitest'
import { killAll, launch, START_TIMEOUT_MS, until } from '../support/process.js'
import { QUICK_START } from '../support/quick-start.js'
import { scratchFolder } from '../support/service.js'

/** A folder for one test file. At the end its processes are killed, and it is removed. Its tests get time for slow starts. */
export function useScratch() {
  vi.setConfig({ testTimeout: 2 * START_TIMEOUT_MS, hookTimeout: 2 * START_TIMEOUT_MS })
  const folder = scratchFolder()
  afterAll(async () => {
    await killAll()
    folder.remove()
  })
  const path = (...segments) => join(folder.path, ...segments)
  return {
    path,
    write(name, text) {
      writeFileSync(path(name), text)
      return path(name)
    },
  }
}

/** Answers with the one line that a refused start printed. */
export async function refusalOf(args, options) {
  const launched = launch(['serve', ...args], { ...QUICK_START, ...options })
  await until('the start to end', () => launched.hasEnded || launched.stderr.includes('is at http'), START_TIMEOUT_MS)
  const { code, stdout, stderr } = await launched.stop('SIGKILL')
  expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: '' })
  expect(stderr).toMatch(/^[^\n]+\n$/)
  return stderr
}
