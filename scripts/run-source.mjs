// Runs a TypeScript tool of this repository against a fresh build, in this process so that signals reach it.
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT, ready } from './ready.mjs'

await ready()
const [tool] = process.argv.splice(2, 1)
const { register } = await import('tsx/esm/api')
register()
await import(pathToFileURL(resolve(ROOT, tool)).href)
