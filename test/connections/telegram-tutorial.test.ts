import { readFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { startStripe } from './stand-ins/stripe.js'
import { CLIENT, OP1, STAFF, useShops } from './telegram-shop.js'

const openShop = useShops()

it("answers, asks before a price, takes a payment and thanks, with the example's settings", async () => {
  const settings = parse(readFileSync('examples/telegram-shop.yaml', 'utf8')).tenants.shop
  const { service, bot, model, connect, clientSays, run, pass, press, now, lastCard } = await openShop({ settings })
  const stripe = await startStripe()
  onTestFinished(stripe.close)
  const { hook_path } = await connect('stripe', stripe.config)
  bot.write(OP1, '/id@shop_bot', { chatId: STAFF })
  await run()
  await connect('tg', { ...bot.config, ...parse(lastCard().text) })

  await clientSays('When are you open?', 'From nine to six.')
  await pass(3)
  await clientSays('How much is a battery?', 'A battery costs 59 EUR.')
  await pass(3)
  expect(bot.textsTo(CLIENT)).toEqual(['From nine to six.'])
  await press(OP1, lastCard(), 'Approve')

  await clientSays('Book it', { reply: 'Booked.', payment: { amount: '59', currency: 'EUR', description: 'Battery' } })
  await pass(3)
  const card = lastCard()
  expect(stripe.sessions).toEqual([])
  await press(OP1, card, 'Approve')
  const [session] = stripe.sessions
  const link = session.url
  model.next({ reply: 'Thank you!' })
  await service.call('POST', hook_path, ...stripe.hookOf(stripe.pay(session), service.clock.nowMs))
  await service.settle()
  expect(bot.textsTo(CLIENT).slice(1)).toEqual([
    'A battery costs 59 EUR.',
    'Booked.',
    expect.stringContaining(link),
    'Thank you!',
  ])
  expect(now(card).text).toMatch(/Asks for a payment of 59\.00 EUR.*Approved by/s)
})
