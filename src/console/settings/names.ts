// The names that can be chosen in place of typing a code.
import { enumForm } from '../../../machines/vocabulary.js'
import { isRecord } from '../../contract/json.js'
import type { Glossary } from '../words/language.js'
import { ACTIONS, EVENTS, GOALS } from '../words/vocabulary.js'
import { at } from './edits.js'

const { none: _noReply, ...REPLY_GOALS } = GOALS
const { notify_operator_with_draft: _draft, ...PLAIN_ACTIONS } = ACTIONS

export const OCCASIONS: Glossary = {
  ...REPLY_GOALS,
  follow_up: ['Follow up', 'Напомнить о себе'],
  payment_reminder: ['Remind to pay', 'Напомнить об оплате'],
  ...Object.fromEntries(
    (['payment.confirmed', 'payment.failed', 'callback.received', 'agent.handoff', 'agent.done'] as const).map(
      (type) => [type, EVENTS[type]],
    ),
  ),
}

export const ALL_ACTIONS: Glossary = {
  ...PLAIN_ACTIONS,
  request_payment: ['Ask for a payment', 'Запросить оплату'],
  book_appointment: ['Book an appointment', 'Записать на приём'],
  transfer_operator: ['Hand over to a person', 'Передать человеку'],
}

/** An operator's notification can be neither forbidden nor held. */
export const RULED_ACTIONS: Glossary = Object.fromEntries(
  Object.entries(ALL_ACTIONS).filter(([type]) => type !== 'notify_operator'),
)

export function namesAt(settings: unknown, dotted: string): string[] {
  const map = at(settings, dotted)
  return isRecord(map) ? Object.keys(map) : []
}

export function asChoices(names: string[]): Glossary {
  return Object.fromEntries(names.map((name) => [name, [name, name]]))
}

export function isAlike(one: string, other: string): boolean {
  return enumForm(one) === enumForm(other)
}

/** The code that was meant by its own name or its label, in either language and any letter case. */
export function codeMeant(choices: Glossary, typed: string): string | undefined {
  if (Object.hasOwn(choices, typed)) return typed
  const spaced = (text: string): string => text.trim().replace(/\s+/g, '_')
  return Object.entries(choices).find(([code, labels]) =>
    [code, ...labels].some((name) => isAlike(spaced(name), spaced(typed))),
  )?.[0]
}
