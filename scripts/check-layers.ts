// Checks src/ and machines/, in the current folder, against the rules of the layout.
import { readdirSync, readFileSync } from 'node:fs'
import { sep } from 'node:path'
import { layerFaults } from './layers.js'

const files = ['src', 'machines']
  .flatMap((root) => readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => `${root}/${name}`))
  .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
  .map((file) => file.replaceAll(sep, '/'))
const faults = files.flatMap((file) => layerFaults(file, readFileSync(file, 'utf8')))

for (const fault of faults) console.error(fault)
console.log(`Checked the layers of ${files.length} files. Faults: ${faults.length}.`)
if (faults.length > 0) process.exitCode = 1
