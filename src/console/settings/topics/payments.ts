import { field, hinted, type Section } from '../form.js'
import { noProvider } from '../idle.js'

export const PAYMENTS: Section[] = [
  {
    title: ['Waiting for a payment', 'Ожидание оплаты'],
    lead: ['When the wait ends unpaid, an operator is told.', 'Если оплаты так и нет, об этом узнаёт оператор.'],
    fields: [
      field('payment.timeout_seconds', 'span', 'Wait for a payment', 'Ждать оплату'),
      hinted(
        field('payment.remind_after_seconds', 'span', 'Remind to pay after', 'Напомнить об оплате через'),
        'Once, and only while the payment is still awaited.',
        'Один раз и только пока оплата ещё ожидается.',
      ),
    ],
    idle: noProvider,
  },
]
