import type { Plan } from '../../../machines/vocabulary.js'
import type { HistoryRow } from '../../store/dialogs/list-history.js'
import type { Changes } from './changes.js'
import type { DialogReplay, Replayed } from './dialog-replay.js'

/** One dialog under the settings to try, beside its replay under a baseline or, with none, beside its history. */
export class Comparison {
  constructor(
    private readonly dialogId: string,
    private readonly tried: DialogReplay,
    private readonly baseline: DialogReplay | null,
    private readonly changes: Changes,
  ) {}

  async feed(row: HistoryRow): Promise<void> {
    if (row.input !== null) this.changes.report.inputs++
    this.#compare(await this.tried.feed(row), await this.baseline?.feed(row))
  }

  end(untilMs: number): void {
    this.#compare(this.tried.runTimersUntil(untilMs), this.baseline?.runTimersUntil(untilMs))
    this.changes.report.dialogs++
  }

  /** The steps between two inputs are paired by their type, in order. */
  #compare(steps: Replayed[], baseSteps: Replayed[] | undefined): void {
    for (const step of steps) {
      const at = baseSteps?.findIndex(({ type }) => type === step.type) ?? -1
      const unpaired = baseSteps ? null : step.recorded
      this.#add(step, at < 0 ? unpaired : baseSteps?.splice(at, 1)[0]?.plan, step.plan)
    }
    for (const step of baseSteps ?? []) this.#add(step, step.plan, null)
  }

  #add({ seq, type }: Replayed, before: Plan | null | undefined, after: Plan | null | undefined): void {
    if (before !== undefined && after !== undefined)
      this.changes.addIfDifferent({ dialog_id: this.dialogId, seq, type, before, after })
    // An input that fits neither of two settings is no matter of the difference between them.
    else if (before !== after || !this.tried.isWhole) this.changes.report.skipped++
  }
}
