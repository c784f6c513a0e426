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

    await button(page, 'Approve').click()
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
    expect(await page.getByRole('button', { name: /Approve|Take over|Record reply/ }).count()).toBe(0)

    await rig.call('DELETE', `/v1/keys/${id}`)
    await dialog.say()
    await page.getByLabel('Access key').waitFor()
    await shows(page.getByRole('alert'), 'unknown or was revoked')
  })

  const stored = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))
  const replyBox = (page) => page.getByLabel('Your reply')

  /** Two tabs of one browser, each with unsent text. */
  async function openTwoTabs(staysSignedIn, role = 'operator') {
    const dialog = await rig.dialog({ operator_mode: 'manual' })
    await dialog.say()
    const made = await makeKey(`first-${dialog.id}`, role, dialog.tenant)
    const first = await rig.openDialog(dialog)
    await first.getByLabel('Stay signed in').setChecked(staysSignedIn)
    await signIn(first, made.key)
    await replyBox(first).fill('Unsent in the first')
    const second = await first.context().newPage()
    await second.goto(first.url())
    if (!staysSignedIn) await signIn(second, made.key)
    await replyBox(second).fill('Unsent in the second')
    for (const tab of [first, second]) await eventually(() => stored(tab)).toContain('Unsent')
    return { dialog, ...made, first, second }
  }

  async function expectSignedOut(tab, key) {
    await tab.getByLabel('Access key').waitFor()
    expect(await stored(tab)).not.toContain('Unsent')
    expect(await stored(tab)).not.toContain(key)
  }

  it.each([true, false])('signs out both tabs and leaves no text to the next person (staying: %s)', async (stays) => {
    const { dialog, key, first, second } = await openTwoTabs(stays, 'admin')
    // Unsaved settings ask before the page is left, which must not keep a tab signed in.
    await second.getByRole('link', { name: 'Settings' }).click()
    await second.getByLabel('Tone').selectOption('formal')
    await button(first, 'Sign out').click()
    for (const tab of [first, second]) await expectSignedOut(tab, key)

    await second.goto(first.url())
    await signIn(second, (await makeKey(`next-${dialog.id}`, 'operator', dialog.tenant)).key)
    expect(await replyBox(second).inputValue()).toBe('')
  })

  it('clears both tabs when the key is revoked', async () => {
    const { dialog, id, key, first, second } = await openTwoTabs(true)
    await rig.call('DELETE', `/v1/keys/${id}`)
    await dialog.say()
    for (const tab of [first, second]) {
      await expectSignedOut(tab, key)
      await shows(tab.getByRole('alert'), 'unknown or was revoked')
    }
  })

  it('signs the last person out when another signs in, even in a tab that was away', async () => {
    const { dialog, key, first, second } = await openTwoTabs(false)
    await second.goto('/logo-that-is-not-there')
    const third = await first.context().newPage()
    await third.goto(first.url())
    await signIn(third, (await makeKey(`next-${dialog.id}`, 'operator', dialog.tenant)).key)
    await expectSignedOut(first, key)
    await second.goBack()
    await expectSignedOut(second, key)
    expect(await replyBox(third).inputValue()).toBe('')
  })

  it('opens nothing for a link to another tenant', async () => {
    const dialog = await rig.dialog({ operator_mode: 'manual' }, { id: 'e1' })
    await dialog.say({ text: 'Our own client' })
    const page = await rig.open(['other', 'inbox', 'e1'])
    await signIn(page, (await makeKey('operator-2', 'operator', dialog.tenant)).key)
    await shows(page.getByRole('alert'), 'It leads to “other”')
    expect(await page.locator('main').innerText()).not.toContain('Our own client')
    await page.getByRole('link', { name: 'Go to your inbox' }).click()
    await shows(page.locator('.queue'), 'Our own client')
  })

  it('draws the API reference without a key', async () => {
    const page = await rig.newPage()
    await page.goto('/docs')
    await page.getByText("Plan a client's message").first().click()
    await button(page, 'Try it out').waitFor()
    await shows(page.locator('.opblock.is-open'), 'Idempotency-Key')
  })
})
