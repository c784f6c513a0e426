// Real Chromium on the real service, over HTTP. The console must be built first, as `npm test` does.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import axe from 'axe-core'
import { chromium } from 'playwright-core'
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest'
import { listen } from '../../src/http/server.js'
import { callerOf, dialogOn, openTestService, QUICKEST } from './service.js'

const WAIT_MS = 30_000
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

export function findChromium({ needsNotifications = false } = {}) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  // The shell is the same engine with no browser around it, and opens a profile several times sooner.
  // It always denies notifications, though.
  const shell = needsNotifications ? [] : ['chromium-headless-shell']
  const onPath = [...shell, 'chromium', 'chromium-browser'].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  )
  return (process.env.CHROMIUM_PATH ? [process.env.CHROMIUM_PATH] : onPath).find((path) => existsSync(path))
}

export const eventually = (read) => expect.poll(read, { timeout: WAIT_MS })

/** Waits until the locator's text holds `text`. */
export const shows = (locator, text) => eventually(() => locator.allInnerTexts().then(String)).toContain(text)

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })

/** What axe-core finds wrong with the page as it stands, by all of its default rules, and what sticks out sideways. */
export async function accessibilityFaults(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'] })
    const tooWide = [...document.querySelectorAll('html, main, main > *, .card, .timeline, dialog[open]')].filter(
      (node) => node.scrollWidth > node.clientWidth + 1,
    )
    return [
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`)),
      ...tooWide.map((node) => `overflows: ${node.cloneNode().outerHTML}`),
    ]
  })
}

/**
 * Defines tests that share a browser and a service. After each, no page may have thrown, broken its
 * content security policy or asked another host for anything.
 */
export function describeInBrowser(title, { needsNotifications, ...options }, define) {
  const executablePath = findChromium({ needsNotifications })
  if (!executablePath) {
    if (process.env.REQUIRE_CHROMIUM) throw new Error('REQUIRE_CHROMIUM is set, but Chromium is not installed')
    return it.skip(`${title}: needs Chromium on PATH or in CHROMIUM_PATH`)
  }
  const faults = []
  const clock = {
    get nowMs() {
      return Date.now()
    },
  }
  const rig = {
    async dialog(settings, ids) {
      const dialog = dialogOn(rig.call, ids)
      if (settings) await dialog.configure(settings)
      return dialog
    },
    /** A page in a browser profile of its own. */
    async newPage(contextOptions) {
      const context = await rig.browser.newContext({ locale: 'en-GB', baseURL: rig.url, ...contextOptions })
      context.setDefaultTimeout(WAIT_MS)
      const page = await context.newPage()
      page.on('pageerror', (error) => faults.push(error.message))
      page.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()))
      page.on('request', (request) => {
        const { protocol, hostname } = new URL(request.url())
        if (!['data:', 'blob:'].includes(protocol) && hostname !== '127.0.0.1')
          faults.push(`requested ${request.url()}`)
      })
      return page
    },
    /** Opens `#/<tenant>/<page>/<item>`. */
    async open(parts, contextOptions) {
      const page = await rig.newPage(contextOptions)
      await page.goto(`/#/${parts.map(encodeURIComponent).join('/')}`)
      return page
    },
    openDialog: (dialog, contextOptions) => rig.open([dialog.tenant, 'inbox', dialog.id], contextOptions),
  }

  describe(title, { timeout: 120_000 }, () => {
    beforeAll(async () => {
      rig.service = await openTestService(QUICKEST, options, clock)
      rig.server = await listen(rig.service.app, '127.0.0.1', 0)
      rig.url = rig.server.url
      await rig.service.runtime.start()
      const call = callerOf(fetch, rig.url)
      const key = options.adminKey ? { authorization: `Bearer ${options.adminKey}` } : {}
      rig.call = (method, path, body, headers) => call(method, path, body, { ...key, ...headers })
      const home = await call('GET', '/')
      expect(home.status, home.text).toBe(200)
      rig.browser = await chromium.launch({ executablePath, args: FLAGS })
    })
    afterEach(async () => {
      for (const context of rig.browser.contexts()) await context.close()
      expect(faults.splice(0)).toEqual([])
    })
    afterAll(async () => {
      await rig.browser?.close()
      rig.service?.runtime.beginStop()
      await rig.server?.close()
      await rig.service?.close()
    })
    define(rig)
  })
}

/** A client's message and the executor's draft for it. Answers with the plan's id. */
export async function draftIn(dialog, text, message) {
  const { plan_id: planId } = await dialog.say(message)
  await dialog.send('draft.ready', { plan_id: planId, text })
  return planId
}

/** The names in the inbox, from the top. */
export const listed = (page) => page.locator('.inbox-row strong').allInnerTexts()

export const inboxRow = (page, id) => page.locator(`.inbox-row[data-id="${id}"]`)

/** The hint or the error under a field. */
export async function noteBeside(input) {
  return input.evaluate((node) => document.getElementById(node.getAttribute('aria-describedby')).textContent)
}
