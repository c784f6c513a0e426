import type { DialogView } from '../../contract/answers.js'
import { chatIdOf } from '../provider.js'
import { postNote } from './api.js'
import type { ChatwootLink } from './config.js'
import { showDraft } from './drafts.js'
import { withMemory } from './memory.js'
import { mirrorStatus } from './status-out.js'
import { NOBODY } from './translate.js'

type Need = DialogView['needs'][number]

/** Null for what agents see for themselves. */
function noteOn({ kind, reason, reason_code: code }: Need, { assignee }: DialogView): string | null {
  if (kind === 'approval' || kind === 'delivery' || code === 'client_wrote' || code === 'manual') return null
  if (code === 'taken_over') return assignee && assignee !== NOBODY ? `**Taken over** by ${assignee}.` : null
  return `**${kind === 'answer' ? 'A person is needed' : 'Notice'}.** ${reason}`
}

async function tellOfNeeds(link: ChatwootLink, chatId: string, dialog: DialogView): Promise<void> {
  const keyOf = ({ kind, since, reason }: Need): string => `${kind} ${since} ${reason}`
  const told = await withMemory(link, chatId, (memory) => {
    memory.told = memory.told.filter((key) => dialog.needs.some((need) => keyOf(need) === key))
    return memory.told
  })
  for (const need of dialog.needs) {
    const note = noteOn(need, dialog)
    if (note === null || told.includes(keyOf(need))) continue
    await postNote(link, chatId, note)
    await withMemory(link, chatId, (memory) => memory.told.push(keyOf(need)))
  }
}

export async function watch(link: ChatwootLink, dialog: DialogView): Promise<void> {
  const chatId = chatIdOf(link, dialog.dialog_id)
  if (chatId === null) return
  // The status first: a note that is refused must not keep the conversation from agents.
  await mirrorStatus(link, chatId)
  await tellOfNeeds(link, chatId, dialog)
  await showDraft(link, chatId, dialog)
}
