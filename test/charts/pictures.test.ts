import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { createActor, createMachine, SimulatedClock } from 'xstate'
import { authoringMachine } from '../../machines/authoring.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { DEFAULT_POLICY } from '../../machines/dialog/policy.js'
import { nodesUnder } from '../../machines/durable.js'
import { DIALOG_REGIONS, exportChart, exportRegion, toPicture } from '../../src/charts/export.js'
import { outline } from '../../src/charts/outline.js'
import { defaultTimers } from '../../src/charts/timers.js'

const transitionsOf = (node) => [...[...node.transitions.values()].flat(), ...(node.always ?? [])]
const pathOf = (node) => node.path.join('.')
const picture = (name) => readFileSync(`docs/images/${name}.svg`, 'utf8')
const wordsOf = (svg) =>
  svg
    .replace(/<[^>]+>/g, ' ')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, ' ')
const numbersOf = (text) => text.match(/[\d.]+/g).map(Number)

const OVERVIEW = picture('dialog-chart')
const DETAILS = DIALOG_REGIONS.map((region) => `dialog-${region}`)

function boxesOf(svg) {
  const states = /<g class="state[^"]*" data-state="([^"]+)"><rect x="(.+?)" y="(.+?)" width="(.+?)" height="(.+?)"/g
  return [...svg.matchAll(states)].map(([, path, ...sides]) => {
    const [left, top, width, height] = sides.map(Number)
    return { path, left, top, right: left + width, bottom: top + height }
  })
}

/** Each timer's arrow as a reader follows it: from which box, to which, past what words. */
function timerArrowsOf(svg) {
  const boxAt = ([x, y]) =>
    boxesOf(svg).findLast((box) => x >= box.left - 1 && x <= box.right + 1 && y >= box.top - 1 && y <= box.bottom + 1)
  const labels = [...svg.matchAll(/<g class="label"><rect x="(.+?)" y="(.+?)" width="(.+?)" height="(.+?)".*/g)]
  return [...svg.matchAll(/class="edge timer"[^>]*><path d="([^"]+)"/g)].flatMap(([, line]) => {
    const points = line.match(/\d+,\d+/g).map(numbersOf)
    const label = labels.find(([, ...sides]) => {
      const [left, top, width, height] = sides.map(Number)
      return points.slice(1).some(([x, y], index) => {
        const [lastX, lastY] = points[index]
        return (
          Math.max(x, lastX) > left &&
          Math.min(x, lastX) < left + width &&
          Math.max(y, lastY) > top &&
          Math.min(y, lastY) < top + height
        )
      })
    })
    const [from, to] = [boxAt(points[0]), boxAt(points.at(-1))]
    return from ? [{ from: from.path, to: to.path, words: wordsOf(label[0]).trim() }] : []
  })
}

