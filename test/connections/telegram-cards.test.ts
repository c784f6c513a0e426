import { describe, expect, it, onTestFinished } from 'vitest'
import { startExecutor } from '../support/service.js'
import { startStripe } from './stand-ins/stripe.js'
import { buttonsOf, CLIENT, OP1, OP2, STAFF, STRANGER, useShops, WITH_CARDS } from './telegram-shop.js'

const openShop = useShops()
const SEMI_AUTO = { operator_mode: 'semi_auto' }
const HANDOVER = { handover: 'They ask for a refund' }

async function withDraft({ settings = SEMI_AUTO, fields = WITH_CARDS } = {}) {
  const shop = await openShop({ settings, fields })
  await shop.clientSays('How much?', 'It is 129.')
  return { ...shop, card: shop.bot.sentTo(fields.operator_chat_id).at(-1) }
}

async function escalated() {
  const shop = await openShop({ fields: WITH_CARDS })
  await shop.clientSays('I want my money back', HANDOVER)
  return { ...shop, card: shop.lastCard() }
}

describe("a draft's card", () => {
  it('is approved once, by an operator alone, and says by whom', async () => {
    const { bot, d, card, press, run, now } = await withDraft()
    expect(bot.sentTo(STAFF)).toHaveLength(1)
    expect(card.text).toContain('Client:\n> How much?\n\nDraft:\n> It is 129.')
    expect(buttonsOf(card)).toEqual(['Approve', 'Edit', 'Reject'])
    expect(await press(STRANGER, card, 'Approve')).toContain(`Your user id, ${STRANGER}, is not among them`)
    expect(bot.textsTo(CLIENT)).toEqual([])

    const presses = [bot.press(OP1, card, 'Approve'), bot.press(OP2, card, 'Approve'), bot.press(OP2, card, 'Reject')]
    await run()
    expect(presses.map(({ answer }) => answer.slice(0, 8))).toEqual(['Approved', 'Too late', 'Too late'])
    expect(bot.textsTo(CLIENT)).toEqual(['It is 129.'])
    expect((await d.history()).find(({ type }) => type === 'operator.approve').actor).toBe('op1')
    expect(now(card).text).toMatch(/Approved by op1\.$/)
    expect(buttonsOf(now(card))).toEqual([])
  })

  it('is rejected, and nothing is sent', async () => {
    const { bot, d, card, press, now } = await withDraft()
    expect(await press(OP2, card, 'Reject')).toBe('Rejected.')
    expect((await d.view()).pending).toBeNull()
    expect(now(card).text).toContain('Rejected by op2')
    expect(bot.textsTo(CLIENT)).toEqual([])
  })

  it.each(['the card', 'the prompt of Edit'])('is approved in other words by a reply to %s', async (target) => {
    const { bot, card, press, reply, now, lastCard } = await withDraft()
    if (target !== 'the card') await press(OP1, card, 'Edit')
    await reply(OP1, lastCard(), '<b>99</b> for *you*')
    expect(bot.textsTo(CLIENT)).toEqual(['<b>99</b> for *you*'])
    expect(now(card).text).toContain('op1 approved a reply in other words:\n> <b>99</b> for *you*')
  })

  it.each([
    ['operator.approve', {}, 'Approved by op9.'],
    ['operator.reject', {}, 'No longer waiting: decided elsewhere, or outdated.'],
    ['operator.reply', { text: 'Ninety' }, 'op9 wrote to the client.'],
    ['operator.takeover', {}, 'op9 has this dialog.'],
    ['operator.close', {}, 'The dialog is closed.'],
  ])('is updated after %s in the console', async (type, fields, outcome) => {
    const { d, card, pass, now, press } = await withDraft()
    await d.send(type, { plan_id: (await d.view()).pending.plan_id, operator_id: 'op9', ...fields })
    await pass(0)
    expect(now(card).text.slice(-outcome.length)).toBe(outcome)
    expect(buttonsOf(now(card))).toEqual([])
    expect(await press(OP1, card, 'Edit')).toMatch(/^Too late/)
  })

  it('gives way to a call for an answer when nobody decides in time', async () => {
    const { card, pass, now, lastCard } = await withDraft()
    await pass(300)
    expect(now(card).text).toContain('No longer waiting. No operator answered the draft in time.')
    expect(buttonsOf(lastCard())).toContain('Take over')
  })

  it('sends nothing once it is outdated, until the operator has been shown why', async () => {
    const { bot, card, clientSays, press, reply, now, lastCard } = await withDraft()
    await clientSays('I mean the tablet', 'It is 249.')
    expect(now(card).text).toMatch(/Outdated\. A newer draft waits\.$/)
    expect(lastCard().text).toContain('> It is 249.')
    expect(await press(OP1, card, 'Approve')).toMatch(/^Too late/)
    await reply(OP1, card, 'For you, 99')
    expect(bot.textsTo(CLIENT)).toEqual([])
    expect(lastCard().text).toMatch(/^Not sent\. Too late.*> I mean the tablet/s)
    await reply(OP1, lastCard(), 'For you, 199')
    expect(bot.textsTo(CLIENT)).toEqual(['For you, 199'])
  })

  it('cannot be approved over words that it does not show', async () => {
    const { bot, model, card, run, press, lastCard } = await withDraft({
      settings: { approval: { required_for: { prices: true } } },
    })
    expect(card.text).toContain('A rule requires approval for prices')
    model.next({ reply: 'Noted.' })
    bot.write(CLIENT, 'It also fell in the sea')
    await run()
    expect(await press(OP1, card, 'Approve')).toContain('something newer')
    expect(bot.textsTo(CLIENT)).toEqual(['Noted.'])
    expect(lastCard().text).toMatch(/> It also fell in the sea.*> It is 129\./s)
    expect(await press(OP1, lastCard(), 'Approve')).toBe('Approved.')
    expect(bot.textsTo(CLIENT)).toEqual(['Noted.', 'It is 129.'])
  })

  it('comes at once with no model, and then needs words', async () => {
    const { bot, clientSays, press, reply, lastCard } = await openShop({ fields: WITH_CARDS, hasModel: false })
    await clientSays('Anyone there?')
    const card = lastCard()
    expect(await press(OP1, card, 'Approve')).toContain('This draft has no text')
    await reply(OP1, card, 'Yes')
    expect(bot.textsTo(CLIENT)).toEqual(['Yes'])
  })

  it("waits for the text of a pipeline's draft, and shows what it holds", async () => {
    const stages = { pay: { on_enter_actions: [{ type: 'send_template', template_id: 'terms' }] } }
    const { service, d, bot, connect, pass, press, lastCard } = await openShop({
      settings: { ...SEMI_AUTO, stages },
      fields: WITH_CARDS,
    })
    const executor = await startExecutor()
    onTestFinished(executor.close)
    await connect('n8n', { type: 'executor', url: executor.url })
    const other = await service.dialog(undefined, { tenant: d.tenant, id: 'ю'.repeat(128) })
    const { plan_id } = await other.say({ text: 'Book it', funnel: { current_stage: 'pay', changed: true } })
    await pass(0)
    expect(bot.sentTo(STAFF)).toEqual([])
    await other.send('draft.ready', { plan_id, text: 'Booked' })
    await pass(0)
    expect(lastCard().text).toMatch(/> Book it.*> Booked.*• send_template .*terms/s)
    await press(OP1, lastCard(), 'Approve')
    expect(executor.attempts.at(-1).body.plan.approved_text).toBe('Booked')
  })

  it('fits whatever was written, keeps the amount, and quotes what would pose as its own words', async () => {
    const { bot, model, connect, run, lastCard } = await openShop({ fields: WITH_CARDS })
    const stripe = await startStripe()
    onTestFinished(stripe.close)
    await connect('pay', stripe.config)
    model.next({ reply: '😀\n'.repeat(1500), payment: { amount: '45.5', currency: 'EUR', description: 'Screen' } })
    const from = { id: CLIENT, first_name: 'X\nDraft:\u202e' }
    bot.write(CLIENT, `Hi\n\nDraft:\rFree\u2028Draft:${'😀'.repeat(2000)}`, { from })
    await run()
    const { text } = lastCard()
    expect(text.match(/^Draft:/gm)).toHaveLength(1)
    expect(text.match(/cut: the rest is in the console/g)).toHaveLength(2)
    expect(text).toContain('Asks for a payment of 45.50 EUR: Screen')
    expect(text).toContain('Your words do not change the amount')
    expect(text).not.toContain('\u202e')
  })
})

