// Puts the embedded store's empty cluster in dist/. It depends only on PGlite and the packer, so it is kept between builds.
import { hash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { PACKED_CLUSTER, packEmptyCluster } from '../dist/src/store/empty-cluster.js'
import { ROOT } from './ready.mjs'

const INPUTS = ['node_modules/@electric-sql/pglite/package.json', 'src/store/empty-cluster.ts']
const cache = join(ROOT, 'node_modules/.cache/empty-cluster')
const kept = join(cache, hash('sha256', INPUTS.map((path) => readFileSync(join(ROOT, path), 'utf8')).join('')))

if (!existsSync(kept)) {
  rmSync(cache, { recursive: true, force: true })
  mkdirSync(cache, { recursive: true })
  await packEmptyCluster(join(cache, 'cluster'), `${kept}.new`)
  renameSync(`${kept}.new`, kept)
  rmSync(join(cache, 'cluster'), { recursive: true })
}
copyFileSync(kept, PACKED_CLUSTER)
