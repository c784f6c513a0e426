import { join } from 'node:path'
import { setImmediate as letSignalsIn } from 'node:timers/promises'
import type { DialogView } from '../../contract/answers.js'
import { type Change, marksOf } from './post-change.js'
import { type DialogMarks, isMarked, MARK_NAMES, type Marks, UNMARKED } from './read-dialogs.js'
import { forEachAtOnce, type Service } from './service.js'
import { BUCKETS, dialogKey, Spool } from './spool.js'

function byDialog(dialogs: DialogMarks[]): Map<string, Marks> {
  return new Map(dialogs.map((dialog) => [dialogKey(dialog), dialog[2]]))
}

function changeKey(change: Change): string {
  return `${dialogKey(change)}\n${change[2]}`
}

/** Works out which marks to post, and keeps each until it has gone. */
export class DialogChanges {
  /** This round's rows. */
  readonly rows: Spool<DialogMarks>
  /** The marks that each row had when it was last read. */
  readonly #seen: Spool<DialogMarks>
  /** The service's marked dialogs, in the first round only. */
  readonly #listed: Spool<DialogMarks>
  readonly #owed: Spool<Change>
  #isFirstRound = true

  constructor(
    folder: string,
    private readonly service: Service,
    private readonly signal: AbortSignal,
  ) {
    this.rows = new Spool(join(folder, 'rows'))
    this.#seen = new Spool(join(folder, 'seen'))
    this.#listed = new Spool(join(folder, 'listed'))
    this.#owed = new Spool(join(folder, 'owed'))
  }

  /** Compares the rows with the service in the first round, and with the round before in later ones. */
  async find(tenants: Iterable<string>, readAtMs: number): Promise<void> {
    if (this.#isFirstRound) await this.#list(tenants)
    for (const bucket of BUCKETS) {
      await letSignalsIn(undefined, { signal: this.signal })
      if (this.rows.text(bucket) !== this.#seen.text(bucket)) this.#compare(bucket, readAtMs)
    }
    this.#isFirstRound = false
    this.#listed.clear()
  }

  /** `send` answers whether the change is dealt with. */
  async settle(send: (change: Change) => Promise<boolean>): Promise<void> {
    for (const bucket of BUCKETS) {
      const owed = new Set(this.#owed.read(bucket))
      if (owed.size === 0) continue
      try {
        await forEachAtOnce([...owed], async (change) => {
          if (await send(change)) owed.delete(change)
        })
      } finally {
        this.#owed.replace(bucket, [...owed])
      }
    }
  }

  async #list(tenants: Iterable<string>): Promise<void> {
    this.#listed.clear()
    await forEachAtOnce(tenants, async (tenant) => {
      for await (const view of this.service.list<DialogView>([tenant, 'dialogs'], { limit: '500' })) {
        if (isMarked(marksOf(view))) this.#listed.add([tenant, view.dialog_id, marksOf(view)])
      }
    })
  }

  #compare(bucket: number, readAtMs: number): void {
    const rows = new Map(this.rows.read(bucket).map((row) => [dialogKey(row), row]))
    const seen = byDialog(this.#seen.read(bucket))
    const listed = byDialog(this.#listed.read(bucket))
    const stillOwed = this.#owed.read(bucket).filter((change) => rows.has(dialogKey(change)))
    const owed = new Map(stillOwed.map((change) => [changeKey(change), change]))
    const nowSeen: DialogMarks[] = []
    for (const [key, [tenant, dialog, marks]] of rows) {
      const before = seen.get(key) ?? {}
      for (const name of MARK_NAMES) {
        const value = marks[name]
        const wasSeen = name in before
        const known = wasSeen ? before : (listed.get(key) ?? UNMARKED)
        if (value === undefined || value === known[name]) continue
        const change: Change = [tenant, dialog, name, value, wasSeen ? readAtMs : null]
        owed.set(changeKey(change), change)
      }
      nowSeen.push([tenant, dialog, { ...before, ...marks }])
    }
    this.#owed.replace(bucket, [...owed.values()])
    this.#seen.replace(bucket, nowSeen)
  }
}
