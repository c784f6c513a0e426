import { defineConfig } from 'vitest/config'

// The pure core, with no build, database or browser. It keeps no state, so its test files can share their modules.
export default defineConfig({
  test: {
    include: ['test/{action-plans,contract,dialogs,governance,planning}/**/*.test.ts'],
    exclude: ['**/in-dialog*', '**/*command*'],
    isolate: false,
    testTimeout: 60_000,
  },
})
