import { afterAll, expect, it } from 'vitest'
import { listen } from '../../src/http/server.js'
import { startModel } from '../connections/stand-ins/model.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { accessibilityFaults, button, describeInBrowser, eventually, noteBeside, shows } from '../support/browser.js'
import { openTestService, QUICKEST, scratchFolder, startExecutor } from '../support/service.js'
import { cardOf, fillIn, started } from './connected.js'

const SHOP = 'Цветы 24'
const CLIENT = 7
const PHONE = { viewport: { width: 390, height: 844 } }
const folder = scratchFolder()
afterAll(folder.remove)

/** For the screens that only a first run has. */
const expectAccessible = async (page) => expect.soft(await accessibilityFaults(page)).toEqual([])
const follow = (page, name) => page.getByRole('main').getByRole('link', { name }).click()
const currentStep = (page) => page.locator('[aria-current="step"]')
const stepsDone = (page) => page.locator('[data-done="true"] b').allInnerTexts()
const person = (page, name) => page.locator('.records li', { hasText: name })
const linkOn = (page) => page.getByLabel('Sign-in link').innerText()

// Each test goes on from where the last one left the shop.
describeInBrowser('an owner’s first run', { dataDir: folder.path }, (rig) => {
  let ownerKey

  /** On the same data and port. It listens on loopback whatever `host` it is told. */
  async function restart(changes) {
    const { options, clock, runtime } = rig.service
    runtime.beginStop()
    await rig.server.close()
    await rig.service.close()
    rig.service = await openTestService(QUICKEST, { ...options, ...changes }, clock)
    rig.server = await listen(rig.service.app, '127.0.0.1', Number(new URL(rig.url).port))
    await rig.service.runtime.start()
  }

  async function openAsOwner(pageName) {
    const page = await rig.open([SHOP, pageName])
    await page.getByLabel('Access key').fill(ownerKey)
    await page.keyboard.press('Enter')
    return page
  }

  async function invite(page, name) {
    await page.getByLabel('Name', { exact: true }).fill(name)
    await button(page, 'Make a sign-in link').click()
    await cardOf(page, `A link for “${name.trim()}”`).waitFor()
    return linkOn(page)
  }

  it('goes from an empty service to an operator, signed in by link, whose approval reaches the client', async () => {
    const [telegram, model] = [
      await started(startTelegram),
      await started(startModel, () => ({ reply: 'Roses are €3.' })),
    ]
    telegram.holdsPolls = true
    const owner = await rig.newPage()
    await owner.goto('/')
    await owner.getByLabel('Shop’s name').fill(` ${SHOP} `)
    await expectAccessible(owner)
    await owner.keyboard.press('Enter')
    await shows(owner.locator('.step'), 'No reply can reach a client yet')
    expect(await owner.getByLabel('Shop', { exact: true }).inputValue()).toBe(SHOP)

    await follow(owner, /^Model/)
    await follow(owner, 'Cancel')
    await follow(owner, /^Telegram/)
    await fillIn(owner, telegram.config)
    await button(owner, 'Save and test').click()
    await shows(cardOf(owner, 'telegram'), 'The test passed.')
    await shows(owner.locator('.step'), 'a person has to write every reply')
    await follow(owner, 'Skip for now')

    await owner.getByLabel('About the shop').fill('Roses cost €3 each.')
    await owner.reload()
    await shows(owner.locator('.step'), 'there is none yet')
    await button(owner, 'Save and go on').click()
    await owner.getByLabel('Replies with a price').check()
    await button(owner, 'Save and go on').click()
    await shows(currentStep(owner), 'Try it')

    // Another device finds the step that was skipped.
    const tablet = await rig.open([SHOP, 'setup'])
    await shows(currentStep(tablet), 'No model yet')
    expect(await stepsDone(tablet)).toEqual(['Name the shop', 'What the bot knows', 'What needs approval'])
    await follow(tablet, /^Model/)
    await fillIn(tablet, model.config)
    await button(tablet, 'Save and test').click()
    await shows(cardOf(tablet, 'model'), 'The test passed.')
    await tablet.close()

    await owner.getByLabel('Your message, as the client').fill('Do you have roses?')
    await owner.keyboard.press('Enter')
    await shows(cardOf(owner, 'What an operator would see'), 'Roses are €3.')
    expect(await currentStep(owner).innerText()).toContain('No real message yet')
    telegram.write(CLIENT, 'How much are roses?')
    await shows(currentStep(owner), 'A message has come')
    await follow(owner, 'Next')
    await shows(owner.locator('.step'), 'Anyone at this computer can do everything')
    expect(await button(owner, 'Make a sign-in link').count()).toBe(0)
    await button(owner, 'Make my key and show the steps').click()
    const command = await owner.getByLabel('Start command').innerText()
    ownerKey = /^ADMIN_KEY=(\w+) HOST=0\.0\.0\.0 PORT=\d+ npm start$/.exec(command)[1]
    await expectAccessible(owner)
    await restart({ adminKey: ownerKey })

    const link = await invite(owner, 'Оля')
    await shows(owner.locator('.handover'), 'opens only on this computer')
    const operator = await rig.newPage(PHONE)
    const requested = []
    operator.on('request', (request) => requested.push(request.url()))
    await operator.goto(link)
    await shows(operator.locator('form'), `Оля · Operator · ${SHOP}`)
    await expectAccessible(operator)
    await button(operator, 'Sign in').click()
    await operator.locator('.inbox-row').click()
    await shows(operator.locator('main'), 'Roses are €3.')
    expect(telegram.textsTo(CLIENT)).toEqual([])
    await button(operator, 'Approve and send').click()
    await eventually(() => telegram.textsTo(CLIENT)).toEqual(['Roses are €3.'])
    expect(model.calls.at(-1).body.messages[0].content).toContain('Roses cost €3 each.')
    expect(requested.join()).not.toMatch(/dp[bck]_/)
    await eventually(() => stepsDone(owner)).toHaveLength(6)

    const late = await rig.newPage()
    await late.goto(link)
    await shows(late.getByRole('alert'), 'already been used')

    await button(person(owner, 'Оля'), 'Revoke').click()
    await button(owner, 'Revoke access').click()
    await shows(owner.locator('.step'), 'is revoked')
    telegram.write(CLIENT, 'Thank you')
    await shows(operator.getByRole('alert'), 'unknown or was revoked')
  })

  it('gives a phone an address that it can reach, and keeps an administrator from shutting themselves out', async () => {
    await restart({ host: '192.0.2.7' })
    const owner = await openAsOwner('people')
    await owner.getByLabel('Administrator').check()
    const first = new URL(await invite(owner, ' Anna '))
    expect(first.host).toBe(`192.0.2.7:${new URL(rig.url).port}`)
    await owner.getByRole('img', { name: 'The link as a QR code' }).waitFor()
    await expectAccessible(owner)
    const name = owner.getByLabel('Name', { exact: true })
    await name.fill('anna')
    await owner.keyboard.press('Enter')
    await eventually(() => noteBeside(name)).toContain('already has access')

    await button(person(owner, 'Anna'), 'New link').click()
    await eventually(() => linkOn(owner)).not.toBe(first.href)
    const { hash } = new URL(await linkOn(owner))
    await owner.goto(`/${hash}`)
    await shows(owner.getByRole('alert'), 'You are signed in here as “admin”')

    const anna = await rig.newPage()
    await anna.goto(`/${first.hash}`)
    await shows(anna.getByRole('alert'), 'replaced or revoked')
    await anna.goto(`/${hash}).`)
    await button(anna, 'Sign in').click()
    await anna.getByRole('link', { name: 'People' }).click()
    await shows(person(anna, 'Anna'), 'your own way in')
    await shows(person(anna, 'Anna'), 'Last used')
    expect(await button(anna, 'Revoke').count()).toBe(0)
    await button(anna, 'Sign out').click()
    await shows(anna.getByRole('dialog'), 'you will need a new link')
  })

  it('points a shop at an executor that is down, with a secret made in the page', async () => {
    const executor = await startExecutor()
    executor.close()
    const owner = await openAsOwner('setup')
    await follow(owner, /Connect it/)
    await follow(owner, /^Executor/)
    const secret = await owner.getByLabel('A new secret').innerText()
    await fillIn(owner, { url: executor.url, secret })
    await owner.keyboard.press('Enter')
    await shows(cardOf(owner, 'executor'), 'The test failed. The receiving server cannot be reached.')
    await shows(currentStep(owner), 'One is failing')
  })

  it('adds another shop, and never saves over one that exists', async () => {
    const owner = await openAsOwner('inbox')
    await owner.getByRole('link', { name: 'Add a shop' }).click()
    const name = owner.getByLabel('Shop’s name')
    for (const [typed, note] of [
      ['цветы  24', 'You already have this shop.'],
      ['..', 'Type a name.'],
    ]) {
      await name.fill(typed)
      await name.press('Enter')
      await eventually(() => noteBeside(name)).toBe(note)
    }
    await name.fill('Tea & Co / 50% #2')
    await name.press('Enter')
    await shows(currentStep(owner), 'Connect it')
    await shows(owner.locator('.setup-steps'), 'Every reply')
    await eventually(() => owner.getByLabel('Shop', { exact: true }).locator('option').allInnerTexts()).toEqual([
      'Tea & Co / 50% #2',
      SHOP,
    ])
  })
})
