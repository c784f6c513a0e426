import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { layerFaults } from '../../scripts/layers.js'
import { packageFile } from '../../src/package-files.js'

test.each([
  ['src/store/a.ts', "import { a } from '../engine/a.js'", 'src/engine/, which is above it'],
  ['src/http/a.ts', "import type { A } from '../service/a.js'", 'src/service/, which is above it'],
  ['src/http/a.ts', "type A = import('../service/a.js').A", 'above it'],
  ['src/demo/a.ts', "await import('../cli/a.js')", 'above it'],
  ['src/contract/a.ts', "export * from '../dialogs/a.js'", 'above it'],
  ['src/store/tenants/a.ts', "export { a } from '../../tenants/a.js'", 'above it'],
  ['machines/a.ts', "import '../src/contract/a.js'", 'above it'],
  ['src/cli/a.ts', "import '../../test/a.js'", 'test/a.ts is in no layer'],
  ['src/tools/a.ts', '', 'is in no layer'],
  ['src/cli/a.ts', 'import {', 'Expected'],
  ['src/console/a.tsx', "import type { A } from '../governance/a.js'", 'public API alone'],
  ['src/client/a.ts', "import { a } from '../../machines/dialog/chart.js'", 'public API alone'],
  ['src/dialogs/a.ts', "import '../telemetry/log.js'", 'src/telemetry/ is not'],
  ['src/dialogs/a.ts', "import 'node:fs'", 'node:fs is not known to be'],
  ['src/planning/a.ts', "import 'postgres'", 'postgres is not known to be'],
  ['machines/a.ts', 'Date.now()', 'may not use Date.now'],
  ['machines/a.ts', 'new Date()', 'may not use the present Date'],
  ['src/governance/a.ts', 'const pick = Math.random', 'may not use Math.random'],
  ['src/contract/a.ts', 'crypto.randomUUID()', 'may not use crypto'],
  ['src/contract/json.ts', 'setTimeout(a)', 'may not use setTimeout'],
  ['src/action-plans/a.ts', 'const tools = { fetch }', 'may not use fetch'],
  ['src/action-plans/a.ts', 'process.env.A', 'may not use process'],
])('%s may not hold %j', (file, source, fault) => {
  expect(layerFaults(file, source)).toEqual([expect.stringContaining(fault)])
})

test.each([
  ['src/engine/a.ts', "import '../store/a.js'; import 'node:fs'; Date.now()"],
  ['src/store/outbox/a.ts', "import '../tenants/a.js'"],
  ['src/console/a.tsx', "import { a } from '../../machines/vocabulary.js'; const b = <p />"],
  ['src/client/a.ts', "import type { A } from '../../machines/dialog/events.js'"],
  ['src/dialogs/a.ts', "import 'zod'; new Date(ms); a.process({ fetch: 'Date.now()' }) // setTimeout"],
])('%s may hold %j', (file, source) => {
  expect(layerFaults(file, source)).toEqual([])
})

test('the command names the file and the line, and exits with 1', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'planner-layers-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  for (const folder of ['src', 'machines/dialog']) mkdirSync(join(cwd, folder), { recursive: true })
  writeFileSync(join(cwd, 'machines/dialog/a.ts'), '// Привет, привет\nDate.now()\n\n\n')
  const command = [packageFile('node_modules/tsx/dist/cli.mjs'), packageFile('scripts/check-layers.ts')]
  expect(spawnSync(process.execPath, command, { cwd, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('machines/dialog/a.ts:2: machines/ is pure, so it may not use Date.now\n'),
  })
})
