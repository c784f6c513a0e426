// The rows that this instance last wrote. A message to one of them is planned on a guess, with no read:
// the commit checks all that the read would have, so a wrong guess costs time and nothing else.
import { LRUCache } from 'lru-cache'
import type { DialogWrite } from '../../store/dialogs/dialog-write.js'
import { type LookupResult, NOTHING_FOUND } from '../../store/dialogs/read-batch.js'
import type { TenantCache } from '../../tenants/tenant-cache.js'
import type { Group, Job } from './job.js'

const MAX_DIALOGS = 20_000
const MAX_CHARS = 12_000_000
const MAX_CHARS_OF_ONE = 8000
/** A wrong guess costs about four times what a right one saves. */
const LEAST_ACCURACY = 0.8
/** Accuracy is a moving average over about this many guesses. */
const MEMORY = 100

type Recent = Pick<LookupResult, 'revision'> & Record<'state' | 'contact' | 'stamp', string>

export class RecentDialogs {
  readonly #rows = new LRUCache<string, Recent>({
    max: MAX_DIALOGS,
    maxSize: MAX_CHARS,
    maxEntrySize: MAX_CHARS_OF_ONE,
    sizeCalculation: ({ state, contact }) => state.length + contact.length,
  })
  /** Low where instances take turns at the same dialogs. Guessing then stops, until reads show that it would pay again. */
  #accuracy = 1

  constructor(private readonly cache: TenantCache) {}

  /** What a read would find, if nobody else has written and the message is no repeat. */
  guess([job, ...others]: Group): LookupResult | undefined {
    if (others.length > 0 || this.#accuracy < LEAST_ACCURACY) return undefined
    const row = this.#rowFor(job)
    return row && this.cache.holds(job.key.tenantId, row.revision) ? { ...NOTHING_FOUND, ...row } : undefined
  }

  /** A read tells whether a guess would have been right. */
  compare(job: Job, found: LookupResult): void {
    const row = this.#rowFor(job)
    if (row) this.score(row.stamp === found.stamp && found.repeated === null)
  }

  score(wasRight: boolean): void {
    this.#accuracy += (Number(wasRight) - this.#accuracy) / MEMORY
  }

  keep({ name }: Job, before: LookupResult, { dialog, state }: DialogWrite, stamp: string): void {
    const contact = dialog.contact ?? before.contact
    if (contact === null || before.failing_since_ms !== null) this.#rows.delete(name)
    else this.#rows.set(name, { state, contact, stamp, revision: before.revision })
  }

  forget({ name }: Job): void {
    this.#rows.delete(name)
  }

  /** Other inputs may need a receipt or an earlier plan, or write nothing that could check the guess. */
  #rowFor({ name, input, isDryRun }: Job): Recent | undefined {
    return input.kind === 'message' && !isDryRun ? this.#rows.peek(name) : undefined
  }
}
