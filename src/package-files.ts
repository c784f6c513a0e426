import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const require = createRequire(import.meta.url)
const manifestPath = require.resolve('dialog-planner/package.json')

export const VERSION: string = (require(manifestPath) as { version: string }).version

/** The path of a file that ships in the package, whether the code runs from `src/` or `dist/`. */
export function packageFile(...segments: string[]): string {
  return join(dirname(manifestPath), ...segments)
}
