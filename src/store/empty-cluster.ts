// Running initdb takes several times the memory of the running service, so the build does it, and a first start only unpacks.
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join, sep } from 'node:path'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import { PGlite } from '@electric-sql/pglite'
import { packageFile } from '../package-files.js'

/** Gzipped JSON lines: a path, then a piece of that file in base64, or null for a folder. */
export const PACKED_CLUSTER = packageFile('dist', 'empty-cluster.gz')
const PIECE_BYTES = 48 * 1024

type Line = [path: string, base64: string | null]

async function initialise(folder: string): Promise<void> {
  await (await PGlite.create(folder, { initDbStartParams: ['-c', 'shared_buffers=1MB'] })).close()
}

function* linesOf(folder: string): Generator<string> {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const line = (piece: string | null): string => `${JSON.stringify([name.replaceAll(sep, '/'), piece])}\n`
    if (statSync(join(folder, name)).isDirectory()) yield line(null)
    else {
      const bytes = readFileSync(join(folder, name))
      for (let at = 0; at === 0 || at < bytes.length; at += PIECE_BYTES)
        yield line(bytes.toString('base64', at, at + PIECE_BYTES))
    }
  }
}

export async function packEmptyCluster(scratchFolder: string, file: string): Promise<void> {
  await initialise(scratchFolder)
  await pipeline(linesOf(scratchFolder), createGzip(), createWriteStream(file))
}

export async function createEmptyCluster(folder: string): Promise<void> {
  // Source may be run with no build.
  if (!existsSync(PACKED_CLUSTER)) return initialise(folder)
  mkdirSync(folder, { mode: 0o700 })
  await pipeline(createReadStream(PACKED_CLUSTER), createGunzip(), async (input) => {
    for await (const line of createInterface({ input: input as NodeJS.ReadableStream })) {
      const [path, base64] = JSON.parse(line) as Line
      if (base64 === null) mkdirSync(join(folder, path), { mode: 0o700 })
      else writeFileSync(join(folder, path), base64, { encoding: 'base64', flag: 'a', mode: 0o600 })
    }
  })
}
