// npm run test:n8n [-- WORDS]: walks the example workflows in real n8n. WORDS picks the cases that have them.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startCluster } from '../support/postgres.js'
import { CASES, LONE_CASES } from './cases.js'
import { installN8n } from './install.js'
import { startPipeline } from './pipeline.js'

const words = process.argv.slice(2).join(' ')
const pick = (cases) => Object.entries(cases).filter(([name]) => name.includes(words))
const total = pick(CASES).length + pick(LONE_CASES).length
if (total === 0) {
  console.error(`No case has "${words}" in its name.`)
  process.exit(1)
}

const installed = installN8n()
const folder = mkdtempSync(join(tmpdir(), 'planner-n8n-'))
const cluster = await startCluster({ fsync: 'off' })
process.on('exit', () => cluster.destroy())
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

console.log('Importing the workflows, and starting n8n')
const pipeline = await startPipeline(installed, cluster, folder)
let failures = 0
async function walkCases(queue) {
  for (const [name, walk] of queue) {
    try {
      await walk(pipeline)
      console.log(`ok      ${name}`)
    } catch (error) {
      failures += 1
      console.log(`FAILED  ${name}\n${error.stack}`)
    }
  }
}
// Several at once, as dialogs are, and since the slow cases mostly wait.
const queue = pick(CASES).values()
await Promise.all([walkCases(queue), walkCases(queue), walkCases(queue)])
await walkCases(pick(LONE_CASES))
await pipeline.stop()

console.log(`${total - failures} of ${total} cases passed in n8n ${pipeline.n8n.version}`)
if (failures > 0) console.log(`n8n's log is in ${folder}`)
else rmSync(folder, { recursive: true })
process.exit(failures > 0 ? 1 : 0)
