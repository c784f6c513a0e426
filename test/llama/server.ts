// A real llama-server on loopback, with the generated model.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tinyModel } from './gguf.js'

export const BINARY = process.env.LLAMA_SERVER || 'llama-server'
const KEY = 'llama-test-key'

/** ChatML that refuses roles out of turn, as Mistral's and Gemma's templates do. */
const TEMPLATE = `{%- set turns = messages[1:] if messages[0].role == 'system' else messages -%}
{%- for turn in turns -%}
{%- if (turn.role == 'user') != (loop.index0 % 2 == 0) -%}{{ raise_exception('Roles must alternate') }}{%- endif -%}
{%- endfor -%}
{%- for message in messages -%}{{ '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}{%- endfor -%}
{%- if add_generation_prompt -%}{{ '<|im_start|>assistant\\n' }}{%- endif -%}`

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

export async function startLlama() {
  const folder = mkdtempSync(join(tmpdir(), 'planner-llama-'))
  writeFileSync(join(folder, 'tiny.gguf'), tinyModel())
  writeFileSync(join(folder, 'template.jinja'), TEMPLATE)
  const port = await freePort()
  const flags = [
    ...['--host', '127.0.0.1', '--port', port, '--offline', '--no-webui', '--api-key', KEY],
    ...['--model', join(folder, 'tiny.gguf'), '--jinja', '--chat-template-file', join(folder, 'template.jinja')],
    ...['--ctx-size', 16_384, '--parallel', 1, '--threads', 1, '--seed', 1],
  ]
  // Its LLAMA_* variables could name a model to download, or turn on tools.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('LLAMA_')))
  const child = spawn(BINARY, flags.map(String), { env, stdio: ['ignore', 'ignore', 'pipe'] })
  let log = ''
  child.stderr.on('data', (text) => {
    log += text
  })
  process.on('exit', () => {
    child.kill('SIGKILL')
    rmSync(folder, { recursive: true, force: true })
  })
  const url = `http://127.0.0.1:${port}`
  const deadline = Date.now() + 120_000
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    if (child.exitCode !== null || child.signalCode || Date.now() > deadline)
      throw new Error(`llama-server did not start:\n${log.slice(-2000)}`)
    await sleep(200)
  }
  const post = async (path, body) => {
    const request = { method: 'POST', headers: { authorization: `Bearer ${KEY}` }, body: JSON.stringify(body) }
    return (await fetch(url + path, request)).json()
  }
  return { url, post, config: { url: `${url}/v1`, model: 'tiny', key: KEY } }
}
