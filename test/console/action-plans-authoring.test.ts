import { readFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { failure, startModel } from '../connections/stand-ins/model.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { approveTeam } from '../support/action-plans.js'
import { button, describeInBrowser, eventually, shows } from '../support/browser.js'
import { ok } from '../support/service.js'
import { drawing, loseAnswer, region, versions } from './plan-page.js'

const CLIENT = 7001
const WISH = 'One agent greets the client, and another quotes a price.'
const REQUIREMENTS = { requirements: 'Greet, then quote for tablets.' }
const PATTERN = JSON.stringify({ PatternSelection: { workflows: [{ name: 'Desk', pattern_id: 6 }] } })

/** The three sections after the pattern. The last two may be asked for in either order. */
function sectionsWith(second) {
  const agent = (agent_name, objective) => ({
    agent_name,
    objective,
    agent_type: 'worker',
    human_interaction: 'context',
  })
  const stage = { module_index: 0, module_name: 'Sale', pattern_id: 6, agents_needed: ['Greeter', second] }
  const sections = {
    WorkflowStrategy: { workflow_name: 'Desk', modules: [stage] },
    ModuleAgents: [{ module_index: 0, agents: [agent('Greeter', 'Says hello.'), agent(second, 'Names the price.')] }],
    TechnicalBlueprint: {},
  }
  const answer = ({ response_format: { json_schema: asked } }) => JSON.stringify({ [asked.name]: sections[asked.name] })
  return [answer, answer, answer]
}

/** An answer that the model gives only once it is released. */
function held(answer) {
  let release
  const released = new Promise((resolve) => (release = resolve))
  return { release, answer: (body) => released.then(() => answer(body)) }
}

describeInBrowser('action plans written by a model', {}, (rig) => {
  async function connect({ tenantPath }, name, standIn) {
    await ok(rig.call('PUT', `${tenantPath}/connections/${name}`, standIn.config))
    onTestFinished(async () => {
      await rig.call('DELETE', `${tenantPath}/connections/${name}`)
      standIn.close()
    })
    return standIn
  }

  async function describeTeam(...answers) {
    const dialog = await rig.dialog()
    const model = await connect(dialog, 'writer', await startModel())
    model.next(...answers)
    const page = await rig.open([dialog.tenant, 'action-plans'])
    await page.getByLabel('What should the team do?').fill(WISH)
    return { dialog, model, page }
  }

  const stepStates = (page) => page.getByRole('list', { name: 'Steps' }).locator('small').allInnerTexts()
  const said = (page) => page.getByRole('log').locator('p').allInnerTexts()

  it('goes from an owner’s sentence to a dialog that the second agent answers', async () => {
    const [strategy, ...details] = sectionsWith('Estimator')
    const [slow, again] = [held(strategy), sectionsWith('Pricer')]
    const { dialog, model, page } = await describeTeam(
      { question: 'Which devices?' },
      REQUIREMENTS,
      PATTERN,
      slow.answer,
      ...details,
    )
    const bot = await connect(dialog, 'tg', await startTelegram())
    await page.keyboard.press('Control+Enter')
    await eventually(() => said(page)).toEqual([WISH, 'Which devices?'])
    await eventually(() => page.locator('textarea:focus').count()).toBe(1)
    await page.keyboard.type('Only tablets')
    await page.keyboard.press('Control+Enter')
    await eventually(() => stepStates(page)).toEqual(['Done', 'Being written', 'Waiting', 'Waiting'])
    expect(JSON.stringify(model.calls[1].body.messages)).toContain('Only tablets')
    slow.release()
    await shows(region(page, 'The team'), 'Names the price.')
    expect(await drawing(page)).toContain('Estimator')

    const rewrite = held(again[0])
    await page.getByLabel('What should change?').fill('Call the second one Pricer')
    model.next(rewrite.answer, ...again.slice(1))
    await button(page, 'Ask for changes').click()
    await region(page, 'Writing version 2').waitFor()
    await shows(region(page, 'The team'), 'Estimator')
    rewrite.release()
    await button(page, 'Approve version 2').click()
    await shows(region(page, 'Switch'), 'Switched off')
    expect(await page.getByLabel('What should change?').inputValue()).toBe('')
    await button(page, 'Switch on').click()
    await eventually(() => versions(page).allInnerTexts()).toEqual(['Version 2 · Running', 'Version 1 · Sent back'])

    model.write = ({ messages: [system] }) =>
      system.content.includes('You are the agent Pricer')
        ? { reply: 'A screen is 90 euros.' }
        : { handoff_to: 'Pricer' }
    bot.write(CLIENT, 'How much is a screen?')
    await eventually(() => bot.textsTo(CLIENT)).toEqual(['A screen is 90 euros.'])
    await page.goto(`/#/${dialog.tenant}/inbox/tg%3A${CLIENT}`)
    await shows(page.locator('.timeline'), 'A screen is 90 euros.')
  })

  it('sends nothing twice and loses nothing, through lost answers and reloads', async () => {
    const { dialog, model, page } = await describeTeam({ question: 'Which devices?' }, { question: 'Which city?' })
    await loseAnswer(page, 'POST', '**/author')
    await button(page, 'Start').click()
    await shows(page.getByRole('alert'), 'did not answer')
    await page.reload()
    await button(page, 'Start').click()
    await eventually(() => said(page)).toEqual([WISH, 'Which devices?'])

    const box = page.getByLabel('Your answer')
    await box.fill('Tablets')
    await page.route('**/author', (route) => route.abort(), { times: 1 })
    await button(page, 'Send').click()
    await shows(page.getByRole('alert'), 'has not confirmed your message')
    await page.reload()
    await loseAnswer(page, 'POST', '**/author')
    await button(page, 'Send').click()
    await eventually(() => said(page)).toEqual([WISH, 'Which devices?', 'Tablets', 'Which city?'])
    await eventually(() => box.inputValue()).toBe('')
    expect(await page.getByRole('alert').count()).toBe(0)
    expect([model.calls.length, (await dialog.read('/action-plans')).items.length]).toEqual([2, 1])

    await page.getByRole('link', { name: 'All plans' }).click()
    await page.getByLabel('Name').fill('team')
    await page.getByLabel('What should the team do?').fill('Another team')
    await button(page, 'Start').click()
    await shows(page.getByRole('alert'), 'There is a plan named “team” already')
  })

  it('shows why the model stopped and what it wrote, and carries on from there', async () => {
    const [strategy, ...details] = sectionsWith('Estimator')
    const refusal = failure(401, { code: 'invalid_api_key', message: 'The key was revoked' })
    const { model, page } = await describeTeam(REQUIREMENTS, PATTERN, strategy, refusal)
    await button(page, 'Start').click()
    await shows(region(page, 'The model stopped').getByRole('alert'), 'refused the key')
    expect(await stepStates(page)).toEqual(['Done', 'Done', 'Stopped', 'Waiting'])
    await shows(region(page, 'The team'), 'Estimator')

    model.next(...details)
    await button(page, 'Carry on').click()
    await button(page, 'Approve version 1').waitFor()
    expect(model.calls).toHaveLength(6)
  })

  it('has the model make the changes that are asked of an uploaded document', async () => {
    const dialog = await rig.dialog()
    const model = await connect(dialog, 'writer', await startModel())
    await approveTeam(rig.call, dialog, readFileSync('examples/action-plans/repair-desk.yaml', 'utf8'))
    model.next(...sectionsWith('Pricer'))
    const page = await rig.open([dialog.tenant, 'action-plans', 'team'])
    await page.getByLabel('What should change?').fill('Two agents are enough')
    await button(page, 'Ask for changes').click()
    await button(page, 'Approve version 2').waitFor()
    expect(JSON.stringify(model.calls[0].body.messages)).toContain('Two agents are enough')
  })
})
