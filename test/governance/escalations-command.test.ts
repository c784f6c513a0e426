import { execFile, execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import { checkLoopFiles } from '../../src/cli/escalations/check.js'
import { splitJsonValues } from '../../src/cli/escalations/read-entries.js'
import { rewriteFile } from '../../src/cli/escalations/rewrite-file.js'
import { UsageError } from '../../src/cli/usage-error.js'
import { escalationLogJsonSchema } from '../../src/contract/escalation-entry.js'
import { TextFault } from '../../src/contract/text-fault.js'

const EXAMPLE = {
  loop: 'loop_0052',
  comparisons: 'examples/loops/multi_plan_comparison.json',
  rejections: 'examples/loops/plan_rejection_log.json',
}

let folder: string
let log: string
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'escalations-'))
  log = join(folder, 'log.json')
})
afterEach(() => fs.rmSync(folder, { recursive: true }))

const textOf = (path) => fs.readFileSync(path, 'utf8')
const entriesOf = (path) => JSON.parse(textOf(path))
const check = async (options = {}) => JSON.parse(await checkLoopFiles({ ...EXAMPLE, log, ...options }))

function saved(name, content) {
  fs.writeFileSync(join(folder, name), content)
  return join(folder, name)
}

async function refusal(options) {
  const error = await check(options).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(UsageError)
  return error.message
}

function node(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, (error, stdout, stderr) =>
      resolve({ exit: error?.signal ?? error?.code ?? 0, stdout, stderr }),
    )
  })
}

function command(options, ...flags) {
  const args = Object.entries({ ...EXAMPLE, log, ...options }).flatMap(([name, value]) => [`--${name}`, value])
  return node('dist/src/cli/main.js', 'escalations', 'check', ...args, ...flags)
}

describe('the command', () => {
  it('prints the result and writes a log that fits the schema', async () => {
    const { exit, stdout } = await command({}, '--fallback')
    const result = JSON.parse(stdout)
    expect(exit).toBe(0)
    expect(result.entry.rejected_plan_ids).toEqual(['offer_discount', 'confirm_booking', 'close_dialog'])
    expect(Object.values(result.adjusted_weights)).toEqual([0.3375, 0.4375, 0.075, 0.15])
    expect(entriesOf(log)).toEqual([result.entry])
    expect(addFormats(new Ajv()).validate(escalationLogJsonSchema(), entriesOf(log))).toBe(true)
    expect(await check({ fallback: true })).toEqual(result)
    expect(entriesOf(log)).toHaveLength(1)
  })

  it('exits with 0 when a plan is left, and with 2 for an unknown loop', async () => {
    const [some, unknown] = await Promise.all([command({ loop: 'loop_0051' }), command({ loop: 'nope' })])
    expect([some.exit, JSON.parse(some.stdout)]).toEqual([0, { escalated: false, entry: null, adjusted_weights: null }])
    expect(unknown).toEqual({
      exit: 2,
      stdout: '',
      stderr: expect.stringContaining('No comparison set has the loop_id "nope"'),
    })
    expect(fs.readdirSync(folder)).toEqual([])
  })

  it('loses nothing and repeats nothing when runs overlap', async () => {
    const loops = ['a', 'b', 'c', 'd']
    const sets = loops.map((loop_id) => ({ loop_id, comparison_set_id: 's', candidate_plans: [{ plan_id: 'p' }] }))
    const comparisons = saved('c.json', JSON.stringify(sets))
    const rejections = saved('r.json', JSON.stringify(loops.map((loop_id) => ({ loop_id, plan_id: 'p' }))))
    // A long log keeps each run between its read and its write for longer.
    const old = Array.from({ length: 30_000 }, (_, n) => ({ loop_id: `old-${n}` }))
    saved('log.json', JSON.stringify(old))
    const runs = await Promise.all([...loops, ...loops].map((loop) => command({ loop, comparisons, rejections })))
    expect(runs.map((run) => run.stderr).join('')).toBe('')
    const added = entriesOf(log)
      .slice(old.length)
      .sort((a, b) => a.loop_id.localeCompare(b.loop_id))
    expect(runs.map((run) => JSON.parse(run.stdout).entry)).toEqual([...added, ...added])
  })

  it('carries on after a run was killed while it held the log', async () => {
    saved('log.json', '[{"loop_id":"old"}]')
    const script = `import { rewriteFile } from './dist/src/cli/escalations/rewrite-file.js'
      await rewriteFile(process.argv[1], () => process.kill(process.pid, 'SIGKILL'))`
    expect((await node('--input-type=module', '-e', script, log)).exit).toBe('SIGKILL')
    expect(fs.readdirSync(folder)).toHaveLength(3)
    fs.utimesSync(`${log}.lock`, 1, 1)
    await check()
    expect(entriesOf(log).map((entry) => entry.loop_id)).toEqual(['old', 'loop_0052'])
    expect(fs.readdirSync(folder)).toEqual(['log.json'])
  })

  it('starts again when another run took the lock over between its read and its write', async () => {
    saved('log.json', 'old')
    const script = `import { rewriteFile } from './dist/src/cli/escalations/rewrite-file.js'
      await rewriteFile(process.argv[1], () => ({ text: 'old, theirs' }))`
    await rewriteFile(log, () => {
      const text = textOf(log)
      if (text === 'old') {
        fs.utimesSync(`${log}.lock`, 1, 1)
        execFileSync(process.execPath, ['--input-type=module', '-e', script, log])
      }
      return { text: `${text}, ours`, result: null }
    })
    expect(textOf(log)).toBe('old, theirs, ours')
  })
})

