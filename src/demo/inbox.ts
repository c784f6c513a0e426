// The dialogs that are waiting when the demo opens: one or more in each kind of wait.
import { type Chat, MINUTE_MS, type Shop, STAGES } from './shop.js'

/** The one that a newcomer is told to approve. */
export const FIRST_DIALOG_ID = 'tg-48213'

const OPERATOR = { operator_id: 'operator-2' }

async function quote(chat: Chat): Promise<void> {
  const greeting = 'Hello! Sorry to hear that. Which model is it?'
  await chat.exchange('Hi, I dropped my phone and the screen is cracked', STAGES.hello, greeting)
  await chat.say(
    'iPhone 13. How much is a new screen?',
    { ...STAGES.quote, extracted: { entities: [{ type: 'device.model', value: 'iPhone 13', confidence: 0.97 }] } },
    'A new screen for the iPhone 13 is €129, with a 90-day warranty. It takes about an hour. Shall I book you in?',
  )
}

async function bookingInRussian(chat: Chat): Promise<void> {
  const price = 'Здравствуйте! Замена аккумулятора на Galaxy S21 стоит 59 €, гарантия 90 дней.'
  await chat.exchange('Добрый день! Сколько стоит заменить аккумулятор на Galaxy S21?', STAGES.quote, price)
  const booked = 'Записали вас на завтра на 14:30. Замена займёт около 40 минут.'
  await chat.say('Подходит. Можно завтра в 14:30?', STAGES.booking, booked)
}

async function twoQuestions(chat: Chat): Promise<void> {
  await chat.send({ type: 'vip.set', is_vip: true, ...OPERATOR })
  await chat.say('Can you collect six tablets from our office?', STAGES.question, 'Yes, our courier can collect them.')
  chat.wait(0.5)
  const draft = 'Yes, our courier can collect them today, and a repair leaves your data in place. What is the address?'
  await chat.say('And will the data on them be kept?', STAGES.ask('pickup.address'), draft)
}

async function complaint(chat: Chat): Promise<void> {
  await chat.say('Third day without my phone and nobody has called me back. This is unacceptable.', STAGES.upset)
}

async function claimed(chat: Chat): Promise<void> {
  await chat.say('My phone fell in the sea and I need the photos. Can I talk to a technician?', STAGES.person)
  chat.wait(2)
  const text = 'Technician here. Please do not charge it or switch it on. When did it get wet?'
  await chat.send({ type: 'operator.reply', text, ...OPERATOR })
}

async function manualInRussian(chat: Chat): Promise<void> {
  await chat.send({ type: 'mode.set', mode: 'manual', ...OPERATOR })
  await chat.say('Здравствуйте, пришлите, пожалуйста, счёт за ремонт по заказу 1187.', STAGES.question)
}

async function payment(chat: Chat): Promise<void> {
  const draft = 'We will order the display as soon as the €60 deposit is in. The payment link follows.'
  await chat.exchange('Yes, please order the display for my iPad', STAGES.booking, draft)
  await chat.send({ type: 'payment.requested', payment_id: 'order-1204', amount: '60.00', currency: 'EUR' })
}

async function callback(chat: Chat): Promise<void> {
  await chat.exchange(
    'Do you have a Pixel 7 camera in stock?',
    STAGES.question,
    'One moment, I will ask the warehouse.',
  )
  await chat.send({ type: 'callback.requested', callback_id: 'stock-check-771' })
}

const WAITING: [dialogId: string, minutesAgo: number, story: (chat: Chat) => Promise<void>][] = [
  [FIRST_DIALOG_ID, 26, quote],
  ['wa-48240', 22, payment],
  ['wa-48266', 19, claimed],
  ['tg-48291', 15, bookingInRussian],
  ['tg-48305', 11, complaint],
  ['tg-48322', 9, callback],
  ['tg-48347', 5, manualInRussian],
  ['wa-48360', 3, twoQuestions],
]

/** Gives the id of an approved reply for the executor to refuse, so that there is a dead delivery to retry. */
export async function seedInbox(shop: Shop, nowMs: number): Promise<string | undefined> {
  for (const [dialogId, minutesAgo, story] of WAITING) await story(shop.open(dialogId, nowMs - minutesAgo * MINUTE_MS))
  const chat = shop.open('wa-48352', nowMs - 4 * MINUTE_MS)
  const sent = await chat.exchange('Is my phone ready?', STAGES.question, 'Yes, you can collect it until 19:00 today.')
  return sent?.plan_id
}
