// A week of finished dialogs. Operators pass routine drafts as they are, and often correct prices and bookings.
import type { Message, Plan } from '../client/index.js'
import type { Chat, Shop } from './chat.js'
import { MINUTE_MS, STAGES } from './shop.js'

const DIALOGS = 42
const SPAN_MS = 6.1 * 24 * 60 * MINUTE_MS
/** Leaves room for the last dialog to end before now. */
const END_MARGIN_MS = 14 * 60 * MINUTE_MS

const REPAIRS = [
  { complaint: 'Hi, I dropped my phone and the screen is cracked', device: 'iPhone 13', job: 'screen', price: 129 },
  { complaint: 'Hello, my battery is flat by lunchtime', device: 'Galaxy S21', job: 'battery', price: 59 },
  { complaint: 'My phone only charges if I hold the cable', device: 'Pixel 7', job: 'charging port', price: 49 },
  { complaint: 'Good morning. All my photos come out blurry', device: 'iPhone 12', job: 'camera', price: 89 },
  { complaint: 'Green lines on my tablet since yesterday', device: 'iPad Air', job: 'display', price: 179 },
  { complaint: 'I can barely hear people on calls', device: 'Redmi Note 12', job: 'speaker', price: 39 },
]
const SLOTS = ['tomorrow at 10:00', 'tomorrow at 14:30', 'on Friday at 17:00', 'on Saturday at 11:00']

type Repair = (typeof REPAIRS)[number]

/** Seeded, so that every demo shows the same week. */
class Dice {
  #state = 20_260

  roll(): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647
    return this.#state / 2_147_483_647
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.roll() * items.length)] as Item
  }
}

function isDraft(plan: Plan | null): plan is Plan {
  return plan?.actions_to_execute.some((action) => action.action_type === 'notify_operator_with_draft') ?? false
}

class Visit {
  readonly #operator: { operator_id: string }
  readonly #repair: Repair

  constructor(
    private readonly chat: Chat,
    private readonly dice: Dice,
  ) {
    this.#operator = { operator_id: dice.pick(['operator-1', 'operator-2']) }
    this.#repair = dice.pick(REPAIRS)
  }

  async booking(): Promise<void> {
    const { device, job, price } = this.#repair
    await this.#greet()
    await this.#turn('How much would that be?', STAGES.ask('device.model'), 'Which model is it?')
    const quote = `A new ${job} for the ${device} is €${price}, with a 90-day warranty.`
    const edits = [`${quote} The part arrives tomorrow.`, quote.replace(`€${price}`, `€${price + 20}`)]
    const entities = [{ type: 'device.model', value: device, confidence: 0.95 }]
    const edit = this.dice.roll() < 0.55 ? this.dice.pick(edits) : undefined
    await this.#turn(device, { ...STAGES.quote, extracted: { entities } }, quote, edit)
    const slot = this.dice.pick(SLOTS)
    const booked = `You are booked ${slot}.`
    const reminder = this.dice.roll() < 0.25 ? `${booked} Please back up your data first.` : undefined
    await this.#turn(`OK. Can I come ${slot}?`, STAGES.booking, booked, reminder)
    await this.#turn('Great, thanks', STAGES.done, 'Thank you, see you soon!')
  }

  async wrongAnswer(): Promise<void> {
    const plan = await this.chat.say('Do you repair e-scooters too?', STAGES.question, 'Yes, we repair all devices.')
    this.#operatorArrives()
    const reason = 'We only repair phones and tablets'
    const rejection = { type: 'operator.reject', plan_id: plan.plan_id, reason, then: 'redraft' } as const
    const redraft = await this.chat.send({ ...rejection, ...this.#operator })
    await this.chat.execute(redraft, 'Sorry, we only repair phones and tablets.')
    await this.#approve(redraft)
    await this.#turn('OK, thanks anyway', STAGES.done, 'You are welcome!')
  }

  async complaint(): Promise<void> {
    await this.chat.say(`You replaced my ${this.#repair.job} last week and it has failed AGAIN`, STAGES.upset)
    await this.#answerInPerson('I am sorry about that. Bring it in any time, and we will redo it under warranty.')
  }

  async asksForPerson(): Promise<void> {
    await this.#greet()
    await this.chat.say('It is a company device. Can I talk to someone about an invoice?', STAGES.person)
    await this.#answerInPerson('Of course. Send me the company details, and I will prepare the invoice.')
  }

  async missed(): Promise<void> {
    await this.chat.say('Are you open on Sunday?', STAGES.question, 'On Sundays we are open from 11:00 to 16:00.')
    this.chat.wait(9 * 60)
    await this.#answerInPerson('Sorry for the late reply! Yes, from 11:00 to 16:00.')
  }

  #greet(): Promise<void> {
    return this.#turn(
      this.#repair.complaint,
      STAGES.hello,
      'Hello! Sorry to hear that. We can usually fix it in a day.',
    )
  }

  /** Most waits are short, and a few are long. */
  #operatorArrives(): void {
    this.chat.wait(0.3 + this.dice.roll() + 14 * this.dice.roll() ** 5)
  }

  async #turn(text: string, fields: Partial<Message>, draft: string, edit?: string): Promise<void> {
    await this.#approve(await this.chat.say(text, fields, draft), edit)
    this.chat.wait(0.5 + 4 * this.dice.roll())
  }

  async #approve(plan: Plan | null, text?: string): Promise<void> {
    if (!isDraft(plan)) return
    this.#operatorArrives()
    await this.chat.answer({ type: 'operator.approve', plan_id: plan.plan_id, text, ...this.#operator })
  }

  async #answerInPerson(text: string): Promise<void> {
    this.#operatorArrives()
    await this.chat.answer({ type: 'operator.reply', text, ...this.#operator })
    this.chat.wait(12)
    await this.chat.send({ type: 'operator.close', ...this.#operator })
  }
}

const EXCEPTIONS = ['complaint', 'wrongAnswer', 'missed', 'asksForPerson'] as const

export async function seedPastWeek(shop: Shop, nowMs: number): Promise<void> {
  const dice = new Dice()
  for (let index = 0; index < DIALOGS; index++) {
    const story = index % 3 === 1 ? EXCEPTIONS[Math.floor(index / 3) % EXCEPTIONS.length] : undefined
    const channel = dice.pick(story ? ['tg', 'wa'] : ['tg', 'tg', 'wa', 'web'])
    const startMs = nowMs - END_MARGIN_MS - SPAN_MS * (1 - (index + dice.roll()) / DIALOGS)
    const chat = shop.open(`${channel}-${41_000 + index * 160 + Math.floor(dice.roll() * 160)}`, startMs)
    await new Visit(chat, dice)[story ?? 'booking']()
  }
}
