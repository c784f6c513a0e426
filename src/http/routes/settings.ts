import { z } from 'zod'
import { pageSchema } from '../../contract/answers.js'
import { MAX_SETTINGS_BODY_BYTES } from '../../contract/body.js'
import { templatesSchema } from '../../contract/conversation.js'
import { id } from '../../contract/lenient.js'
import { validate } from '../../contract/problem.js'
import { settingsSchema } from '../../contract/settings.js'
import { listTenants } from '../../store/tenants/list-tenants.js'
import { etagOf, saveSettings } from '../../tenants/settings.js'
import { mapItems, page, paging } from '../paging.js'
import { ADMINS, ANY_KEY, type Call, json, type Route, route, TENANT } from '../route.js'
import { Slots } from '../slots.js'

/** With their defaults filled in, settings may be twenty times their body. */
const LARGE_LENGTH = 16 * 1024
const largeSaves = new Slots(4, 'saves of large settings')

async function save({ runtime, ownerId, body, header }: Call): Promise<Response> {
  const settings = validate(settingsSchema, body().value)
  await saveSettings(runtime.store.db, ownerId, settings, header('if-match'))
  return json(settings, 200, { etag: etagOf(settings) })
}

export const settingsRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/tenants',
    access: ANY_KEY,
    summary: 'List the tenants that the key reaches',
    query: z.object(paging(id)),
    answer: pageSchema(z.object({ tenant_id: z.string() })),
    async handle({ runtime, caller, query: { cursor = '', limit } }) {
      const ids = caller.tenantId === null ? await listTenants(runtime.store.db, cursor, limit + 1) : [caller.tenantId]
      return json(
        mapItems(
          page(ids, limit, (last) => last),
          (tenantId) => ({ tenant_id: tenantId }),
        ),
      )
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/settings`,
    access: ADMINS,
    summary: 'Read the settings',
    answer: settingsSchema,
    async handle({ runtime, ownerId }) {
      const { settings } = await runtime.cache.current(ownerId)
      return json(settings, 200, { etag: etagOf(settings) })
    },
  }),
  route({
    method: 'GET',
    path: `${TENANT}/templates`,
    access: ANY_KEY,
    summary: 'Read the texts of the setting `templates`, which operators need as well',
    answer: templatesSchema,
    handle: async ({ runtime, ownerId }) =>
      json({ templates: (await runtime.cache.current(ownerId)).settings.templates }),
  }),
  route({
    method: 'PUT',
    path: `${TENANT}/settings`,
    access: ADMINS,
    summary: 'Replace the settings',
    requestHeaders: { 'If-Match': 'The ETag that was read; 412 if the settings have changed since' },
    body: settingsSchema,
    maxBodyBytes: MAX_SETTINGS_BODY_BYTES,
    answer: settingsSchema,
    handle: (call) => (call.text.length > LARGE_LENGTH ? largeSaves.run(call.ownerId, () => save(call)) : save(call)),
  }),
]
