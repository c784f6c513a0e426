import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { messageSchema } from '../../src/contract/message.js'
import { settingsSchema } from '../../src/contract/settings.js'
import { hashKey } from '../../src/http/access.js'
import { insertKey } from '../../src/store/tenants/keys.js'
import { saveSettings } from '../../src/tenants/settings.js'
import { DATABASES, dialogOn, ok, openTestService } from '../support/service.js'

const adminKey = 'an-admin-key-for-this-test'

describe.each(DATABASES)('on %s', (database) => {
  let service
  const callWith = (key) => (method, path, body) => service.call(method, path, body, { authorization: `Bearer ${key}` })
  const at = (tenant, id = 'chat', key = adminKey) => dialogOn(callWith(key), { tenant, id })
  beforeAll(async () => {
    service = await openTestService(database, { adminKey })
  })
  afterAll(() => service.close())

  /** A draft under ids as they came, which is what the first release stored. */
  async function storeAsWritten(tenantId, dialogId) {
    const body = { tenant_id: tenantId, dialog_id: dialogId, text: 'Hello', operator_mode: 'semi_auto' }
    const input = { kind: 'message', message: messageSchema.parse(body), json: JSON.stringify(body) }
    return (await service.runtime.runner.submit({ key: { tenantId, dialogId }, input })).plan
  }

  test.each([' %', '% ', '\t%\r\n', '\u00a0%'])('%j is the id itself, in a body and in a path', async (form) => {
    const tenant = randomUUID()
    const pad = (id) => form.replace('%', id)
    const padded = at(pad(tenant.toUpperCase()), pad('chat'))
    await padded.configure({ channel_accounts: { [pad('desk')]: { operator_mode: 'manual' } } })
    expect((await at(tenant).say({ channel_account_id: 'desk' })).operator_mode).toBe('manual')
    expect((await padded.say({ channel_account_id: pad('desk') })).operator_mode).toBe('manual')
    expect(await padded.view()).toMatchObject({ tenant_id: tenant, dialog_id: 'chat', version: 2 })
  })

  test('a stored dialog carries on beside its clean twin, under the settings that were meant for it', async () => {
    const shop = at('twins')
    const { plan_id } = await storeAsWritten('twins ', 'chat ')
    await shop.configure({ operator_mode: 'manual' })
    await shop.say()
    const old = at('twins ', 'chat ')
    expect((await old.read('/dialogs')).items).toMatchObject([{ dialog_id: 'chat ', pending: { plan_id } }])
    expect((await old.send('operator.approve', { plan_id, text: 'Yes' })).plan.approved_text).toBe('Yes')
    expect((await old.say()).operator_mode).toBe('manual')
    expect([(await old.view()).version, (await shop.view()).version]).toEqual([3, 1])
    await at('twins ', 'newer').say()
    expect((await at('twins', 'newer').view()).version).toBe(1)
    expect((await old.read('/settings')).operator_mode).toBe('manual')
  })

  test('a tenant that was only ever written padded stays whole, with its key', async () => {
    await storeAsWritten('alone ', 'chat')
    const row = { id: randomUUID(), name: 'old', role: 'admin', tenantId: 'alone ', hash: hashKey('old-key') }
    await insertKey(service.runtime.store.db, { ...row, createdAt: new Date() })
    const newer = at('alone ', 'newer', 'old-key')
    await newer.say()
    expect((await newer.read('/dialogs')).items.map((view) => view.dialog_id)).toEqual(['chat', 'newer'])
    expect((await at('other', 'chat', 'old-key').post()).status).toBe(403)
  })

  test('settings stored under a padded id still apply to it', async () => {
    await saveSettings(service.runtime.store.db, 'both ', settingsSchema.parse({ operator_mode: 'manual' }))
    await at('both').configure({ operator_mode: 'semi_auto' })
    expect([(await at('both ').say()).operator_mode, (await at('both').say()).operator_mode]).toEqual([
      'manual',
      'semi_auto',
    ])
  })

  test('a key does not cross between two tenants that differ only in padding', async () => {
    for (const tenantId of ['apart', 'apart '])
      await saveSettings(service.runtime.store.db, tenantId, settingsSchema.parse({}))
    for (const tenantId of ['apart', 'apart ']) {
      const made = await callWith(adminKey)('POST', '/v1/keys', { name: 'owner', role: 'admin', tenant_id: tenantId })
      const other = at(tenantId === 'apart' ? 'apart ' : 'apart', 'chat', made.body.key)
      expect([(await other.post()).status, (await other.attempt('operator.takeover')).status]).toEqual([403, 403])
      expect((await at(tenantId, 'chat', made.body.key).post()).status).toBe(200)
    }
  })

  test('a padded key leads to the tenant that gets its new dialogs, and still opens its old ones', async () => {
    await storeAsWritten('moved ', 'chat')
    await at('moved').configure({})
    const row = { id: randomUUID(), name: 'old', role: 'operator', tenantId: 'moved ', hash: hashKey('moved-key') }
    await insertKey(service.runtime.store.db, { ...row, createdAt: new Date() })
    expect((await ok(callWith('moved-key')('GET', '/v1/me'))).tenant_id).toBe('moved')
    expect((await at('moved ', 'chat', 'moved-key').view()).version).toBe(1)
  })

  test('an account that was stored both ways stays two accounts', async () => {
    const channel_accounts = { 'desk ': { operator_mode: 'manual' }, desk: { operator_mode: 'semi_auto' } }
    const dialog = at('accounts')
    await dialog.configure({ channel_accounts })
    expect((await dialog.read('/settings')).channel_accounts).toMatchObject(channel_accounts)
    expect((await ok(dialog.post({ channel_account_id: 'desk ' }))).plan.operator_mode).toBe('manual')
    expect((await dialog.say({ channel_account_id: 'desk' })).operator_mode).toBe('semi_auto')
  })
})
