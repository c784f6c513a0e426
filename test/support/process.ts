// The command as a real process. It imports nothing from vitest, so that the soak can use it too.
import { spawn } from 'node:child_process'
import { Agent, request } from 'node:http'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
/** PLANNER_MAIN names another build's main.js, or src/cli/main.ts to run from source. */
export const MAIN = resolve(ROOT, process.env.PLANNER_MAIN || 'dist/src/cli/main.js')

/** A first start on PGlite has taken a minute on a crowded machine. */
export const START_TIMEOUT_MS = 150_000
const KEPT_OUTPUT_CHARS = 4_000_000
const INHERITED = ['PATH', 'HOME', 'TMPDIR', 'SystemRoot']
const running = new Set()
process.on('exit', () => {
  for (const { child } of running) child.kill('SIGKILL')
})

/** Answers with the first truthy value of `check`. */
export async function until(what, check, timeoutMs = 60_000, pauseMs = 20) {
  const endMs = performance.now() + timeoutMs
  for (;;) {
    const value = await check()
    if (value) return value
    if (performance.now() > endMs) throw new Error(`Waited ${Math.round(timeoutMs / 1000)} s in vain for ${what}`)
    await sleep(pauseMs)
  }
}

/** The developer's own DATABASE_URL or EXECUTOR_URL never reaches the process. */
export function launch(args, { env = {}, cwd = ROOT, main = MAIN, nodeFlags = [] } = {}) {
  const loader = main.endsWith('.ts') ? ['--import', import.meta.resolve('tsx')] : []
  const child = spawn(process.execPath, [...nodeFlags, ...loader, main, ...args], {
    cwd,
    env: { ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const launched = {
    child,
    stdout: '',
    stderr: '',
    hasEnded: false,
    ended: new Promise((done) => {
      child.on('close', (code, signal) => {
        launched.hasEnded = true
        running.delete(launched)
        done({ code, signal, stdout: launched.stdout, stderr: launched.stderr })
      })
    }),
    stop(signal = 'SIGTERM') {
      child.kill(signal)
      return launched.ended
    },
  }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      if (launched[name].length < KEPT_OUTPUT_CHARS) launched[name] += text
    })
  }
  running.add(launched)
  return launched
}

export function killAll() {
  return Promise.all([...running].map((launched) => launched.stop('SIGKILL')))
}

/** Calls like `callerOf`, but costs a fraction of what fetch does, which matters under load. */
export function clientOf(url, key) {
  const agent = new Agent({ keepAlive: true })
  return (method, path, body, extraHeaders = {}) =>
    new Promise((done, fail) => {
      const headers = { ...(key && { authorization: `Bearer ${key}` }), ...extraHeaders }
      const sent = request(url + path, { method, agent, headers, timeout: 20_000 }, (response) => {
        response.toArray().then((chunks) => {
          const text = Buffer.concat(chunks).toString()
          const isJson = /json/.test(response.headers['content-type'] ?? '')
          done({
            status: response.statusCode,
            headers: response.headers,
            text,
            body: isJson ? JSON.parse(text) : undefined,
          })
        }, fail)
      })
      sent.on('timeout', () => sent.destroy(new Error('no answer in 20 s')))
      sent.on('error', fail).end(JSON.stringify(body))
    })
}

/** Runs `serve` on a free loopback port, and resolves once it listens. */
export async function startInstance(env, { args = [], ...options } = {}) {
  const launched = launch(['serve', ...args], { ...options, env: { PORT: '0', ...env } })
  const listening = () => {
    if (launched.hasEnded) throw new Error(`The service did not start: ${launched.stderr}`)
    return /is at (http:\S+)\n/.exec(launched.stderr)
  }
  const [, url] = await until('the service to listen', listening, START_TIMEOUT_MS)
  return Object.assign(launched, { url, call: clientOf(url, env.ADMIN_KEY) })
}

export function logLinesOf({ stdout }) {
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))
}
