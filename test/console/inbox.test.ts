import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'

const listed = (page) => page.locator('.inbox-row strong').allInnerTexts()

/** A way to the service that can be cut, as a network can. */
async function startRelay(url) {
  const sockets = new Set()
  let isCut = false
  const server = createServer((near) => {
    if (isCut) return near.destroy()
    const far = connect(Number(new URL(url).port), '127.0.0.1')
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}))
    near.pipe(far).pipe(near)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const cut = () => {
    isCut = true
    for (const socket of sockets) socket.destroy()
  }
  onTestFinished(() => void server.close() || cut())
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut,
    mend() {
      isCut = false
    },
  }
}

describeInBrowser('the inbox', {}, (rig) => {
  it('lists each kind of wait as it begins, longest first, and drops an erased dialog', async () => {
    const first = await rig.dialog({ operator_mode: 'semi_auto' }, { id: 'a-draft' })
    const other = (id) => rig.dialog(null, { tenant: first.tenant, id })
    const page = await rig.open([first.tenant, 'inbox'])
    await shows(page.locator('.queue'), 'Nobody is waiting')

    await first.say()
    await (await other('b-escalated')).say({ context: { requires_escalation: true } })
    await (await other('c-manual')).say({ operator_mode: 'manual' })
    await (await other('d-payment')).send('payment.requested', { payment_id: 'p', amount: 90, currency: 'EUR' })
    await eventually(() => listed(page)).toEqual(['a-draft', 'b-escalated', 'c-manual', 'd-payment'])
    await eventually(() => page.title()).toMatch(/^\(4\) /)

    await page.keyboard.press('j')
    await shows(page.locator('.dialog-head'), 'a-draft')
    await rig.call('DELETE', first.path)
    await shows(page.locator('.inbox-dialog'), 'No such dialog')
    await button(page, 'Payment 1').click()
    await eventually(() => listed(page)).toEqual(['d-payment'])
  })

  it('draws a long queue a part at a time, and counts all of it', async () => {
    const { tenant } = await rig.dialog({ operator_mode: 'manual' })
    await Promise.all(Array.from({ length: 60 }, async () => (await rig.dialog(null, { tenant })).say()))
    const page = await rig.open([tenant, 'inbox'])
    await eventually(() => page.title()).toMatch(/^\(60\) /)
    await eventually(() => listed(page)).toHaveLength(50)
    await button(page, 'Show more').click()
    await eventually(() => listed(page)).toHaveLength(60)
  })

  it('says when the connection is lost, then catches up and goes on', async () => {
    const dialog = await rig.dialog({ operator_mode: 'manual' }, { id: 'missed' })
    const relay = await startRelay(rig.url)
    const page = await rig.open([dialog.tenant, 'inbox'], { baseURL: relay.url })
    await shows(page.locator('.connection'), 'Live')
    relay.cut()
    await shows(page.getByRole('status'), 'Connection lost')
    await dialog.say()
    relay.mend()

    await eventually(() => listed(page)).toEqual(['missed'])
    await shows(page.locator('.connection'), 'Live')
    await (await rig.dialog(null, { tenant: dialog.tenant, id: 'next' })).say()
    await eventually(() => listed(page)).toEqual(['missed', 'next'])
  })

  it('counts down by the service’s clock when the browser’s is years out', async () => {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto', approval: { timeout_seconds: 1780 } })
    await dialog.say()
    const page = await rig.newPage()
    await page.clock.setSystemTime(new Date('2001-01-01'))
    await page.goto(`/#/${dialog.tenant}/inbox`)
    const first = await page.getByRole('timer').innerText()
    expect(first).toMatch(/^2[789]:\d\d$/)
    await eventually(async () => (await page.getByRole('timer').innerText()) < first).toBe(true)
  })
})
