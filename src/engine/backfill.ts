// Brings the first release's rows up to date in small rounds, so that a large database starts as soon as a small one.
// The migration lists the passes: first the dialogs that wait, which the inbox needs, then recent words, then the rest.
import { UnreadableStateError } from '../../machines/durable.js'
import { parseJson } from '../contract/json.js'
import { changedMarks, type Marks, marksOf } from '../dialogs/needs.js'
import { searchedWords, termsOf } from '../dialogs/search-terms.js'
import { readDialogState } from '../dialogs/state.js'
import { indexQueued } from '../store/search/index-queued.js'
import type { Db } from '../store/store.js'
import { listTenants } from '../store/tenants/list-tenants.js'
import {
  advanceBackfill,
  type DialogPosition,
  fillDialogs,
  fillWords,
  listWordless,
  nextBackfill,
  walkDialogs,
} from '../store/upkeep/backfills.js'
import { contactsInHistory } from './contacts.js'

const DIALOGS_PER_ROUND = 100
const ENTRIES_PER_ROUND = 500

/** Answers with where the next round starts, or null when the pass is over. */
type Pass = (db: Db, position: string | null) => Promise<string | null>

function marksIn(state: string): Marks {
  try {
    return marksOf(readDialogState(state))
  } catch (error) {
    if (error instanceof UnreadableStateError) return {}
    throw error
  }
}

function overDialogs(onlyWaiting: boolean): Pass {
  return async (db, position) => {
    const walked = await walkDialogs(db, onlyWaiting, position ? JSON.parse(position) : ['', 0, ''], DIALOGS_PER_ROUND)
    const old = walked.filter(({ state }) => state !== null)
    const contacts = await contactsInHistory(
      db,
      old.map(({ tenantId, dialogId }) => ({ tenantId, dialogId })),
    )
    const filled = old.map(({ tenantId, dialogId, version, state }, at) => ({
      tenant_id: tenantId,
      dialog_id: dialogId,
      version,
      contact: JSON.stringify(contacts[at]),
      terms: termsOf(dialogId, contacts[at] ?? {}).join('\n'),
      marks: changedMarks({}, marksIn(state as string)),
    }))
    if (filled.length > 0) {
      await fillDialogs(db, filled)
      await indexQueued(db)
    }
    const last = walked.at(-1)?.hasNext ? walked.at(-1) : walked[DIALOGS_PER_ROUND - 1]
    return last ? JSON.stringify([last.tenantId, last.sinceMs, last.dialogId] satisfies DialogPosition) : null
  }
}

/** Its position is the last tenant that is finished. */
const overWords: Pass = async (db, position) => {
  const [tenantId] = await listTenants(db, position ?? '', 1)
  if (tenantId === undefined) return null
  const entries = await listWordless(db, tenantId, ENTRIES_PER_ROUND)
  const rows = entries.map(({ input, ...entry }) => {
    const { text, media } = parseJson(input) as Record<string, unknown>
    return { tenant_id: tenantId, ...entry, words: searchedWords(text, media) ?? '' }
  })
  await fillWords(db, rows)
  return entries.length === ENTRIES_PER_ROUND ? (position ?? '') : tenantId
}

const PASSES: Record<string, Pass> = {
  waiting_dialogs: overDialogs(true),
  words: overWords,
  all_dialogs: overDialogs(false),
}

/** One round. False once nothing is left. Instances may overlap. */
export async function backfill(db: Db): Promise<boolean> {
  const next = await nextBackfill(db)
  if (next) await advanceBackfill(db, next, await (PASSES[next.name] as Pass)(db, next.position))
  return next !== undefined
}
