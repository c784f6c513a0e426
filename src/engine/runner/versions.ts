// A message whose id is known is a repeat or an edit. That is rare, so it is looked into outside the batch's one read.
import { parseJson } from '../../contract/json.js'
import type { Message } from '../../contract/message.js'
import { shownText } from '../../contract/shown.js'
import { versionOf } from '../../dialogs/edits.js'
import type { MessageVersion } from '../../store/dialogs/read-version.js'
import { digest } from './job.js'

export type Sameness = { repeats: string } | { editOf: number; messageKey: string }

/** `repeats` is the record of the version with the same text. An edit is stored under a key of its own. */
export async function compareVersions(
  message: Message,
  firstKey: string,
  find: (messageKey: string) => Promise<MessageVersion | undefined>,
): Promise<Sameness | null> {
  const first = await find(firstKey)
  // Retention has taken it since the batch was read.
  if (!first) return null
  const text = versionOf(message.text)
  const firstText = shownText((parseJson(first.input) as { text?: unknown }).text, Infinity)
  if (text === '' || text === versionOf(firstText)) return { repeats: first.record }
  const messageKey = digest(firstKey, 'edit', text)
  const same = await find(messageKey)
  return same ? { repeats: same.record } : { editOf: first.seq, messageKey }
}
