import { BaseSequencer } from 'vitest/node'

/** Most start many processes, and wait out real leases and timeouts. The longest is first. */
const SLOW_FILES = [
  'faults/connections',
  'faults/instances',
  'authoring/durable',
  'faults/database',
  'process/data-dir',
  'faults/races',
  'process/start',
  'demo/demo',
  'dialogs/promises',
].map((name) => `test/${name}.test.ts`)
const FILES_BETWEEN = 6

/** Starts the slow files early, so that none ends the run alone, and apart, so that they do not starve each other. */
export class SlowFilesApart extends BaseSequencer {
  async sort(files) {
    const slow = SLOW_FILES.flatMap((path) => files.filter(({ moduleId }) => moduleId.endsWith(path)))
    const sorted = (await super.sort(files)).filter((file) => !slow.includes(file))
    for (const [index, file] of slow.entries()) sorted.splice(index * (FILES_BETWEEN + 1), 0, file)
    return sorted
  }
}
