// Installs and builds what is missing or stale. It runs before any install, so it uses Node alone.
import { spawn, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))
/** Holds a claim for each process that is installing or building: an empty file named by its id. */
const LOCK = join(ROOT, '.prepare.lock')
/** After a restart, an old claim's id may be some other program's. */
const LONGEST_CLAIM_MS = 10 * 60_000
const MODULES = join(ROOT, 'node_modules')
const UNFINISHED_INSTALL = '.installing'
const INSTALL_INPUTS = ['package-lock.json']
const BUILD_INPUTS = [
  ...INSTALL_INPUTS,
  'package.json',
  'tsconfig.json',
  'vite.config.ts',
  'scripts/build.mjs',
  'scripts/bundle-chart.mjs',
  'scripts/pack-cluster.mjs',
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

/** Output goes to standard error, since the service's standard output holds only log lines. */
function spawnOptions(command) {
  return { cwd: ROOT, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' && command === 'npm' }
}

export function run(command, args, options = {}) {
  const { status } = spawnSync(command, args, { ...spawnOptions(command), ...options })
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed`)
}

function claim(pid) {
  for (;;) {
    try {
      mkdirSync(LOCK, { recursive: true })
      return writeFileSync(join(LOCK, String(pid)), '')
    } catch (error) {
      // Another process has just removed the empty folder.
      if (error.code !== 'ENOENT') throw error
    }
  }
}

function withdraw(pid) {
  rmSync(join(LOCK, String(pid)), { force: true })
  try {
    rmdirSync(LOCK)
  } catch {
    // Others still have claims in it.
  }
}

function isLive(pid) {
  const claimedMs = statSync(join(LOCK, pid), { throwIfNoEntry: false })?.mtimeMs ?? 0
  // In a container with no init, a killed process stays as a zombie.
  if (Date.now() - claimedMs > LONGEST_CLAIM_MS || /\) Z /.test(readIfThere(`/proc/${pid}/stat`))) return false
  try {
    return process.kill(Number(pid), 0)
  } catch (error) {
    return error.code === 'EPERM'
  }
}

/** Each claims first and looks second, so two can never both find themselves alone. */
async function takeLock() {
  for (let round = 0; ; round++) {
    claim(process.pid)
    const others = readdirSync(LOCK).filter((pid) => pid !== String(process.pid))
    const holder = others.find(isLive)
    if (!holder) return others.forEach(withdraw)
    withdraw(process.pid)
    if (round === 10) console.error(`Waiting for process ${holder}, which holds ${LOCK}…`)
    await sleep(100 + Math.random() * 200)
  }
}

/** The child has a claim of its own, since it goes on writing if this process is killed. */
async function runClaimed(command, args, onOwnExit = () => {}) {
  const child = spawn(command, args, spawnOptions(command))
  if (child.pid) claim(child.pid)
  const [status] = await once(child, 'exit')
  withdraw(child.pid)
  if (status !== null) onOwnExit()
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed`)
}

async function refresh(stampFile, inputs, note, make) {
  const stamp = join(ROOT, stampFile)
  if (readIfThere(stamp) === digest(inputs)) return
  await takeLock()
  try {
    const wanted = digest(inputs)
    if (readIfThere(stamp) === wanted) return
    console.error(note)
    await make()
    writeFileSync(stamp, wanted)
  } finally {
    withdraw(process.pid)
  }
}

/** npm takes a half-unpacked package for a whole one, so what a killed install left has to go. */
function installCleanly() {
  const marker = join(MODULES, UNFINISHED_INSTALL)
  const leftovers = existsSync(marker) ? readdirSync(MODULES).filter((name) => name !== UNFINISHED_INSTALL) : []
  for (const name of leftovers) rmSync(join(MODULES, name), { recursive: true, force: true })
  mkdirSync(MODULES, { recursive: true })
  writeFileSync(marker, '')
  const args = ['install', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
  return runClaimed('npm', args, () => rmSync(marker, { force: true }))
}

export function install() {
  return refresh('node_modules/.installed', INSTALL_INPUTS, 'Installing dependencies…', installCleanly)
}

export function build() {
  return refresh('dist/.built', BUILD_INPUTS, 'Building…', () => runClaimed(process.execPath, ['scripts/build.mjs']))
}

export async function ready() {
  await install()
  await build()
}