describe('input files', () => {
  const lines = (text, indent) => JSON.parse(text).map((entry) => JSON.stringify(entry, null, indent))

  it.each([
    ['a byte-order mark', (text) => `\uFEFF${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['UTF-16LE with no mark', (text) => Buffer.from(text, 'utf16le')],
    ['UTF-16BE with no mark', (text) => Buffer.from(text, 'utf16le').swap16()],
    ['JSON Lines', (text) => `${lines(text).join('\r\n\r\n')}\r\n`],
    ['objects one after another', (text) => lines(text, 2).join('\n')],
    [
      'arrays from joined files',
      (text) =>
        lines(text)
          .map((line) => `\uFEFF[${line}]`)
          .join('\n'),
    ],
  ])('may have %s', async (_form, rewrite) => {
    const clean = await check({ log: join(folder, 'clean.json'), fallback: true })
    const comparisons = saved('c.json', rewrite(textOf(EXAMPLE.comparisons)))
    const rejections = saved('r.json', rewrite(textOf(EXAMPLE.rejections)))
    expect(await check({ comparisons, rejections, fallback: true })).toEqual({
      ...clean,
      entry: { ...clean.entry, log_entry_id: expect.any(String), timestamp: expect.any(String) },
    })
  })

  it('may be one object, or empty', async () => {
    const comparisons = saved('c.json', lines(textOf(EXAMPLE.comparisons), 2)[1])
    expect((await check({ comparisons, rejections: saved('r.json', '') })).escalated).toBe(false)
    expect((await check({ comparisons })).escalated).toBe(true)
  })

  it.each([
    ['[\r\n  {"a": 1},\r\n]', 'line 3, column 1: not valid JSON: expected a value, found "]"'],
    ['{"a": 1}\n{"a": ', 'line 2, column 7: not valid JSON: expected a value, found the end of the file'],
    ["[{'a': 1}]", 'line 1, column 3: not valid JSON: expected text in double quotes'],
    ['[{"a": "C:\\dir"}]', 'line 1, column 8: not valid JSON: expected an escape'],
    ['[{} {}]', 'line 1, column 5: not valid JSON: expected "," or a closing bracket'],
    ['[{"a": 1}', 'line 1, column 10: not valid JSON: expected "," or "]", found the end of the file'],
    ['[{"a": 1}]\0\0', 'line 1, column 11: not valid JSON'],
    [Buffer.from('[{"a": "\xcf\xf0\xe8"}]', 'latin1'), 'is not UTF-8 or UTF-16 text'],
    [Buffer.from('\uFEFF[]', 'utf16le').subarray(0, -1), 'is not UTF-8 or UTF-16 text'],
    ['[{"loop_id": 1, "plan_id": 1}, {"loop_id": 1}]', 'entry 2: plan_id: is required'],
    ['[null]', 'entry 1: must be an object'],
  ])('%j is refused with its name and the place', async (content, message) => {
    const rejections = saved('r.json', content)
    expect(await refusal({ rejections })).toContain(`${rejections}: ${message}`)
  })

  it('are held to the same grammar as JSON.parse', () => {
    const edit = fc.constantFrom('', ...'{}[],:"\\ 0-e.x\n')
    const property = fc.property(fc.json({ maxDepth: 3 }), fc.nat(), fc.nat(1), edit, (json, n, cut, inserted) => {
      const at = n % json.length
      const text = json.slice(0, at) + inserted + json.slice(at + cut)
      const errorOf = (run) => {
        try {
          run()
          return null
        } catch (error) {
          return error
        }
      }
      if (errorOf(() => JSON.parse(text)) === null) return void expect(splitJsonValues(text)).toEqual([text.trim()])
      const error = errorOf(() => splitJsonValues(text).map((value) => JSON.parse(value)))
      expect(error instanceof TextFault || (error === null && splitJsonValues(text).length !== 1)).toBe(true)
    })
    fc.assert(property, { seed: 52, numRuns: 3000 })
  })
})

describe('the log file', () => {
  it('keeps the text of its entries, its permissions and its link', async () => {
    const old = '[ {"loop_id":"old", "n":12345678901234567890, "f":1.10, "s":"\\u00e9]", "__proto__":{}}'
    const real = saved('real.json', `${old} ]\n`)
    fs.chmodSync(real, 0o640)
    fs.symlinkSync(real, log)
    const { entry } = await check()
    expect(textOf(real).startsWith(`${old},\n`)).toBe(true)
    expect(entriesOf(real)[1]).toEqual(entry)
    expect([fs.lstatSync(log).isSymbolicLink(), fs.statSync(real).mode & 0o777]).toEqual([true, 0o640])
  })

  it.each(['', ' \n', '[]', '\uFEFF[\r\n]\r\n', Buffer.from('\uFEFF[]', 'utf16le')])(
    'may start as %j',
    async (content) => {
      saved('log.json', content)
      const { entry } = await check()
      expect(entriesOf(log)).toEqual([entry])
    },
  )

  it('is created with its folder', async () => {
    const path = join(folder, 'a', 'b', 'log.json')
    const { entry } = await check({ log: path })
    expect(entriesOf(path)).toEqual([entry])
  })

  it("counts an entry that another program wrote toward the loop's fallback", async () => {
    saved(
      'log.json',
      JSON.stringify([
        { log_entry_id: randomUUID(), loop_id: 'loop_0052', comparison_set_id: 7, rejected_plan_ids: ['x'] },
      ]),
    )
    expect(await check({ fallback: true })).toMatchObject({
      entry: { operator_alert_flag: true },
      adjusted_weights: null,
    })
  })

  it.each([
    ['[{"loop_id": "a"}, {"loo', 'line 1, column 21'],
    ['{"entries": []}', 'must be one JSON array'],
    ['[]\n[]', 'must be one JSON array'],
    ['[{}, 1]', 'entry 2: must be an object'],
    [textOf(EXAMPLE.rejections), 'entry 2: rejected_plan_ids'],
  ])('is refused and left as it is when damaged (%#)', async (content, message) => {
    saved('log.json', content)
    expect(await refusal()).toContain(`${log}: ${message}`)
    expect([textOf(log), fs.readdirSync(folder)]).toEqual([content, ['log.json']])
  })

  it('must be a file in a folder', async () => {
    expect(await refusal({ log: folder })).toContain('must be a regular file')
    expect(await refusal({ log: join(saved('file', ''), 'log.json') })).toContain('cannot update the log')
  })
})
