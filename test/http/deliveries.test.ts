import { afterAll, describe, expect, test } from 'vitest'
import { DATABASES, ok, openTestService, startExecutor } from '../support/service.js'

const executor = await startExecutor()
afterAll(() => executor.close())
const answerWith = (status) => {
  executor.respond = (_attempt, response) => response.writeHead(status).end()
}

describe.each(DATABASES)('on %s', async (database) => {
  const service = await openTestService(database, { executorUrl: executor.url })
  afterAll(() => service.close())
  const stuck = async (dialog, more = '') => (await dialog.read(`/deliveries?status=stuck&details=true${more}`)).items

  test('the counts, the list and Retry all agree with what the executor saw', async () => {
    const shop = await service.dialog({ operator_mode: 'auto' })
    const dialogs = await Promise.all(
      Array.from({ length: 16 }, () => service.dialog(undefined, { tenant: shop.tenant })),
    )
    const seen = new Map()
    const statusFor = new Map(dialogs.map(({ id }, n) => [id, [422, 503, 200][n % 3]]))
    executor.respond = ({ body }, response) => {
      const status = statusFor.get(body.dialog_id) ?? 200
      if (body.tenant_id === shop.tenant) seen.set(body.plan.plan_id, { status, plan: body.plan })
      response.writeHead(status).end()
    }
    for (const dialog of dialogs) await dialog.say({ client: { name: `Client ${dialog.id}` } })
    await service.deliver()
    const behind = await dialogs[1].say()
    await dialogs[0].send('operator.reply', { text: 'Sorry for the wait' })
    await service.deliver()
    const answered = (wanted) => [...seen].filter(([, { status }]) => status === wanted).map(([id]) => id)
    const [dead, failing] = [answered(422), [...answered(503), behind.plan_id]]

    expect((await shop.read('/health')).deliveries).toMatchObject({ dead: dead.length, failing: 6, pending: 6 })
    const rows = await stuck(shop)
    expect(rows.map((row) => row.plan_id).sort()).toEqual([...dead, ...failing].sort())
    for (const row of rows) expect(row.details.client.name).toBe(`Client ${row.dialog_id}`)
    expect(await stuck(shop, `&dialog_id=%20${dialogs[0].id}`)).toMatchObject([
      { error_code: 'refused', details: { reply: { from: 'bot', text: null }, for_client: 'muted' } },
      { details: { reply: null, actions: ['notify_operator'], for_client: null } },
      { details: { reply: { from: 'operator', text: 'Sorry for the wait' }, for_client: 'goes' } },
      ...Array(rows.filter((row) => row.dialog_id === dialogs[0].id).length - 3).fill({}),
    ])

    statusFor.clear()
    const result = await ok(service.call('POST', `${shop.tenantPath}/deliveries/retry`))
    await service.deliver()
    const arrived = (row) => seen.get(row.plan_id).plan
    for (const row of rows) expect(arrived(row).should_respond).toBe(row.details.for_client === 'goes')
    const muted = rows.filter((row) => arrived(row).reason_code === 'muted').length
    expect([result, muted]).toEqual([{ retried: dead.length + failing.length, muted }, 6])
    expect((await shop.read('/deliveries')).items).toEqual([])
  })

  test('a dead plan can be given up, and its reply is then on record as not sent', async () => {
    const dialog = await service.dialog({ operator_mode: 'auto' })
    const { plan_id } = await dialog.say()
    const discard = () => service.call('DELETE', `${dialog.tenantPath}/deliveries/${plan_id}`)
    expect((await discard()).body.code).toBe('not_dead')
    answerWith(422)
    await service.deliver()
    expect([(await discard()).status, (await discard()).status]).toEqual([204, 404])
    expect((await stuck(dialog)).map((row) => row.plan_id)).not.toContain(plan_id)
    expect((await ok(service.call('GET', `${dialog.path}/transcript`))).items.at(-1).status).toBe('not_sent')
    expect((await dialog.view()).needs).not.toEqual([])
  })
})
