import postgres from 'postgres'
import { expect, test } from 'vitest'
import { readDatabaseUrl } from '../../src/store/database-url.js'
import { openPostgres } from '../../src/store/postgres.js'
import { freePort } from '../support/postgres.js'

/** As the driver takes it. Nothing connects until a query. */
const optionsOf = (url) => postgres(readDatabaseUrl(url).url).options
const BASE = 'postgres://planner:hidden@127.0.0.1:5433/shop'

test.each(['a/b', '123/b', 'a@b', 'a#b', 'a?b', 'p@s/s#w?r:d', '100%', '%41%zz', 'a b+c', 'пароль'])(
  'the password %s needs no escaping, and may have it',
  (pass) => {
    for (const written of [pass, encodeURIComponent(pass)]) {
      const options = optionsOf(`postgresql://planner:${written}@127.0.0.1:5433/shop?sslmode=require`)
      expect(options).toMatchObject({ user: 'planner', pass, host: ['127.0.0.1'], port: [5433], database: 'shop' })
    }
  },
)

test.each([
  ['sslmode=require&channel_binding=require', { ssl: 'require', channel_binding: 'require' }],
  ['pgbouncer=true&connection_limit=1&schema=public&pool_timeout=0', { prepare: false, max_pipeline: 1 }],
  ['sslmode=require&supa=base-pooler.x', { ssl: 'require', prepare: true }],
  ['keepalives=1&keepalives_idle=30&keepalives_count=5&gssencmode=disable', { keep_alive: 30 }],
  ['keepalives=0&target_session_attrs=any', { keep_alive: 0 }],
  ['sslmode=no-verify', { ssl: 'require' }],
  ['requiressl=1', { ssl: 'require' }],
  ['sslmode=Verify-Full', { ssl: 'verify-full' }],
  ['sslmode=require&sslaccept=strict', { ssl: 'verify-full' }],
  ['sslrootcert=system', { ssl: 'verify-full' }],
  ['user=me@server&password=a#b', { user: 'me@server', pass: 'a#b', host: ['127.0.0.1'] }],
])('%s is read, and none of it goes to the server as a setting', (query, expected) => {
  const options = optionsOf(`${BASE}?${query}`)
  expect(options).toMatchObject(expected)
  expect(Object.keys(options.connection)).toEqual(['application_name'])
})

test.each([
  'sslmode=verify-ca&sslcert=FILE&sslkey=FILE',
  'sslmode=verify_full&sslcert=FILE&sslkey=FILE',
  'sslmode=require&sslcert=FILE',
  'sslrootcert=FILE',
])("%s checks the server's certificate", (query) => {
  const { ssl } = optionsOf(`${BASE}?${query.replaceAll('FILE', import.meta.filename)}`)
  expect(ssl).toBeTypeOf('object')
  expect(ssl.rejectUnauthorized).not.toBe(false)
})

test('a misspelt verify-full checks the name too', () => {
  const { ssl } = optionsOf(`${BASE}?sslmode=verify_full&sslrootcert=${import.meta.filename}`)
  expect(Object.keys(ssl)).toEqual(['ca'])
})

test('a # in one parameter does not drop those after it', () => {
  const { ssl, connection } = optionsOf(`${BASE}?application_name=planner#1&sslmode=require`)
  expect([ssl, connection.application_name]).toEqual(['require', 'planner#1'])
})

test("a server's own settings, a socket and several hosts are kept", () => {
  expect(optionsOf(`${BASE}?options=endpoint%3Dep-1%20-c%20a.b%3D1&search_path=x`).connection).toMatchObject({
    options: 'endpoint=ep-1 -c a.b=1',
    search_path: 'x',
  })
  expect(optionsOf('postgres:///shop?host=/run/db').path).toBe('/run/db/.s.PGSQL.5432')
  expect(optionsOf('postgres://u@[::1]:1,127.0.0.1:2/shop')).toMatchObject({
    host: ['::1', '127.0.0.1'],
    port: [1, 2],
    target_session_attrs: 'read-write',
  })
})

test.each([
  'postgres://planner:hidden@127.0.0.1:5433/shop@main',
  'postgres://planner:hidden@127.0.0.1/shop@main?sslmode=require',
  'postgres://127.0.0.1:5433/me@shop?user=me@server',
  'postgres://planner@127.0.0.1?dbname=shop@main',
  `${BASE}?role=me@shop&sslmode=require`,
  `${BASE}?app.mirror=https://me@mirror/shop`,
  `${BASE}?sslmode=required`,
  `${BASE}?sslmode=1&connect_timeout=10s`,
  `${BASE}?sslmode=require#primary`,
  'postgres://planner:hidden@::1/shop',
  'postgres://planner:hidden@%2Fcloudsql%2Fproject:region:db/shop',
])('%s means what it does to the driver, as in 0.1', (url) => {
  const { host, port, path, user, pass, database, ssl, connection } = postgres(url).options
  expect(optionsOf(url)).toMatchObject({ host, port, path, user, pass, database, ssl, connection })
})

test('a failure quotes no part of a URL that can be read in two ways', async () => {
  const url = `postgres://planner:p@127.0.0.1/hidden@127.0.0.1?port=${await freePort()}`
  const error = await openPostgres(url).catch((error) => error)
  expect(error.message).toMatch(/ECONNREFUSED.*percent-encode/)
  expect(error.message).not.toMatch(/127|hidden/)
})

test("Supabase's transaction pooler is known by its port", () => {
  const pooler = 'postgres://postgres.ref:hidden@aws-0-eu-west-1.pooler.supabase.com'
  expect(optionsOf(`${pooler}:6543/postgres`)).toMatchObject({ prepare: false, max_pipeline: 1 })
  expect(optionsOf(`${pooler}:5432/postgres`).prepare).toBe(true)
})

test.each([
  [`${BASE}?gssencmode=require`, 'gssencmode must be'],
  [`${BASE}?sslcrl=hidden`, 'sslcrl is not supported'],
  [`${BASE}?sslpassword=hidden`, 'sslpassword is not supported'],
  [`${BASE}?ssl_min_protocol_version=TLSv1.3`, 'ssl_min_protocol_version must be'],
  ['postgres://planner:hidden/shop', 'cannot be read'],
  ['postgres://planner:p@hidden?x=1@127.0.0.1/shop?sslmode=require', 'percent-encode'],
])('%s is refused, and not quoted', (url, cause) => {
  expect(() => readDatabaseUrl(url)).toThrow(cause)
  expect(() => readDatabaseUrl(url)).not.toThrow('hidden')
})