function expectToFitOneScreen(svg) {
  const [, , width, height] = numbersOf(svg.match(/viewBox="[^"]+"/)[0])
  expect(width).toBeLessThanOrEqual(1440)
  expect(height).toBeLessThanOrEqual(900)
  expect(Math.min(...svg.match(/font-size="[^"]+"/g).flatMap(numbersOf))).toBeGreaterThanOrEqual(12)
}

describe.each([
  ['dialog-chart', () => exportChart('dialog', 'svg')],
  ['authoring-chart', () => exportChart('authoring', 'svg')],
  ...DIALOG_REGIONS.map((region) => [`dialog-${region}`, () => exportRegion(region)]),
])('%s.svg', (name, draw) => {
  test('is what the machine gives, and needs no styles', async () => {
    expect(await draw()).toBe(picture(name))
    expect(picture(name)).not.toMatch(/<style|\sstyle=|NaN|\{delay\}/)
  })

  test('has each state inside its parent and clear of the others', () => {
    // In the overview, the regions stand beside `open`.
    const boxes = boxesOf(picture(name)).filter(({ path }) => path !== 'open')
    for (const [index, a] of boxes.entries()) {
      for (const b of boxes.slice(index + 1)) {
        const holds = a.left < b.left && a.top < b.top && a.right > b.right && a.bottom > b.bottom
        const isApart = a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top
        expect(b.path.startsWith(`${a.path}.`) ? holds : isApart, `${a.path} and ${b.path}`).toBe(true)
      }
    }
  })
})

test.each([
  ['dialog', dialogMachine],
  ['authoring', authoringMachine],
])('the %s picture has a box for each state', (name, machine) => {
  const drawn = boxesOf(picture(`${name}-chart`)).map(({ path }) => path)
  expect(drawn.sort()).toEqual(nodesUnder(machine.root).slice(1).map(pathOf).sort())
})

test('the authoring picture draws every arrow and guard', () => {
  const [svg, nodes] = [picture('authoring-chart'), nodesUnder(authoringMachine.root)]
  const moves = nodes.flatMap(transitionsOf).filter(({ target }) => target)
  const arrows = new Set(moves.map(({ source, target }) => `${source.id}>${target[0].id}`))
  expect(svg.match(/class="edge"/g)).toHaveLength(arrows.size + nodes.filter(({ type }) => type === 'compound').length)
  for (const { guard } of moves.filter((move) => move.guard)) expect(svg).toContain(`[${guard.type ?? guard}`)
})

test('the details hold every transition in words, and the guide links to each', () => {
  const words = DETAILS.map((name) => wordsOf(picture(name))).join(' ')
  for (const { description } of nodesUnder(dialogMachine.root).flatMap(transitionsOf))
    expect(words).toContain(description.replaceAll('`', ''))
  for (const name of DETAILS) expect(readFileSync('docs/dialogs.md', 'utf8')).toContain(`(images/${name}.svg)`)
})

describe('the overview', () => {
  test('fits 1440×900 with text of 12 px or more', () => expectToFitOneScreen(OVERVIEW))

  test('has a legend, the way from a message to a proposal, and every label', () => {
    expect(wordsOf(OVERVIEW)).toMatch(/message .* the planners choose .* proposal .* 1\. already escalated .* Legend/)
    for (const { meta } of nodesUnder(dialogMachine.root).flatMap(transitionsOf))
      for (const piece of meta?.label.split('{delay}') ?? []) expect(wordsOf(OVERVIEW)).toContain(piece)
  })

  test('places a new region by itself', async () => {
    const config = structuredClone(dialogMachine.config)
    config.states.open.states.survey = {
      initial: 'idle',
      states: { idle: { on: { ask: { target: 'asked', meta: { label: 'a question goes out' } } } }, asked: {} },
    }
    const svg = await toPicture(createMachine(config, dialogMachine.implementations))
    expect(svg).toMatch(/data-region="survey".*data-state="open.survey.asked".*a question goes out/s)
  })
})

describe('timers', () => {
  const UNIT_MS = { s: 1000, min: 60_000, h: 3_600_000 }
  const ESCALATE = { type: 'escalation.requested' }
  const { remind_after_seconds: remindSeconds, max_reminders: reminders } = DEFAULT_POLICY.escalation
  const ALL_REMINDERS = Array.from({ length: reminders }, (_, index) => remindSeconds * 1000 * 2 ** index)

  /** The events and waits that start the timer which leaves each state. */
  const STARTS = {
    'open.operator.operator_approval': [{ type: 'mode.set', mode: 'semi_auto' }, { type: 'message' }],
    'open.operator.escalation.unclaimed': [ESCALATE, ...ALL_REMINDERS],
    'open.operator.escalation.claimed.reply_due': [{ type: 'operator.takeover' }],
    'open.operator.escalation.claimed.answered': [{ type: 'operator.reply' }],
    'open.payment.payment_confirmation': [{ type: 'payment.requested' }],
    'open.callback.external_callback': [{ type: 'callback.requested' }],
  }

  test.each([
    ['the overview', ['dialog-chart']],
    ['the details', DETAILS],
  ])('in %s, each takes as long and leads where it does in a running actor', (_, names) => {
    const arrows = names.flatMap((name) => timerArrowsOf(picture(name)))
    expect(arrows.map(({ from }) => from).sort()).toEqual(Object.keys(STARTS).sort())
    for (const { from, to, words } of arrows) {
      const clock = new SimulatedClock()
      const actor = createActor(dialogMachine, { clock }).start()
      for (const step of STARTS[from]) typeof step === 'number' ? clock.increment(step) : actor.send(step)
      const [, count, unit] = words.match(/(\d+) (s|min|h)\b/)
      clock.increment(count * UNIT_MS[unit] - 1)
      expect(actor.getSnapshot().matches(from), `before "${words}"`).toBe(true)
      clock.increment(1)
      expect(actor.getSnapshot().matches(to), `after "${words}"`).toBe(true)
    }
  })

  test("an approval's says that it escalates, and a reminder's says when it comes", () => {
    expect(timerArrowsOf(OVERVIEW)).toContainEqual({
      from: 'open.operator.operator_approval',
      to: 'open.operator.escalation.unclaimed',
      words: 'no decision in 5 min → escalate',
    })
    expect(wordsOf(OVERVIEW)).toContain(`↻ not taken in ${remindSeconds / 60} min → remind`)
  })

  test('other defaults change the time, and a default outcome with no words is refused', () => {
    const withApproval = (approval) => {
      const policy = { ...DEFAULT_POLICY, approval: { ...DEFAULT_POLICY.approval, ...approval } }
      return JSON.stringify(outline(dialogMachine, defaultTimers(dialogMachine, policy)))
    }
    expect(withApproval({ timeout_seconds: 90 })).toContain('no decision in 90 s → escalate')
    expect(withApproval({ timeout_seconds: null })).not.toContain('→ escalate')
    expect(() => withApproval({ on_timeout: 'drop' })).toThrow('"after approval" needs a meta.label')
  })
})
