// Bundles the dialog chart's guards, effects and delays for its `js` export, which must run with XState alone.
import { join } from 'node:path'
import { build } from 'vite'
import { ROOT } from './ready.mjs'

await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    outDir: join(ROOT, 'dist/charts'),
    minify: false,
    lib: {
      entry: join(ROOT, 'machines/dialog/implementation.ts'),
      formats: ['iife'],
      name: 'bundled',
      fileName: () => 'dialog-implementation.js',
    },
    rolldownOptions: { cwd: ROOT, external: ['xstate'], output: { globals: { xstate: 'xstate' } } },
  },
})
