import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { checked, example, REPAIR_DESK, VERSION_1 } from './documents.js'

const folder = mkdtempSync(join(tmpdir(), 'action-plan-'))
afterAll(() => rmSync(folder, { recursive: true }))

const run = (...args) =>
  spawnSync(process.execPath, ['dist/src/cli/main.js', 'action-plan', ...args], { encoding: 'utf8' })

function saved(name, content) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

test('check --json prints the result, for a UTF-16 file too', () => {
  const { status, stdout } = run(
    'check',
    '--json',
    saved('wide.yaml', Buffer.from(`\uFEFF${readFileSync(REPAIR_DESK)}`, 'utf16le')),
  )
  expect([status, JSON.parse(stdout)]).toEqual([0, checked(example())])
})

test('an error exits 1 and names its line, in a version 1 file too', () => {
  const file = saved('old.json', readFileSync(VERSION_1, 'utf8').replace('"evaluator"', '"judge"'))
  const finding = `${file}:27:11: error: ModuleAgents.0.agents.1.agent_type: must be one of router`
  expect(run('check', file)).toMatchObject({ status: 1, stdout: expect.stringContaining(finding) })
  expect(run('upgrade', file)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(finding) })
})

test('an unreadable file exits 2', () => {
  const file = saved('twice.yaml', 'a: 1\na: 2')
  expect(run('check', file)).toMatchObject({
    status: 2,
    stderr: `dialog-planner: ${file}:2:1: the key "a" is repeated\n`,
  })
  expect(run('diagram', join(folder, 'absent'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no such file'),
  })
})

test('diagram prints only the diagram', () => {
  expect(run('diagram', VERSION_1)).toMatchObject({ status: 0, stdout: `${checked(example(VERSION_1)).mermaid}\n` })
})

test('upgrade prints a document that checks with no warnings', () => {
  expect(JSON.parse(run('upgrade', VERSION_1).stdout)).toEqual(checked(example(VERSION_1)).action_plan)
  const file = saved('new.yaml', run('upgrade', '--yaml', VERSION_1).stdout)
  expect(run('check', file)).toMatchObject({ status: 0, stdout: `${file}: valid (0 errors, 0 warnings)\n` })
})