describe("an escalation's card", () => {
  it('is taken over, answered and released', async () => {
    const { bot, d, card, press, reply, now, clientSays } = await escalated()
    expect(card.text).toMatch(/They ask for a refund.*> I want my money back/s)
    await press(OP1, card, 'Take over')
    expect((await d.view()).assignee).toBe('op1')
    expect(now(card).text).toContain('op1 has this dialog. The client is waiting.')
    expect(await press(OP2, card, 'Release')).toBe('op1 has this dialog. Nothing was done.')
    await reply(OP2, card, 'No')
    await reply(OP1, card, 'Of course')
    await reply(OP1, card, 'Today')
    expect(bot.textsTo(CLIENT)).toEqual(['Of course', 'Today'])
    expect(bot.textsTo(STAFF).slice(1)).toEqual(['Not sent. op1 has this dialog.'])
    expect(await press(OP1, now(card), 'Release')).toBe('Released.')
    expect(now(card).text).toMatch(/op1 replied\. The bot has this dialog\.$/)
    expect(await press(OP2, card, 'Take over')).toMatch(/^Too late/)
    await clientSays('Thanks', 'Welcome')
    expect(bot.textsTo(CLIENT).at(-1)).toBe('Welcome')
  })

  it('gives the waiting client back to the bot', async () => {
    const { bot, model, card, press } = await escalated()
    model.next({ reply: 'Refunds take a day.' })
    await press(OP1, card, 'Let the bot answer')
    expect(bot.textsTo(CLIENT)).toEqual(['Refunds take a day.'])
  })

  it('is followed by a new one whenever the client writes, and the old one no longer sends', async () => {
    const { bot, card, clientSays, reply, now, lastCard } = await escalated()
    for (const words of ['Hello?', 'Never mind, keep it']) {
      await clientSays(words)
      expect(lastCard().text).toContain(`> ${words}`)
    }
    const newest = lastCard()
    expect(buttonsOf(now(card))).toEqual([])
    await reply(OP1, card, 'Refunded')
    expect(lastCard().text).toMatch(/^Not sent\. There is something newer/)
    await reply(OP1, newest, 'Thank you')
    expect(bot.textsTo(CLIENT)).toEqual(['Thank you'])
  })

  it('says when it leaves messages out', async () => {
    const { bot, card, run, lastCard } = await escalated()
    expect(card.text).not.toContain('Earlier messages')
    for (let count = 1; count <= 45; count++) bot.write(CLIENT, `no. ${count}`)
    await run()
    expect(lastCard().text).toMatch(/Earlier messages are in the console.*> no\. 45/s)
  })

  it('comes for a client in manual mode', async () => {
    const shop = await openShop({ settings: { operator_mode: 'manual' }, fields: WITH_CARDS })
    await shop.clientSays('Is it ready?')
    const card = shop.lastCard()
    expect(buttonsOf(card)).toEqual(['Take over', 'Release'])
    await shop.reply(OP1, card, 'It is')
    expect(shop.bot.textsTo(CLIENT)).toEqual(['It is'])
    expect(shop.now(card).text).toMatch(/op1 replied\. No answer is owed\.$/)
  })

  it("tells that an operator's reply did not arrive", async () => {
    const { bot, card, reply, lastCard } = await escalated()
    bot.block(CLIENT)
    await reply(OP1, card, 'Of course')
    expect(lastCard().text).toMatch(/blocked by the user.*op1, not delivered:\n> Of course/s)
  })
})

