// Reads the database a page of dialogs at a time, and holds it against the journal.
import { readRecord } from '../../../src/dialogs/record.js'
import { groupBy } from '../audit.js'
import { FAULTS } from './faults.js'
import { PROMISES, readDialog } from './promises.js'
import { Tally } from './tally.js'
import { tenantOf } from './traffic.js'

const KEPT_OF_A_KIND = 5

/** A run in which one of these never happened has not tested it. */
export const REQUIRED = {
  inputs: ['duplicate', 'Telegram message'],
  routes: ['sticking', 'alternating'],
  faults: Object.keys(FAULTS),
  entries: [
    'message',
    'mode.set',
    ...['ready', 'sent'].map((name) => `reply.${name}`),
    ...['approve', 'reject', 'takeover', 'reply', 'release'].map((name) => `operator.${name}`),
    ...['requested', 'confirmed'].map((name) => `payment.${name}`),
    ...['burst', 'approval', 'payment', 'payment_reminder', 'follow_up'].map((name) => `timer.${name}`),
  ],
  cases: [
    '1. no reply while escalated',
    '1. no reply while manual',
    '2. no unread reply',
    '3. only the pending draft goes out',
    '4. an unanswered message notifies',
    '5. an early one is kept for its request',
    '5. a late one is seen',
    '5. a repeated one counts once',
    '6. a channel sends a stored reply, once',
    '7. a reply that a burst overtook is not sent',
    '7. the successor answers every message',
    '8. only a silent client is followed up',
    '8. only an unpaid client is reminded',
    '9. a person approved it, once',
  ],
}

export function neverHappened(tallies) {
  return Object.entries(REQUIRED).flatMap(([group, names]) => names.filter((name) => tallies[group].of(name) === 0))
}

export class Verdict {
  dialogs = 0
  entries = new Tally()
  cases = new Tally()
  broken = new Tally()
  breaches = []

  judge(record) {
    const dialog = readDialog(record)
    this.dialogs++
    for (const { type } of dialog.history) this.entries.add(type)
    for (const [index, promise] of PROMISES.entries())
      promise(dialog, (what, holds, { seq }) => {
        const name = `${index + 1}. ${what}`
        this.cases.add(name)
        if (holds) return
        this.broken.add(name)
        if (this.broken.of(name) <= KEPT_OF_A_KIND) this.breaches.push({ name, at: seq, record })
      })
  }
}

export async function auditRun(sql, journal) {
  const verdict = new Verdict()
  for (const page of journal.pages()) {
    const ids = [...page.keys()]
    const keys = sql`unnest(${ids.map(tenantOf)}::text[], ${ids}::text[]) as wanted (tenant_id, dialog_id)`
    const [entries, rows] = await Promise.all([
      sql`select dialog_id, seq, type, input, record
          from ${keys} join planner.elo_t_events using (tenant_id, dialog_id) order by seq`,
      sql`select dialog_id, version from ${keys} join planner.elo_t_dialogs using (tenant_id, dialog_id)`,
    ])
    const histories = groupBy(entries, 'dialog_id')
    for (const [dialogId, notes] of page) {
      const { answers = [], attempts = [], texts = [] } = Object.fromEntries(groupBy(notes, 'list'))
      const history = (histories.get(dialogId) ?? []).map(({ seq, type, input, record }) => ({
        ...readRecord(record),
        seq,
        type,
        input: JSON.parse(input),
      }))
      const row = rows.find(({ dialog_id: id }) => id === dialogId)
      verdict.judge({ dialogId, history, answers, attempts, texts, row })
    }
  }
  return verdict
}
