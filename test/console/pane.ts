// What the tests of the dialog pane share.
import { button, eventually } from '../support/browser.js'

export const SEMI_AUTO = { operator_mode: 'semi_auto' }
export const MANUAL = { operator_mode: 'manual' }

export const box = (page) => page.locator('.writer textarea')
export const card = (page) => page.getByRole('region', { name: 'Draft for approval' })
export const entriesOf = async (dialog, type) => (await dialog.history()).filter((entry) => entry.type === type)
export const approvedTexts = async (dialog) =>
  (await entriesOf(dialog, 'operator.approve')).map(({ plan }) => plan.approved_text)
export const replies = async (dialog) => (await entriesOf(dialog, 'operator.reply')).map(({ input }) => input.text)

/** Waits until the button would take a press. */
export const ready = (page, name) => eventually(() => button(page, name).isEnabled()).toBe(true)

export async function editDraft(page, text) {
  await button(page, 'Edit').click()
  await box(page).fill(text)
}

/** Opens another dialog without a reload. */
export const goTo = (page, { tenant, id }) =>
  page.evaluate((hash) => location.assign(hash), `#/${tenant}/inbox/${encodeURIComponent(id)}`)

/** With no stream, the page learns of a change only when it acts. */
export async function openOutOfTouch(rig, dialog, operator = '') {
  const page = await rig.newPage()
  await page.route('**/stream', () => {})
  await page.goto(`/#/${dialog.tenant}/inbox/${dialog.id}`)
  await page.getByLabel('Your operator id').fill(operator)
  await page.locator('.timeline').waitFor()
  return page
}

/** Holds the page's events on their way to the service, until the returned function is called. */
export async function holdSends(page) {
  let release
  const released = new Promise((resolve) => {
    release = resolve
  })
  await page.route('**/events', (route) => released.then(() => route.continue()))
  return release
}

/** As a Russian layout types them: `о`, `л`, `у` and `к` are on the keys J, K, E and R. */
const RUSSIAN_KEYS = { о: 'KeyJ', л: 'KeyK', у: 'KeyE', к: 'KeyR' }

export async function typist(page) {
  const session = await page.context().newCDPSession(page)
  return async (text) => {
    for (const key of text) {
      const code = RUSSIAN_KEYS[key] ?? (/[a-z]/.test(key) ? `Key${key.toUpperCase()}` : key === ' ' ? 'Space' : 'KeyQ')
      await session.send('Input.dispatchKeyEvent', { type: 'keyDown', key, code, text: key })
      await session.send('Input.dispatchKeyEvent', { type: 'keyUp', key, code })
    }
  }
}
