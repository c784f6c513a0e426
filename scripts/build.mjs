import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, run } from './ready.mjs'

rmSync(join(ROOT, 'dist'), { recursive: true, force: true })
run(process.execPath, ['node_modules/typescript/bin/tsc'])
run(process.execPath, ['node_modules/vite/bin/vite.js', 'build'])
run(process.execPath, ['scripts/bundle-chart.mjs'])
run(process.execPath, ['scripts/pack-cluster.mjs'])
chmodSync(join(ROOT, 'dist/src/cli/main.js'), 0o755)
