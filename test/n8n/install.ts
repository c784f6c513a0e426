// Real n8n, kept outside the checkout because it takes 3 GB.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'

export const N8N_VERSION = '2.41.1'
const NODE_MAJOR = 24
const USER_CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
const CACHE = resolve(process.env.N8N_CACHE_DIR || join(USER_CACHE, 'dialog-planner', 'n8n'))

function stop(reason) {
  console.error(reason)
  process.exit(1)
}

function must(command, args, options = {}) {
  const { status } = spawnSync(command, args, { stdio: 'inherit', ...options })
  if (status !== 0) stop(`This failed: ${command} ${args.join(' ')}`)
}

function findNode() {
  if (Number.parseInt(process.versions.node, 10) >= NODE_MAJOR) return process.execPath
  const prefix = join(CACHE, 'node')
  const node = join(prefix, 'bin', 'node')
  if (existsSync(node)) return node
  if (spawnSync('micromamba', ['--version']).error)
    stop(`n8n ${N8N_VERSION} needs Node ${NODE_MAJOR}: run this with it, or put micromamba on PATH to have it fetched.`)
  must('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`])
  return node
}

/** Answers with n8n's command, and a PATH whose `node` can run it. */
export function installN8n() {
  const node = findNode()
  const PATH = dirname(node) + delimiter + process.env.PATH
  const folder = join(CACHE, N8N_VERSION)
  // Written last, so that an interrupted install is taken up again.
  const marker = join(folder, 'installed')
  if (!existsSync(marker)) {
    console.log(`Installing n8n ${N8N_VERSION} in ${folder}. It takes some minutes, once.`)
    mkdirSync(folder, { recursive: true })
    // Its install scripts compile SQLite and more, which n8n does not need on PostgreSQL.
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    must('npm', ['install', ...flags, `n8n@${N8N_VERSION}`], { cwd: folder, env: { ...process.env, PATH } })
    writeFileSync(marker, '')
  }
  return { node, main: join(folder, 'node_modules', 'n8n', 'bin', 'n8n'), PATH }
}
