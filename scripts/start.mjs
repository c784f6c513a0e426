// Runs the command in this same process, so that signals reach it.
import { ready } from './ready.mjs'

await ready()
await import('../dist/src/cli/main.js')
