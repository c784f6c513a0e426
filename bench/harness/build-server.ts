// Installs the peers when they are missing, and compiles a server, so that no loader adds to its time or memory.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const BENCH = fileURLToPath(new URL('..', import.meta.url))
export const ROOT = join(BENCH, '..')

function install(): void {
  const lock = readFileSync(join(BENCH, 'package-lock.json'), 'utf8')
  const stamp = join(BENCH, 'node_modules/.installed')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return
  console.error('Installing the peers under bench/…')
  const args = ['ci', '--prefix', BENCH, '--ignore-scripts', '--no-audit', '--no-fund']
  execFileSync('npm', args, { cwd: BENCH, stdio: ['ignore', 2, 2] })
  writeFileSync(stamp, lock)
}

/** Answers with the path of the compiled file. */
export function buildServer(name: string): string {
  install()
  const outfile = join(BENCH, 'node_modules/.servers', `${name}.mjs`)
  const flags = ['--bundle', '--packages=external', '--platform=node', '--format=esm', '--log-level=warning']
  const esbuild = join(BENCH, 'node_modules/.bin/esbuild')
  execFileSync(esbuild, [join(BENCH, 'servers', `${name}.ts`), `--outfile=${outfile}`, ...flags])
  return outfile
}

export function peerVersions(): string {
  const { dependencies } = JSON.parse(readFileSync(join(BENCH, 'package.json'), 'utf8'))
  return `LangGraph.js ${dependencies['@langchain/langgraph']}, DBOS ${dependencies['@dbos-inc/dbos-sdk']}`
}
