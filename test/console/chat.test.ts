import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, it, onTestFinished } from 'vitest'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'
import { box, MANUAL, replies } from './pane.js'

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>'

async function startMediaHost() {
  const requests = []
  const server = createServer((request, response) => {
    requests.push([request.url, request.headers.referer])
    if (request.url === '/photo') response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(PICTURE)
    else response.writeHead(404).end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { requests, url: `http://127.0.0.1:${server.address().port}` }
}

describeInBrowser('the conversation', {}, (rig) => {
  it('says who it is with and what the bot said, and opens media only when asked', async () => {
    const host = await startMediaHost()
    const dialog = await rig.dialog()
    const name = '<b id="injected">Test</b> Client'
    const { plan_id } = await dialog.say({
      channel: 'telegram',
      client: { name, phone: '+1 202 555 0143', email: 'client@example.com' },
      media: [
        { type: 'photo', url: `${host.url}/photo`, caption: '<i id="injected">The crack</i>' },
        { type: 'voice', url: `${host.url}/expired`, transcription: 'It fell down' },
        { type: 'document', url: 'javascript:document.title=1', file_name: 'receipt.pdf' },
      ],
    })
    const page = await rig.openDialog(dialog)
    for (const text of [name, 'Telegram', '+1 202 555 0143', 'client@example.com'])
      await shows(page.locator('.dialog-head'), text)
    for (const text of ['The crack</i>', 'It fell down', 'receipt.pdf', 'javascript:'])
      await shows(page.locator('.bubble'), text)
    await dialog.send('reply.ready', { plan_id, text: 'We can mend that.' })
    await shows(page.locator('.turn[data-from=bot]'), 'We can mend that.')
    expect(await page.locator('#injected, [href^=javascript]').count()).toBe(0)
    expect(host.requests).toEqual([])

    await button(page, 'Show').click()
    await eventually(() => page.locator('.bubble img').evaluate((image) => image.naturalWidth)).toBe(40)
    await button(page, 'Play').click()
    await shows(page.getByRole('alert'), 'did not load')
    expect(new Map(host.requests)).toEqual(
      new Map([
        ['/photo', undefined],
        ['/expired', undefined],
      ]),
    )
  })

  it('takes a note that is no reply, and inserts a template', async () => {
    const dialog = await rig.dialog({ ...MANUAL, templates: { hours: 'We are open until six.', warranty: '90 days.' } })
    await dialog.say()
    const page = await rig.openDialog(dialog)
    await button(page, 'Note').click()
    await page.keyboard.type('A regular')
    await button(page, 'Add note').click()
    await shows(page.locator('[data-from=note]'), 'Note · local')
    await button(page, 'Reply').click()
    await page.keyboard.type('Yes, 24/7. /')
    await page.getByRole('option', { name: '/warranty' }).waitFor()
    await page.keyboard.type('HOU')
    await page.keyboard.press('Enter')
    await page.keyboard.type(' /')
    await page.getByRole('option', { name: '/warranty' }).click()
    await button(page, 'Record reply').click()
    await eventually(() => replies(dialog)).toEqual(['Yes, 24/7. We are open until six. 90 days.'])
  })

  it('goes on following when its frame grows and shrinks again', async () => {
    const dialog = await rig.dialog(MANUAL)
    for (let number = 1; number <= 12; number++) await dialog.say()
    const page = await rig.openDialog(dialog)
    await box(page).fill('Here')
    await button(page, 'Record reply').click({ trial: true })
    await page.locator('.chat').evaluate((chat) => {
      chat.style.flex = '0 0 5000px'
      chat.getBoundingClientRect()
      chat.style.flex = '0 0 200px'
    })
    await dialog.say({ text: 'A new one' })
    await shows(page.locator('.timeline'), 'A new one')
    expect(await page.locator('.to-end button').count()).toBe(0)
  })

  it('leaves a reader in place, marks new messages, shows older ones, and follows a send', async () => {
    const dialog = await rig.dialog(MANUAL)
    for (let number = 1; number <= 70; number++) await dialog.say({ text: `Message ${number}.` })
    const page = await rig.openDialog(dialog)
    const timeline = page.locator('.timeline')
    const topOf = async (text) => Math.round((await timeline.getByText(text).boundingBox()).y)
    const gapAtEnd = () => timeline.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight)
    await box(page).fill('Here')
    await button(page, 'Record reply').click({ trial: true })
    await timeline.evaluate((it) => it.scrollTo(0, 0))
    await button(page, 'To the latest').waitFor()
    const before = await topOf('Message 23.')

    await dialog.say({ text: 'A new one' })
    await button(page, 'New messages: 1').waitFor()
    expect(await topOf('Message 23.')).toBe(before)
    await button(page, 'Show earlier').click()
    await shows(timeline, 'Message 1.')
    expect(Math.abs((await topOf('Message 23.')) - before)).toBeLessThan(2)
    expect(await page.locator('.bubble').count()).toBe(71)

    // What has not been scrolled to has not been seen.
    await button(page, 'Record reply').click()
    await shows(page.getByRole('alert'), 'there is a new message')
    await eventually(gapAtEnd).toBeLessThan(2)
    await button(page, 'Record reply').click()
    await eventually(() => replies(dialog)).toEqual(['Here'])
    await eventually(gapAtEnd).toBeLessThan(2)
  })
})
