import type { IncomingMessage } from 'node:http'
import { type Context, Hono } from 'hono'
import type { ZodType } from 'zod'
import { decodeText, readBody } from '../contract/body.js'
import { id, trimmedId, type WrittenId, writtenId } from '../contract/lenient.js'
import { invalidInput, notFound, Problem, validate } from '../contract/problem.js'
import { describeError } from '../store/errors.js'
import { type StoredIds, storedIds } from '../store/tenants/padded-ids.js'
import { Authenticator, assertLocal, assertRole, assertTenant, type Caller, type HeaderReader } from './access.js'
import { networkAddresses } from './addresses.js'
import { Admission, DEFAULT_LIMITS, type Limits, type Ticket } from './admission.js'
import { Pacing } from './pacing.js'
import { problemResponse, toProblem } from './problems.js'
import type { Call, Route } from './route.js'
import { ROUTES } from './routes/index.js'
import type { HttpRuntime } from './runtime.js'

const NO_IDS: StoredIds = { tenantId: '', dialogId: '', ownerId: '' }
const NO_BYTES = Buffer.alloc(0)
const NOBODY: Caller = { name: null, role: 'operator', tenantId: '' }

export interface AppOptions {
  adminKey?: string | undefined
  /** The address that the server listens on. */
  host?: string
  limits?: Limits
}

function incomingOf(hono: Context): IncomingMessage | undefined {
  return (hono.env as { incoming?: IncomingMessage } | undefined)?.incoming
}

function headerReader(hono: Context): HeaderReader {
  const headers = incomingOf(hono)?.headers
  return headers ? (name) => headers[name] as string | undefined : (name) => hono.req.header(name)
}

function readParam(hono: Context, name: string, schema: ZodType<string> = id): string {
  const result = schema.safeParse(hono.req.param(name))
  if (!result.success) throw invalidInput([{ path: name, message: result.error.issues[0]?.message ?? '' }])
  return result.data
}

function idInPath(hono: Context, name: string): WrittenId | undefined {
  const written = hono.req.param(name)
  return written === undefined ? undefined : writtenId(readParam(hono, name, trimmedId), written)
}

/** Every route passes through the same gate: origin, load, key, role, tenant, then input. */
export function createApp(
  runtime: HttpRuntime,
  { adminKey, host = '127.0.0.1', limits = DEFAULT_LIMITS }: AppOptions = {},
): Hono {
  const app = new Hono()
  const keys = new Authenticator(runtime, adminKey)
  const admission = new Admission(limits)
  // Anyone can post to a hook or try a sign-in code, and must not use up the room of those with keys.
  const hookAdmission = new Admission(limits)
  const pacing = new Pacing()

  function report(error: unknown, route: Route, traceId: string | undefined): Problem {
    const problem = toProblem(error)
    const { status, code } = problem
    const line = { trace_id: traceId, method: route.method, route: route.path, status, code }
    runtime.metrics.problems.inc({ code })
    if (!(error instanceof Problem)) runtime.readiness.note(error)
    if (error instanceof Problem) runtime.log[status === 503 ? 'warn' : 'info'](line, 'request refused')
    else runtime.log.error({ ...line, cause: describeError(error) }, 'request failed')
    return problem
  }

  async function serve(route: Route, hono: Context): Promise<Response> {
    const header = headerReader(hono)
    let ticket: Ticket | undefined
    let call: Call | undefined
    const { access } = route
    const isHook = access === 'provider'
    const needsKey = typeof access !== 'string'
    try {
      if (!keys.usesKeys && !isHook)
        assertLocal(header, header('host') ?? new URL(hono.req.url).host, incomingOf(hono)?.socket.remoteAddress)
      // Health checks must not fail just because the service is busy.
      if (access !== 'public') ticket = (needsKey ? admission : hookAdmission).admit()
      const recheckKey = (): Promise<Caller> => keys.identify(header('authorization'))
      const askedMs = performance.now()
      const caller = needsKey ? await recheckKey() : NOBODY
      const keyLookupMs = performance.now() - askedMs
      if (needsKey) assertRole(caller, access)
      const tenant = idInPath(hono, 'tenant_id')
      const ids = tenant ? await storedIds(runtime.store.db, tenant, idInPath(hono, 'dialog_id')) : NO_IDS
      if (tenant && !isHook) assertTenant(caller, ids.ownerId)
      const owner = ids.ownerId || caller.tenantId || `\n${caller.name}`
      ticket?.assignTo(owner)
      const query = route.query && validate(route.query, hono.req.query())
      const bytes =
        route.body &&
        (await ticket?.readBytes(
          incomingOf(hono) ?? hono.req.raw,
          Number(header('content-length')),
          route.maxBodyBytes,
        ))
      const text = bytes && !isHook ? decodeText(bytes) : ''
      call = {
        runtime,
        caller,
        ...ids,
        query,
        header,
        hono,
        bytes: bytes ?? NO_BYTES,
        text,
        payer: ids.tenantId || owner,
        recheckKey,
        networkAddresses() {
          const port = incomingOf(hono)?.socket.localPort
          return port === undefined ? [] : networkAddresses(host, port)
        },
        report: (error) => report(error, route, undefined),
        param: (name) => readParam(hono, name),
        body: () => readBody(text),
      }
      return await pacing.answer(route, call, keyLookupMs)
    } catch (error) {
      const problem = report(error, route, call?.traceId)
      // Every provider retries a 500, and Chatwoot no 503.
      return problemResponse(isHook && problem.status > 500 ? new Problem(500, problem.code, problem.message) : problem)
    } finally {
      ticket?.release()
    }
  }

  for (const route of ROUTES) app.on(route.method, route.path, (hono) => serve(route, hono))

  app.notFound(async (hono) => {
    const allowed = ['GET', 'POST', 'PUT', 'DELETE']
      .filter((method) => app.router.match(method, hono.req.path)[0].length > 0)
      .join(', ')
    const handle = (): Response =>
      allowed
        ? problemResponse(new Problem(405, 'wrong_method', `This route takes ${allowed}.`), { allow: allowed })
        : problemResponse(notFound('route'))
    return serve({ method: 'GET', path: '*', access: ['pipeline', 'operator'], handle }, hono)
  })
  return app
}
