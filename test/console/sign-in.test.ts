import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, shows } from '../support/browser.js'

describeInBrowser('the console with keys on', { adminKey: 'an-admin-key-for-tests' }, (rig) => {
  const makeKey = async (name, role, tenant) =>
    (await rig.call('POST', '/v1/keys', { name, role, tenant_id: tenant })).body
  async function signIn(page, key) {
    await page.getByLabel('Access key').fill(key)
    await button(page, 'Sign in').click()
  }

  it('refuses a wrong key, acts under the right one’s name, and signs out', async () => {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto' })
    await draftIn(dialog, 'A draft')
    const { key } = await makeKey('operator-1', 'operator', dialog.tenant)
    const page = await rig.openDialog(dialog)
    const urls = []
    page.on('request', (request) => urls.push(request.url()))
    await signIn(page, 'not-the-key')
    await shows(page.getByRole('alert'), 'unknown or was revoked')
    await signIn(page, ` ${key} `)

    await button(page, 'Approve and send').click()
    await eventually(async () => (await dialog.history()).at(-1).actor).toBe('operator-1')
    expect(await page.getByRole('navigation').innerText()).not.toMatch(/Settings|Playground|Action plans/)
    expect(urls.join()).not.toContain(key)

    await page.reload()
    await button(page, 'Sign out').click()
    await page.getByLabel('Access key').waitFor()
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(key)
  })

  it('lets a pipeline key only read, and asks for another once it is revoked', async () => {
    const dialog = await rig.dialog({ operator_mode: 'semi_auto' })
    await draftIn(dialog, 'A draft')
    const { id, key } = await makeKey('collector', 'pipeline', dialog.tenant)
    const page = await rig.openDialog(dialog)
    await signIn(page, key)
    await shows(page.locator('.timeline'), 'A draft')
    expect(await page.getByRole('button', { name: /Approve|Take over|Send reply/ }).count()).toBe(0)

    await rig.call('DELETE', `/v1/keys/${id}`)
    await dialog.say()
    await page.getByLabel('Access key').waitFor()
    await shows(page.getByRole('alert'), 'unknown or was revoked')
  })

  it('draws the API reference without a key', async () => {
    const page = await rig.newPage()
    await page.goto('/docs')
    await page.getByText("Plan a client's message").first().click()
    await button(page, 'Try it out').waitFor()
    await shows(page.locator('.opblock.is-open'), 'Idempotency-Key')
  })
})