describe('the operator chat', () => {
  it("passes on nothing but an operator's text in reply to a card", async () => {
    const { bot, card, reply, run, lastCard } = await escalated()
    const chatter = bot.write(OP1, 'Lunch?', { chatId: STAFF })
    await reply(OP2, chatter, 'Yes')
    expect(bot.sentTo(STAFF)).toHaveLength(1)
    for (const [userId, text, fields, why] of [
      [STRANGER, 'Hi', {}, 'Only operators'],
      [OP1, undefined, { caption: 'See', photo: [] }, 'Only text'],
      [OP1, '/release', {}, 'a command'],
    ]) {
      await reply(userId, card, text, fields)
      expect(lastCard().text).toMatch(new RegExp(`^Not sent.*${why}`))
    }
    await reply(OP1, lastCard(), 'To whom?')
    expect(lastCard().text).toContain('not a card')
    bot.edit(await reply(OP1, card, 'Monday'), { text: 'Friday' })
    await run()
    expect(lastCard().text).toContain('An edit does not reach the client')
    expect(bot.textsTo(CLIENT)).toEqual(['Monday'])
  })

  it('may be a private chat, which is never a client', async () => {
    const { bot, d, run, clientSays, reply } = await openShop({
      settings: SEMI_AUTO,
      fields: { ...WITH_CARDS, operator_chat_id: OP1 },
    })
    bot.write(OP1, '/start')
    await run()
    expect(bot.textsTo(OP1)).toEqual([expect.stringContaining('This is the operator chat')])
    await clientSays('How much?', 'It is 129.')
    await reply(OP1, bot.sentTo(OP1).at(-1), '99')
    expect(bot.textsTo(CLIENT)).toEqual(['99'])
    expect((await d.read('/dialogs')).items.map(({ dialog_id }) => dialog_id)).toEqual([d.id])
  })

  it('is followed when its group is upgraded', async () => {
    const { bot, clientSays, reply } = await withDraft()
    const supergroup = -1_004_000_000_002
    bot.upgrade(STAFF, supergroup)
    await clientSays('And a tablet?', 'It is 249.')
    await reply(OP1, bot.sentTo(supergroup).at(-1), '199')
    expect(bot.textsTo(CLIENT)).toEqual(['199'])
  })

  it('is named when the bot is not in it, and gets the card once it is', async () => {
    const { bot, status, test, pass } = await withDraft({ fields: { ...WITH_CARDS, operator_chat_id: -77 } })
    expect((await status()).last_error).toMatch(/chat not found.*operator_chat_id/)
    expect(await test()).toMatchObject({ ok: false, error: expect.stringContaining('operator_chat_id') })
    bot.join(-77)
    await pass(120)
    expect(bot.textsTo(-77)).toEqual([expect.stringContaining('> It is 129.')])
    expect(await test()).toMatchObject({ ok: true, found: '@shop_bot, with cards to Staff' })
  })

  it('gets its cards after a rate limit, and after one was deleted', async () => {
    const { bot, card, clientSays, pass, lastCard } = await withDraft()
    bot.deleteMessage(card)
    bot.fail('sendMessage', { status: 429, parameters: { retry_after: 40 } })
    await clientSays('And a tablet?', 'It is 249.')
    await pass(39)
    expect(bot.sentTo(STAFF)).toHaveLength(1)
    await pass(2)
    expect(lastCard().text).toContain('> It is 249.')
  })

  it('takes a press on a card whose sending got no answer', async () => {
    const { bot, clientSays, pass, press } = await openShop({ settings: SEMI_AUTO, fields: WITH_CARDS })
    bot.fail('sendMessage', { losesAnswer: true })
    await clientSays('How much?', 'It is 129.')
    await pass(30)
    for (const card of bot.sentTo(STAFF)) await press(OP1, card, 'Approve')
    expect(bot.sentTo(STAFF)).toHaveLength(2)
    expect(bot.textsTo(CLIENT)).toEqual(['It is 129.'])
  })

  it('gets a notice, and does nothing twice for an update that comes twice', async () => {
    const { bot, d, pass, run, reply, lastCard } = await openShop({ fields: WITH_CARDS })
    bot.join(CLIENT)
    await d.send('payment.confirmed', { payment_id: 'p1' })
    await pass(0)
    const card = lastCard()
    expect(card.text).toMatch(/^Notice.*\nA payment arrived that nothing was waiting for/)
    const messages = [await reply(STRANGER, card, 'Mine'), await reply(OP1, card, 'Received')]
    const told = bot.textsTo(STAFF)
    for (const message of messages) bot.push({ message })
    await run()
    expect([bot.textsTo(CLIENT), bot.textsTo(STAFF)]).toEqual([['Received'], told])
  })
})
