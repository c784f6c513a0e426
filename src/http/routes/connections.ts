import { z } from 'zod'
import type { Tagged } from '../../connections/connections.js'
import { definitionSchema } from '../../connections/definition.js'
import {
  connectionListSchema,
  connectionName,
  connectionSchema,
  connectionTestSchema,
} from '../../contract/connections.js'
import { validate } from '../../contract/problem.js'
import type { ConnectionKey } from '../../store/connections/saved.js'
import { ADMINS, ANY_KEY, type Call, json, noContent, type Route, route, TENANT } from '../route.js'

const CONNECTION = `${TENANT}/connections/:name`
/** A client chose the file, so any other type is only a download. */
const SHOWN_TYPES = /^(?:image\/(?:jpeg|png|gif|webp)|(?:audio|video)\/[\w.+-]+)$/

const named = z.object({ name: connectionName })

function keyOf({ ownerId, param }: Call): ConnectionKey {
  return { tenantId: ownerId, name: param('name').trim() }
}

function tagged({ connection, etag }: Tagged): Response {
  return json(connection, 200, { etag })
}

export const connectionRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${TENANT}/connections`,
    access: ADMINS,
    summary: 'List the connections, with their health',
    answer: connectionListSchema,
    handle: async ({ runtime, ownerId }) => json(await runtime.connections.list(ownerId)),
  }),
  route({
    method: 'GET',
    path: CONNECTION,
    access: ADMINS,
    summary: 'Read a connection, less its secrets',
    answer: connectionSchema,
    handle: async (call) => tagged(await call.runtime.connections.read(keyOf(call))),
  }),
  route({
    method: 'PUT',
    path: CONNECTION,
    access: ADMINS,
    summary: 'Add or replace a connection',
    requestHeaders: {
      'If-Match': 'The ETag that was read; 412 if the connection has changed since',
      'If-None-Match': '`*` only adds; 412 if the name is taken',
    },
    body: definitionSchema,
    answer: connectionSchema,
    async handle(call) {
      const owner = { ...keyOf(call), isRestricted: call.caller.tenantId !== null }
      validate(named, owner)
      const conditions = { ifMatch: call.header('if-match'), ifNoneMatch: call.header('if-none-match') }
      return tagged(await call.runtime.connections.save(owner, call.body().value, conditions))
    },
  }),
  route({
    method: 'DELETE',
    path: CONNECTION,
    access: ADMINS,
    summary: 'Delete a connection. Its dialogs stay',
    status: 204,
    async handle(call) {
      await call.runtime.connections.remove(keyOf(call))
      return noContent()
    },
  }),
  route({
    method: 'POST',
    path: `${CONNECTION}/test`,
    access: ADMINS,
    summary: 'Try a connection with a call that changes nothing',
    answer: connectionTestSchema,
    isSlow: true,
    handle: async (call) => json(await call.runtime.connections.test(keyOf(call))),
  }),
  route({
    method: 'GET',
    path: `${CONNECTION}/media/:file_id`,
    access: ANY_KEY,
    summary: "Fetch a client's attachment from its channel",
    answer: '*/*',
    isSlow: true,
    async handle(call) {
      const { bytes, type } = await call.runtime.connections.fetchMedia(
        keyOf(call),
        call.hono.req.param('file_id') ?? '',
      )
      const isShown = type !== null && SHOWN_TYPES.test(type)
      const headers = {
        'content-type': isShown ? type : 'application/octet-stream',
        'content-disposition': isShown ? 'inline' : 'attachment',
        'content-security-policy': "sandbox; default-src 'none'",
        'x-content-type-options': 'nosniff',
        'cache-control': 'private, no-cache',
      }
      return new Response(bytes as Uint8Array<ArrayBuffer>, { headers })
    },
  }),
  route({
    method: 'POST',
    path: '/hooks/:tenant_id/:name',
    access: 'provider',
    summary: "Take a provider's webhook",
    body: z.unknown(),
    async handle(call) {
      await call.runtime.connections.receive(keyOf(call), { bytes: call.bytes, header: call.header })
      // Empty, since Telegram would run a method that a body names.
      return new Response(null)
    },
  }),
]
