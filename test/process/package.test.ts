// The package as a user gets it: packed, and unpacked where only its production dependencies can be found.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { launch, MAIN, ROOT, startInstance } from '../support/process.js'
import { dialogOn } from '../support/service.js'
import { useScratch } from './scratch.js'

const scratch = useScratch()
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
const installed = scratch.path('node_modules', manifest.name)
const NOT_COPIED = ['.git', 'node_modules', 'dist', 'package.json']
let packedFiles

/** From a copy without scripts: npm runs `prepare` even with --ignore-scripts, which would rebuild dist/ under other tests. */
function pack() {
  const copy = scratch.path('checkout')
  for (const name of readdirSync(ROOT).filter((entry) => !NOT_COPIED.includes(entry) && !entry.startsWith('.data'))) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true, filter: (path) => !path.endsWith('node_modules') })
  }
  cpSync(MAIN.endsWith('.js') ? join(MAIN, '../../..') : join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true })
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }))
  const args = ['pack', '--json', '--offline', '--no-update-notifier', '--cache', scratch.path('cache')]
  const [{ filename, files }] = JSON.parse(execFileSync('npm', args, { cwd: copy, encoding: 'utf8' }))
  packedFiles = files.map(({ path }) => path)
  return join(copy, filename)
}

beforeAll(() => {
  mkdirSync(installed, { recursive: true })
  execFileSync('tar', ['-xzf', pack(), '-C', installed, '--strip-components=1'])
  for (const name of Object.keys(manifest.dependencies)) {
    const link = scratch.path('node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(ROOT, 'node_modules', name), link)
  }
})

test('holds no sources or tests, and every file that package.json names', () => {
  expect(packedFiles.filter((path) => /^(?:src|machines|test|scripts|bench)\/|(?:^|\/)\./.test(path))).toEqual([])
  const named = [...Object.values(manifest.bin), ...Object.values(manifest.exports)].filter(
    (path) => !path.includes('*'),
  )
  const types = Object.values(manifest.exports).flatMap((path) =>
    path.endsWith('.js') ? path.replace(/js$/, 'd.ts') : [],
  )
  expect([...named, ...types].filter((path) => !existsSync(join(installed, path)))).toEqual([])
})

test('migrates a new store, plans a message and serves its API reference', async () => {
  const main = join(installed, manifest.bin['dialog-planner'])
  const instance = await startInstance({}, { main, cwd: scratch.path() })
  expect(await dialogOn(instance.call).say()).toMatchObject({ should_respond: true })
  expect(existsSync(scratch.path('.data'))).toBe(true)
  if (process.platform === 'linux') {
    const [, peakKb] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${instance.child.pid}/status`, 'utf8'))
    expect(peakKb * 1024, 'peak memory of a first start').toBeLessThan(400e6)
  }
  expect((await instance.call('GET', '/openapi.json')).body.info.version).toBe(manifest.version)
  expect((await instance.call('GET', '/docs')).status).toBe(200)
  expect((await instance.stop()).code).toBe(0)
})

test('exports these names, each promised to later releases', async () => {
  const main = scratch.write('names.mjs', `console.log(JSON.stringify(Object.keys(await import('${manifest.name}'))))`)
  const { stdout, stderr } = await launch([], { main }).ended
  expect(stderr).toBe('')
  expect(JSON.parse(stdout)).toEqual([
    'NEW_DIALOG',
    'authoringMachine',
    'dialogMachine',
    'dialogViewSchema',
    'escalationEntrySchema',
    'eventSchema',
    'hasDueTimer',
    'messageSchema',
    'openApp',
    'planSchema',
    'settingsSchema',
    'step',
  ])
})
