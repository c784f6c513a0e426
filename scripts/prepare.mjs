// npm runs this for `npx` in a clone too, while a service may be running from dist/, so it builds only when stale.
import { build } from './ready.mjs'

await build()
