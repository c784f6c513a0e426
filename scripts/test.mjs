import { ready, run } from './ready.mjs'

await ready()
try {
  run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], { stdio: 'inherit' })
} catch {
  process.exitCode = 1
}
