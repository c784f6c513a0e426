import type { DialogView, HistoryEntry } from '../../contract/answers.js'
import { type MarkName, type Marks, UNMARKED } from './read-dialogs.js'
import { Refusal, type Service } from './service.js'

const EVENT_TYPES = { mode: 'mode.set', is_vip: 'vip.set' } as const
/** Stays in the history, where a named key replaces `operator_id`. */
const SOURCE = 'import'

/** `noticedMs` is when the row was seen to change. It is null for a row read for the first time. */
export type Change = [
  tenant: string,
  dialog: string,
  name: MarkName,
  value: Required<Marks>[MarkName],
  noticedMs: number | null,
]

export function marksOf(view: DialogView): Required<Marks> {
  return { mode: view.mode_override, is_vip: view.is_vip }
}

export async function postChange(service: Service, [tenant, dialog, name, value]: Change): Promise<void> {
  const body = { type: EVENT_TYPES[name], [name]: value, operator_id: SOURCE, source: SOURCE }
  await service.call([tenant, 'dialogs', dialog, 'events'], { method: 'POST', body })
}

async function readMarks(service: Service, [tenant, dialog]: Change): Promise<Marks | null> {
  try {
    return marksOf((await service.call<DialogView>([tenant, 'dialogs', dialog])).answer)
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return null
    throw error
  }
}

async function operatorHasLastWord(service: Service, change: Change, present: Marks): Promise<boolean> {
  const [tenant, dialog, name, , noticedMs] = change
  for await (const entry of service.list<HistoryEntry>([tenant, 'dialogs', dialog, 'events'], { order: 'newest' })) {
    if (noticedMs !== null && Date.parse(entry.at) < noticedMs) return false
    if (entry.type === EVENT_TYPES[name]) return entry.input?.source !== SOURCE
  }
  // A mark may be older than the history that is kept.
  return noticedMs === null && present[name] !== UNMARKED[name]
}

/** Looks at the dialog just before a post, since the change may have waited through an outage. */
export async function weighChange(service: Service, change: Change): Promise<'due' | 'same' | 'overruled'> {
  const [, , name, value] = change
  const present = await readMarks(service, change)
  if ((present ?? UNMARKED)[name] === value) return 'same'
  return present && (await operatorHasLastWord(service, change, present)) ? 'overruled' : 'due'
}
