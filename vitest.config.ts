import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { SlowFilesApart } from './test/support/sequencer.js'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/file-setup.ts'],
    // Importing the service takes longer than most files' tests, so the files of a worker share their modules.
    isolate: false,
    // More than the cores, since a test often waits on a database, a browser or another process.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    maxConcurrency: 3,
    // No test keeps PGlite busy for long enough to repay optimising its WebAssembly.
    execArgv: ['--liftoff-only', '--no-parallel-scavenge', '--max-semi-space-size=64'],
    sequence: { sequencer: SlowFilesApart },
    testTimeout: 180_000,
    hookTimeout: 120_000,
  },
})
