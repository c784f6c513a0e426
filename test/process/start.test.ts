import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { freePort } from '../support/postgres.js'
import { clientOf, launch, logLinesOf, ROOT, startInstance } from '../support/process.js'
import { dialogOn } from '../support/service.js'
import { refusalOf, useScratch } from './scratch.js'

const scratch = useScratch()
const env = { DATA_DIR: scratch.path('data'), PORT: '0' }
const ADMIN_KEY = 'admin-key-of-the-start-test'
const reference = (name) => `$\{${name}}`
const flagOf = (variable) => `--${variable.toLowerCase().replaceAll('_', '-')}`

/** Each with a value that it refuses. */
const BAD_VALUES = {
  PORT: '65536',
  DATABASE_URL: 'mysql://planner:hidden@127.0.0.1/shop',
  EXECUTOR_URL: '127.0.0.1/hidden',
  EXECUTOR_SECRET: 'hidden',
  ADMIN_KEY: 'hidden',
  SECRET_KEY: 'hidden',
  PUBLIC_URL: 'shop.example/hidden',
  RETENTION_DAYS: '0',
  LOG_LEVEL: 'loud',
}

test('--version prints the version', async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  expect(await launch(['--version']).ended).toMatchObject({ code: 0, stdout: `${version}\n`, stderr: '' })
})

test('--help lists the commands, and each flag with its variable', async () => {
  expect(await launch(['--help']).ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ {2}serve /m) })
  const { code, stdout } = await launch(['serve', '--help']).ended
  expect(code).toBe(0)
  for (const variable of ['HOST', 'DATA_DIR', ...Object.keys(BAD_VALUES)]) {
    expect(stdout).toContain(`${flagOf(variable)} <`)
    expect(stdout).toMatch(new RegExp(`env:\\s+${variable}\\)`))
  }
})

describe('the start stops with one line', () => {
  test.each(Object.entries(BAD_VALUES))('that names a bad %s, as a variable or a flag', async (variable, value) => {
    const [asVariable, asFlag] = await Promise.all([
      refusalOf([], { env: { ...env, [variable]: value } }),
      refusalOf([flagOf(variable), value], { env }),
    ])
    expect(asVariable).toContain(`: ${variable} `)
    expect(asVariable).not.toContain('hidden')
    expect(asFlag).toBe(asVariable)
  })

  test('for an unknown flag', async () => {
    expect(await refusalOf(['--colour'], { env })).toContain('--colour')
  })

  // The folder cannot open either, so nothing is bound even if this guard breaks.
  test.each(['0.0.0.0', '::'])('for HOST %s without ADMIN_KEY', async (HOST) => {
    const line = await refusalOf([], { env: { ...env, HOST, DATA_DIR: scratch.write('a-file', '') } })
    expect(line).toMatch(/HOST must be a loopback address unless ADMIN_KEY/)
  })

  test('for a DATA_DIR that is a file', async () => {
    const DATA_DIR = scratch.write('a-file', '')
    expect(await refusalOf([], { env: { ...env, DATA_DIR } })).toContain(`DATA_DIR ${DATA_DIR}`)
  })

  test('for a database that is not there, or a URL that cannot be read, without the password', async () => {
    const port = await freePort()
    for (const ending of ['/shop', '/shop%', `/shop?sslrootcert=${scratch.path('missing.pem')}`]) {
      const line = await refusalOf([], {
        env: { ...env, DATABASE_URL: `postgres://planner:hidden@127.0.0.1:${port}${ending}` },
      })
      expect(line).toContain('DATABASE_URL')
      expect(line).not.toContain('hidden')
    }
  })

  test('for a busy port', async ({ onTestFinished }) => {
    const holder = createServer().listen(0, '127.0.0.1')
    onTestFinished(() => holder.close())
    await once(holder, 'listening')
    const { port } = holder.address()
    expect(await refusalOf(['--port', String(port)], { env })).toContain(`PORT ${port}: it is already in use`)
  })

  test.each([
    ['is missing', null, /no such file/],
    ['is empty', '', /tenants/],
    ['is not YAML', 'tenants:\n  shop: {tone: [\n', /:\d+: /],
    ['has a bad value', 'tenants: {shop: {operator_mode: sometimes}}', /tenants\.shop\.operator_mode/],
    ['has a misspelt setting', 'tenants: {shop: {aproval: {}}}', /tenants\.shop.*aproval/],
    ['names an unknown action plan', 'tenants: {shop: {action_plan: absent}}', /tenants\.shop\.action_plan/],
    [
      'names a variable that is not set',
      `connections: {shop: {own: {url: "${reference('ABSENT')}"}}}`,
      /connections\.shop\.own\.url: the variable ABSENT is not set/,
    ],
    [
      'gives a variable a default',
      `connections: {shop: {own: {url: "${reference('A:-b')}"}}}`,
      /url: a variable is written as/,
    ],
    ['leaves the braces out', 'connections: {shop: {own: {url: $ADDRESS}}}', /url: a variable is written as/],
    ['leaves the quotes out', `connections: {shop: {own: {url: ${reference('A')}}}}`, /a variable needs quotes/],
    [
      'has a bad connection',
      'connections: {shop: {own: {type: executor, url: nowhere}}}',
      /connections\.shop\.own\.url: must be a URL/,
    ],
  ])('for a --config file that %s', async (_name, text, cause) => {
    const file = text === null ? scratch.path('missing.yaml') : scratch.write('bad.yaml', text)
    const line = await refusalOf(['--config', file], { env })
    expect(line).toContain(file)
    expect(line).toMatch(cause)
  })
})

