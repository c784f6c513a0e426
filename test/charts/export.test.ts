import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import mermaid from 'mermaid'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createMachine } from 'xstate'
import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { nodesUnder } from '../../machines/durable.js'
import { toJson } from '../../src/charts/code.js'
import { exportChart, toPicture } from '../../src/charts/export.js'
import { openTestService, QUICKEST } from '../support/service.js'

const transitionsOf = (node) => [...[...node.transitions.values()].flat(), ...(node.always ?? [])]
const pathOf = (node) => node.path.join('.')

function structure(machine) {
  return nodesUnder(machine.root).map((node) => ({
    id: node.id,
    type: node.type,
    description: node.description,
    initial: node.initial.target.map(pathOf),
    entry: node.entry.filter((action) => typeof action !== 'function'),
    exit: node.exit.filter((action) => typeof action !== 'function'),
    transitions: transitionsOf(node).map(({ eventType, guard, actions, target, reenter, delay }) => ({
      eventType,
      guard,
      actions,
      reenter,
      delay,
      target: target?.map(pathOf),
    })),
  }))
}

describe.each([
  ['dialog', dialogMachine],
  ['authoring', authoringMachine],
])('the %s chart', (name, machine) => {
  const states = nodesUnder(machine.root).slice(1)
  const moves = nodesUnder(machine.root).flatMap((node) => transitionsOf(node).filter(({ target }) => target))

  test('has a description on every state', () => {
    expect(structure(machine).filter(({ description }) => !description)).toEqual([])
  })

  test('as JSON loads back and loses nothing', async () => {
    const config = JSON.parse(await exportChart(name, 'json'))
    expect(config).toEqual(machine.config)
    expect(structure(createMachine(config))).toEqual(structure(machine))
  })

  test('as Mermaid parses, and draws every state and every move', async () => {
    const text = await exportChart(name, 'mmd')
    expect(await mermaid.parse(text)).toMatchObject({ diagramType: 'stateDiagram', warnings: [] })
    const { svg } = await mermaid.render(name, text)
    for (const { path } of states) expect(svg).toContain(`data-id="${path.join('__')}"`)
    const toPath = (id) => id.replace(/^any__/, '').replaceAll('__', '.')
    const written = [...text.matchAll(/(\w+) --> (\w+) :/g)].map(([, from, to]) => `${toPath(from)}>${toPath(to)}`)
    expect(new Set(written)).toEqual(
      new Set(moves.map(({ source, target }) => `${pathOf(source)}>${pathOf(target[0])}`)),
    )
  })
})

test("Mermaid shows a guard's parameters", async () => {
  expect(await exportChart('dialog', 'mmd')).toContain('operator.reject [rejectsAndThen(takeover)]')
})

test('an inline guard is refused rather than dropped', () => {
  expect(() => toJson(createMachine({ on: { go: { guard: () => true } } }))).toThrow('"guard" is an inline function')
})

test('markup in a description stays text in the picture', async () => {
  const machine = createMachine({ initial: 'a', states: { a: { description: '<b>&' } } })
  expect(await toPicture(machine)).toContain('>&#60;b&#62;&#38;<')
})

test('the command prints a chart or a region, and names the choices when given another', async () => {
  const run = (...args) =>
    execFileSync(process.execPath, ['dist/src/cli/main.js', 'chart', ...args], { encoding: 'utf8', stdio: 'pipe' })
  expect(run('dialog', '--format', 'js')).toBe(await exportChart('dialog', 'js'))
  expect(run('dialog', '--format', 'svg', '--region', 'mode')).toBe(readFileSync('docs/images/dialog-mode.svg', 'utf8'))
  expect(() => run('dialog', '--format', 'svg', '--region', 'open')).toThrow('lifecycle, mode, operator')
  expect(() => run('dialog', '--region', 'mode')).toThrow('--format svg')
  expect(() => run('authoring', '--format', 'svg', '--region', 'mode')).toThrow('chart dialog')
  expect(() => run('constructor')).toThrow('dialog, authoring')
})

describe('over HTTP', () => {
  const adminKey = 'an-admin-key-for-the-test'
  let service
  beforeAll(async () => {
    service = await openTestService(QUICKEST, { adminKey })
  })
  afterAll(() => service.close())

  test.each([
    ['json', 'application/json'],
    ['js', 'text/javascript'],
    ['mmd', 'text/plain'],
    ['svg', 'image/svg+xml'],
  ])('any key reads %s as %s', async (format, mediaType) => {
    const operator = { name: 'operator-1', role: 'operator', tenant_id: 'shop' }
    const { key } = (await service.call('POST', '/v1/keys', operator, { authorization: `Bearer ${adminKey}` })).body
    const path = `/v1/charts/authoring.${format}`
    const response = await service.call('GET', path, undefined, { authorization: `Bearer ${key}` })
    expect(response.headers.get('content-type')).toBe(`${mediaType}; charset=utf-8`)
    expect(response.text).toBe(await exportChart('authoring', format))
    expect((await service.call('GET', path)).status).toBe(401)
  })

  test('a region is drawn in detail, for a key', async () => {
    const path = '/v1/charts/dialog/payment.svg'
    const response = await service.call('GET', path, undefined, { authorization: `Bearer ${adminKey}` })
    expect(response.text).toBe(readFileSync('docs/images/dialog-payment.svg', 'utf8'))
    expect((await service.call('GET', path)).status).toBe(401)
  })

  test.each(['dialog.png', 'other.json', 'dialogXjson', 'dialog/other.svg'])('%s is not found', async (file) => {
    const response = await service.call('GET', `/v1/charts/${file}`, undefined, { authorization: `Bearer ${adminKey}` })
    expect(response.status).toBe(404)
  })
})
