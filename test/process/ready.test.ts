// scripts/start.mjs in a bare folder. Stand-ins for npm and the compiler need no network, and pause until told.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { launch, ROOT, until } from '../support/process.js'
import { useScratch } from './scratch.js'

const scratch = useScratch()

/** Like npm, it takes a file that is there for a finished one. */
const standIn = (step, output) => `#!${process.execPath}
import('node:fs').then(async (fs) => {
  const isThere = fs.existsSync('${output}')
  fs.mkdirSync('${dirname(output)}', { recursive: true })
  if (!isThere) fs.writeFileSync('${output}', 'half')
  fs.writeFileSync('${step}.pid', String(process.pid))
  fs.appendFileSync('steps', '${step} began\\n')
  while (fs.existsSync('${step}.pause')) await new Promise((done) => setTimeout(done, 20))
  if (!isThere) fs.writeFileSync('${output}', 'console.log("whole")')
  fs.appendFileSync('steps', '${step} ended\\n')
})`

function bareFolder(name) {
  const path = (file) => scratch.path(name, file)
  for (const file of ['scripts/ready.mjs', 'scripts/start.mjs']) cpSync(join(ROOT, file), path(file))
  chmodSync(scratch.write(`${name}/npm`, standIn('install', 'node_modules/library/index.js')), 0o755)
  scratch.write(`${name}/scripts/build.mjs`, standIn('build', 'dist/src/cli/main.js'))
  const read = (file) => (existsSync(path(file)) ? readFileSync(path(file), 'utf8') : '')
  const env = { PATH: `${path('')}${delimiter}${process.env.PATH}` }
  return {
    read,
    steps: () => read('steps').trim().split('\n'),
    start: () => launch([], { main: path('scripts/start.mjs'), env }),
    pause: (step) => scratch.write(`${name}/${step}.pause`, ''),
    resume: (step) => rmSync(path(`${step}.pause`)),
  }
}

async function expectAllToRun(starts) {
  for (const { ended } of starts) expect(await ended).toMatchObject({ code: 0, stdout: 'whole\n' })
}

test('starts side by side share one install and one build, and a later start needs neither', async () => {
  const folder = bareFolder('together')
  await expectAllToRun([folder.start(), folder.start(), folder.start()])
  await expectAllToRun([folder.start()])
  expect(folder.steps()).toEqual(['install began', 'install ended', 'build began', 'build ended'])
})

test('a killed install is done afresh', async () => {
  const folder = bareFolder('killed')
  folder.pause('install')
  const killed = folder.start()
  await until('the install', () => folder.steps().includes('install began'))
  killed.child.kill('SIGKILL')
  process.kill(Number(folder.read('install.pid')), 'SIGKILL')
  await killed.ended
  folder.resume('install')
  await expectAllToRun([folder.start(), folder.start()])
  expect(folder.read('node_modules/library/index.js')).toContain('whole')
})

test.each(['install', 'build'])('the %s that outlives a killed start is waited for', async (step) => {
  const folder = bareFolder(`orphaned-${step}`)
  folder.pause(step)
  const killed = folder.start()
  await until(`the ${step}`, () => folder.steps().includes(`${step} began`))
  killed.child.kill('SIGKILL')
  const next = folder.start()
  await until('the next start to speak', () => next.stderr)
  folder.resume(step)
  await expectAllToRun([next])
  const turns = folder.steps().filter((line) => line.startsWith(step))
  expect(turns).toEqual([`${step} began`, `${step} ended`, `${step} began`, `${step} ended`])
})