describe('a run', () => {
  let instance
  beforeAll(async () => {
    const own = `{type: executor, url: "http://planner:${reference('PASSWORD')}@127.0.0.1:9/"}`
    const config = scratch.write(
      'settings.yaml',
      `tenants:\n  careful-shop:\n    operator_mode: semi_auto\nconnections: {wired-shop: {own: ${own}}}`,
    )
    instance = await startInstance(
      { ...env, ADMIN_KEY, PASSWORD: 'hidden', LOG_LEVEL: 'debug' },
      { args: ['--config', config] },
    )
  })

  test('prints its address, its storage and a request that works', async () => {
    expect(instance.url).toMatch(/^http:\/\/127\.0\.0\.1:[1-9]\d+$/)
    expect(instance.stderr).toContain(`Storage: embedded PGlite in ${env.DATA_DIR}\n`)
    const [, url, body] = /^ +curl (\S+) -H "Authorization: Bearer \$ADMIN_KEY" -d '([^']+)'$/m.exec(instance.stderr)
    const asCurl = { 'content-type': 'application/x-www-form-urlencoded' }
    const answer = await clientOf(url, ADMIN_KEY)('POST', '', JSON.parse(body), asCurl)
    expect([answer.status, answer.body.planner.status]).toEqual([200, 'planned'])
  })

  test('has the settings of its --config file', async () => {
    const dialog = dialogOn(instance.call, { tenant: 'careful-shop' })
    expect(await dialog.say()).toMatchObject({ wait_for_event: 'operator_approval' })
  })

  test('has the connections of its --config file, with their variables filled in', async () => {
    const { body } = await instance.call('GET', '/v1/tenants/wired-shop/connections/own')
    expect(body).toMatchObject({ url: 'http://planner@127.0.0.1:9/', secrets: ['password'] })
  })

  test('logs JSON lines with trace_id and no client text or key, up to its clean end', async () => {
    const { key } = (await instance.call('POST', '/v1/keys', { name: 'collector', role: 'pipeline' })).body
    const dialog = dialogOn(clientOf(instance.url, key))
    const text = 'private words'
    await dialog.say({ text, trace_id: 'traced', context: { note: text } })
    await dialog.send('escalation.requested', { reason: text })
    const refused = [
      await dialog.post({ text, operator_mode: text }),
      await dialog.attempt('operator.reply', { text }),
      await dialog.post({ text }, { authorization: 'Bearer a-wrong-key' }),
    ]
    expect(refused.map(({ status }) => status)).toEqual([422, 403, 401])

    const exit = await instance.stop('SIGINT')
    expect(exit.code).toBe(0)
    const lines = logLinesOf(exit)
    expect(lines).toContainEqual(expect.objectContaining({ msg: 'message', trace_id: 'traced', dialog_id: dialog.id }))
    expect(lines.flatMap(({ status }) => status ?? [])).toEqual([422, 403, 401])
    for (const secret of [text, key, ADMIN_KEY, 'a-wrong-key']) expect(exit.stdout + exit.stderr).not.toContain(secret)
  })
})
