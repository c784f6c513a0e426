import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect } from 'vitest'
import { killAll, launch, until } from '../support/process.js'
import { scratchFolder } from '../support/service.js'

/** A folder for one test file. At the end its processes are killed, and it is removed. */
export function useScratch() {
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
  const launched = launch(['serve', ...args], options)
  await until('the start to end', () => launched.hasEnded || launched.stderr.includes('is at http'))
  const { code, stdout, stderr } = await launched.stop('SIGKILL')
  expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: '' })
  expect(stderr).toMatch(/^[^\n]+\n$/)
  return stderr
}
