import { expect, it } from 'vitest'
import { button, describeInBrowser, draftIn, eventually, noteBeside, shows } from '../support/browser.js'

const SEMI_AUTO = { operator_mode: 'semi_auto' }

describeInBrowser('an owner’s pages', {}, (rig) => {
  async function save(page) {
    await button(page, 'Save').click()
    await eventually(() => page.locator('.savebar [role=status]').innerText()).toBe('Saved')
  }

  it('shows each error beside its field, and saves nothing', async () => {
    const dialog = await rig.dialog()
    const before = await dialog.read('/settings')
    const page = await rig.open([dialog.tenant, 'settings', 'approval'])
    const timeout = page.getByLabel('Time to approve', { exact: true })
    await timeout.fill('-5')
    await button(page, 'Preview on past dialogs').click()
    await eventually(() => noteBeside(timeout)).toBe('Must be more than 0')
    await timeout.fill('soon')
    await button(page, 'Save').click()
    await eventually(() => noteBeside(timeout)).toMatch(/^Must be a number/)
    expect(await timeout.getAttribute('aria-invalid')).toBe('true')
    expect(await dialog.read('/settings')).toEqual(before)
  })

  it('gives errors and the escalation log in Russian', async () => {
    const dialog = await rig.dialog({ governance: { enabled: true } })
    await dialog.say({ context: { emotion: { valence: -0.9 } } })
    const page = await rig.open([dialog.tenant, 'escalations'], { locale: 'ru-RU' })
    await shows(page.locator('.records p'), 'Клиент очень недоволен: -0,9 при пороге -0,7')

    const settings = await rig.open([dialog.tenant, 'settings', 'approval'], { locale: 'ru-RU' })
    const timeout = settings.getByLabel('Время на одобрение', { exact: true })
    await timeout.fill('-5')
    await button(settings, 'Сохранить').click()
    await eventually(() => noteBeside(timeout)).toBe('Нужно больше 0')
  })

  it('saves only what was edited, digit for digit', async () => {
    const action = '{"type":"call_http","id":12345678901234567890123}'
    const dialog = await rig.dialog(
      `{"pricing_action":${action},"stages":{"constructor":{"on_enter_actions":[${action}]}},"prompts":{"a.b":"x\\r\\n\\u0000"}}`,
    )
    const read = async () => (await rig.call('GET', `${dialog.tenantPath}/settings`)).text
    const before = await read()
    const page = await rig.open([dialog.tenant, 'settings'])
    await page.getByLabel('Tone').selectOption('formal')
    await page.getByRole('link', { name: 'For developers' }).click()
    const pricing = page.getByLabel('JSON')
    await pricing.fill((await pricing.inputValue()).replace('call_http', 'quote'))
    await save(page)
    expect(before).toContain(action)
    expect(await read()).toBe(before.replace('friendly', 'formal').replace('call_http', 'quote'))
  })

  it('does not overwrite a colleague’s change', async () => {
    const dialog = await rig.dialog()
    const page = await rig.open([dialog.tenant, 'settings'])
    await page.getByLabel('Channel', { exact: true }).fill('telegram')
    await page.keyboard.press('Enter')
    await page.getByRole('group', { name: 'telegram' }).getByLabel('Mode').selectOption('manual')
    await dialog.configure({ tone: 'casual' })
    await button(page, 'Save').click()
    await button(page, 'Load theirs, and keep my edits').click()
    await save(page)
    expect(await dialog.read('/settings')).toMatchObject({
      tone: 'casual',
      channel_accounts: { telegram: { operator_mode: 'manual' } },
    })
  })

  it('previews a change on past dialogs, and saves it only when asked', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    await dialog.send('operator.approve', { plan_id: await draftIn(dialog, 'A draft') })
    const page = await rig.open([dialog.tenant, 'settings'])
    await page.getByLabel('Mode', { exact: true }).selectOption('auto')
    await button(page, 'Preview on past dialogs').click()
    const preview = page.getByRole('dialog')
    await preview.locator('summary', { hasText: /1\s*Held for approval\s*becomes\s*Bot may reply/ }).click()
    await shows(preview, dialog.id)
    expect((await dialog.read('/settings')).operator_mode).toBe('semi_auto')
    await button(preview, 'Save these settings').click()
    await eventually(() => dialog.read('/settings')).toMatchObject({ operator_mode: 'auto' })
  })

  it('plots which kinds of reply operators never change', async () => {
    const dialog = await rig.dialog(SEMI_AUTO)
    const asks = { funnel: { response: { type: 'ask_field', field: 'brand' } } }
    for (let round = 0; round < 10; round++) {
      await dialog.send('operator.approve', { plan_id: await draftIn(dialog, 'Which brand?', asks) })
      await dialog.send('operator.approve', { plan_id: await draftIn(dialog, '90'), text: round < 4 ? '80' : '90' })
    }
    await dialog.send('operator.takeover')
    const page = await rig.open([dialog.tenant, 'stats'])
    const rows = page.locator('.plot li')
    await eventually(async () => (await rows.allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))).toEqual([
      'Ask for a detail 10 Never changed',
      'Give information 6 4 60% unchanged',
      'Operator took over 1',
    ])
    const width = async (fate) => (await rows.nth(1).locator(`[data-fate=${fate}]`).boundingBox()).width
    expect((await width('approved')) / (await width('edited'))).toBeCloseTo(1.5, 0)
  })
})
