// The first release kept no client beside a dialog, so for its rows one is worked out from the latest messages.
import { parseJson } from '../contract/json.js'
import { parseMessage } from '../contract/message.js'
import { Problem } from '../contract/problem.js'
import { type Contact, contactAfter } from '../contract/shown.js'
import type { DialogKey } from '../dialogs/state.js'
import type { Db } from '../store/store.js'
import { readLatestMessages } from '../store/upkeep/backfills.js'

function withMessage(known: Contact, json: string): Contact {
  try {
    return contactAfter(known, parseMessage(parseJson(json)))
  } catch (error) {
    if (error instanceof Problem || error instanceof SyntaxError) return known
    throw error
  }
}

export async function contactsInHistory(db: Db, keys: DialogKey[]): Promise<Contact[]> {
  const contacts: Contact[] = []
  while (contacts.length < keys.length) {
    for (const messages of await readLatestMessages(db, keys.slice(contacts.length)))
      contacts.push(messages.reduce(withMessage, {}))
  }
  return contacts
}
