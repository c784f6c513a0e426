// What is remembered of a conversation. Hooks and the watch change it from any instance, so they take turns.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { dialogIdOf } from '../provider.js'
import type { ChatwootLink } from './config.js'
import type { Status } from './events.js'

const LOCK_POLL_MS = 50
/** Two seconds. Chatwoot waits five for a hook, and does not repeat one that took longer. */
const POLLS_BEFORE_TAKING_OVER = 40

/** A status that we set, until Chatwoot tells of it. */
export interface Write {
  id: string
  status: Status
  atMs: number
  isDone: boolean
}

export interface ShownDraft {
  planId: string
  hasText: boolean
  noteId: number
}

export interface Memory {
  /** As Chatwoot last told. */
  status: Status
  /** Chatwoot's `updated_at` of that news, and of the first news of this status. */
  seenAt: number
  since: number
  writes: Write[]
  /** A status that the chart implies because of what happened in Chatwoot, and that is not to be set there. */
  leftAlone: Status | null
  /** The latest, oldest first. */
  drafts: ShownDraft[]
  /** The dialog's present needs that a note has told of. */
  told: string[]
}

/** A bot's conversations start as `pending`. */
const BLANK: Memory = { status: 'pending', seenAt: 0, since: 0, writes: [], leftAlone: null, drafts: [], told: [] }

/** A turn takes a few queries, so one that lasts belongs to an instance that died. */
async function lock({ notes }: ChatwootLink, key: string, holder: string): Promise<void> {
  let waitingFor: string | undefined
  let polls = 0
  while (!(await notes.add(key, holder))) {
    const present = await notes.read<string>(key)
    polls = present === waitingFor ? polls + 1 : 0
    waitingFor = present
    if (polls < POLLS_BEFORE_TAKING_OVER) await sleep(LOCK_POLL_MS)
    else await notes.remove(key)
  }
}

/** What `work` changes is saved if it returns. It must not call Chatwoot, whose echo would wait for its turn. */
export async function withMemory<Result>(
  link: ChatwootLink,
  chatId: string,
  work: (memory: Memory) => Result | Promise<Result>,
): Promise<Result> {
  const { notes } = link
  const [key, lockKey, holder] = [`conversation:${chatId}`, `lock:${chatId}`, randomUUID()]
  await lock(link, lockKey, holder)
  try {
    const memory = (await notes.read<Memory>(key)) ?? structuredClone(BLANK)
    const before = JSON.stringify(memory)
    const result = await work(memory)
    if (JSON.stringify(memory) !== before) await notes.write(key, memory, dialogIdOf(link, chatId))
    return result
  } finally {
    if ((await notes.read(lockKey)) === holder) await notes.remove(lockKey)
  }
}
