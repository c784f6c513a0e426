// What a connection does beside plans: it is set up, it polls, and it looks at dialogs that changed.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Task, Work } from '../store/connections/tasks.js'
import { endStaleLinks } from './lanes/payments.js'
import type { Links, Opened } from './links.js'
import { PROVIDERS } from './providers.js'

/** For a server that answers an empty long poll at once. */
const SHORTEST_EMPTY_POLL_MS = 100

async function watch(links: Links, opened: Opened, dialogId: string): Promise<void> {
  if (opened.saved.watches === 'payments') return endStaleLinks(links.host, opened, dialogId)
  const dialog = opened.saved.watches && (await opened.dialogs.view(dialogId))
  if (dialog) await opened.use('watch', async (provider, link) => provider.watch?.(link, dialog))
}

async function poll(links: Links, opened: Opened): Promise<void> {
  const startMs = performance.now()
  await opened.use('receive', async (provider, link) => provider.poll?.(link))
  if (opened.dialogs.inputs > 0) await links.health.record(opened.saved, 'event')
  else await sleep(Math.max(0, SHORTEST_EMPTY_POLL_MS - (performance.now() - startMs)))
}

async function runStep(links: Links, task: Task, signal: AbortSignal): Promise<Work | null> {
  const opened = await links.find(task, signal)
  if (!opened) return null
  const { type, fields } = opened.saved
  if (task.work === 'watch') {
    await watch(links, opened, task.dialogId)
    return null
  }
  if (task.work === 'poll') await poll(links, opened)
  else if (PROVIDERS[type].setUp) await opened.use('receive', async (provider, link) => provider.setUp?.(link))
  return PROVIDERS[type].polls?.(fields) ? 'poll' : null
}

/** Answers with the work that follows, if any. With `keepsPolling`, one poll follows another under the same lease. */
export async function runTask(
  links: Links,
  task: Task,
  signal: AbortSignal,
  keepsPolling: boolean,
): Promise<Work | null> {
  // One that has been failing ends at its first success, so that its count of attempts is cleared.
  const repeats = keepsPolling && task.work === 'poll' && task.attempts === 0
  let next: Work | null
  do next = await runStep(links, task, signal)
  while (repeats && next === 'poll' && !signal.aborted)
  return next
}
