import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'vite'
import { MAIN, ROOT } from './process.js'

/** They load files that lie beside their own. */
const LEFT_OUT = ['@electric-sql/pglite', 'pino', 'pino-pretty', 'elkjs']

/** The built command in a few files instead of hundreds, which starts in under half the time. Answers with its path. */
export async function bundleCommand(folder) {
  if (process.env.PLANNER_MAIN) return MAIN
  const outDir = join(folder, 'command')
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: LEFT_OUT },
    build: { ssr: MAIN, outDir, minify: false },
  })
  writeFileSync(join(outDir, 'package.json'), '{"type": "module"}')
  mkdirSync(join(outDir, 'node_modules'))
  symlinkSync(ROOT, join(outDir, 'node_modules', 'dialog-planner'), 'junction')
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction')
  return join(outDir, 'main.js')
}
