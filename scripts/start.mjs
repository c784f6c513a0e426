// Runs the command in this same process, so that a signal sent to it stops the service.
import { ready } from './ready.mjs'

await ready()
await import('../dist/src/cli/main.js')
