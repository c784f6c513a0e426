// The dialogs that are waiting when the demo opens: one or more in each kind of wait and of need.
import type { Chat, Shop } from './chat.js'
import { PHOTO_PATH, VOICE_PATH } from './media.js'
import { MINUTE_MS, STAGES } from './shop.js'

/** The one that a newcomer is told to approve. */
export const FIRST_DIALOG_ID = 'tg-48213'

export const PRICE_DIALOG_ID = 'web-48251'
export const BURST_DIALOG_ID = 'wa-48371'

const OPERATOR = { operator_id: 'operator-2' }

async function quote(chat: Chat): Promise<void> {
  const greeting = 'Hello! Sorry to hear that. Which model is it?'
  const media = { type: 'photo', url: chat.shop.mediaUrl + PHOTO_PATH, caption: 'It still turns on' }
  await chat.exchange('Hi, I dropped my phone and the screen is cracked', { ...STAGES.hello, media }, greeting)
  await chat.say(
    'iPhone 13. How much is a new screen?',
    { ...STAGES.quote, extracted: { entities: [{ type: 'device.model', value: 'iPhone 13', confidence: 0.97 }] } },
    'A new screen for the iPhone 13 is €129, with a 90-day warranty. It takes about an hour. Shall I book you in?',
  )
}

/** The web chat is in `auto`, but the bot's discount waits for approval. The next question is answered meanwhile. */
async function discount(chat: Chat): Promise<void> {
  await chat.say('I have two phones with cracked screens. Any discount?', STAGES.question, 'OK, €200 for both.')
  chat.wait(1)
  await chat.say('And where are you?', STAGES.question, 'Next to the central station, by the north exit.')
}

async function burst(chat: Chat): Promise<void> {
  for (const text of ['Hi', 'my phone will not charge']) {
    await chat.write(text, STAGES.question)
    chat.wait(2 / 60)
  }
  await chat.say(
    'can I come today?',
    STAGES.question,
    'Hello! Yes, come any time before 19:00 and we will test the port.',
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
  const transcription = 'Third day without my phone and nobody has called me back. This is unacceptable.'
  const media = { type: 'voice', url: chat.shop.mediaUrl + VOICE_PATH, transcription }
  await chat.say(null, { ...STAGES.upset, media })
}

async function claimed(chat: Chat): Promise<void> {
  await chat.say('My phone fell in the sea and I need the photos. Can I talk to a technician?', STAGES.person)
  chat.wait(2)
  const text = 'Technician here. Please do not charge it or switch it on. When did it get wet?'
  await chat.answer({ type: 'operator.reply', text, ...OPERATOR })
  chat.wait(0.5)
  const note = 'Salt water, so the board needs cleaning first. Do not promise the photos until we have opened it.'
  await chat.send({ type: 'operator.note', text: note, ...OPERATOR })
}

/** The web chat is in `auto`, and an operator steps in while the bot writes its second reply. */
async function overtaken(chat: Chat): Promise<void> {
  await chat.say('Hello, do you repair laptops?', STAGES.hello, 'Hello! We repair phones and tablets.')
  chat.wait(1)
  const plan = await chat.say('It is a tablet with a keyboard, really', STAGES.question)
  chat.wait(0.1)
  await chat.send({ type: 'operator.takeover', ...OPERATOR })
  await chat.execute(plan, 'Sorry, we do not repair keyboards.')
  chat.wait(0.5)
  await chat.answer({ type: 'operator.reply', text: 'We can fix that one. What is wrong with it?', ...OPERATOR })
}

async function unexpectedPayment(chat: Chat): Promise<void> {
  await chat.exchange(
    'Can I pay for the battery in advance?',
    STAGES.question,
    'There is no need: pay when you collect it.',
  )
  await chat.send({ type: 'payment.confirmed', payment_id: 'order-1198', amount: '59.00', currency: 'EUR' })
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
  [PRICE_DIALOG_ID, 21, discount],
  ['wa-48266', 19, claimed],
  ['web-48278', 17, overtaken],
  ['tg-48291', 15, bookingInRussian],
  ['wa-48298', 13, unexpectedPayment],
  ['tg-48305', 11, complaint],
  ['tg-48322', 9, callback],
  ['tg-48347', 5, manualInRussian],
  ['wa-48360', 3, twoQuestions],
  [BURST_DIALOG_ID, 2, burst],
]

/** Approved replies that the executor does not take. */
export interface Undelivered {
  /** Refused once and for all, so that there is a dead delivery to retry. */
  deadPlanId: string
  /** Put off for a while, so that a dialog has the `delivery` need. */
  failingPlanId: string
}

export async function seedInbox(shop: Shop, nowMs: number): Promise<Undelivered> {
  const open = (dialogId: string, minutesAgo: number): Chat => shop.open(dialogId, nowMs - minutesAgo * MINUTE_MS)
  for (const [dialogId, minutesAgo, story] of WAITING) await story(open(dialogId, minutesAgo))
  const failing = await open('tg-48335', 7).approved('When do you close today?', STAGES.question, 'At 19:00.')
  const last = open('wa-48352', 4)
  const dead = await last.approved('Is my phone ready?', STAGES.question, 'Yes, you can collect it until 19:00 today.')
  // Every plan is now due, and its first attempt is over a minute ago.
  last.wait(1)
  return { deadPlanId: dead.plan_id, failingPlanId: failing.plan_id }
}
