// Installs and builds what is missing or stale. It runs before any install, so it uses Node alone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))
const LOCK = join(ROOT, '.prepare.lock')
const INSTALL_INPUTS = ['package-lock.json']
const BUILD_INPUTS = [
  ...INSTALL_INPUTS,
  'package.json',
  'tsconfig.json',
  'vite.config.ts',
  'scripts/build.mjs',
  'src',
  'machines',
]

function filesUnder(path) {
  if (!existsSync(join(ROOT, path))) return []
  if (!statSync(join(ROOT, path)).isDirectory()) return [path]
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`))
}

function digest(paths) {
  const hash = createHash('sha256')
  for (const file of paths.flatMap(filesUnder)) hash.update(file).update(readFileSync(join(ROOT, file)))
  return hash.digest('hex')
}

function readIfThere(path) {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

/** Its output goes to standard error, since the service's standard output holds only log lines. */
export function run(command, args, options = {}) {
  const shell = process.platform === 'win32' && command === 'npm'
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell, ...options })
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed`)
}

function holderIsGone() {
  const pid = Number(readIfThere(join(LOCK, 'pid')))
  // A holder may not have written its id yet.
  if (!pid) return Date.now() - (statSync(LOCK, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > 5000
  try {
    return pid === process.pid || !process.kill(pid, 0)
  } catch (error) {
    return error.code === 'ESRCH'
  }
}

async function takeLock() {
  for (;;) {
    try {
      mkdirSync(LOCK)
      return writeFileSync(join(LOCK, 'pid'), String(process.pid))
    } catch (error) {
      if (error.code !== 'EEXIST') throw error
    }
    if (holderIsGone()) rmSync(LOCK, { recursive: true, force: true })
    await sleep(100 + Math.random() * 200)
  }
}

async function refresh(stampFile, inputs, note, make) {
  const stamp = join(ROOT, stampFile)
  if (readIfThere(stamp) === digest(inputs)) return
  await takeLock()
  try {
    const wanted = digest(inputs)
    if (readIfThere(stamp) === wanted) return
    console.error(note)
    make()
    writeFileSync(stamp, wanted)
  } finally {
    rmSync(LOCK, { recursive: true, force: true })
  }
}

export function install() {
  const args = ['install', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
  return refresh('node_modules/.installed', INSTALL_INPUTS, 'Installing dependencies…', () => run('npm', args))
}

export function build() {
  return refresh('dist/.built', BUILD_INPUTS, 'Building…', () => run(process.execPath, ['scripts/build.mjs']))
}

export async function ready() {
  await install()
  await build()
}
