import { readFileSync, statSync } from 'node:fs'
import type { Cluster } from './cluster.js'
import { figure } from './report.js'
import type { Subject } from './subject.js'

const TOP_STATEMENTS = 12
const AUTO_EXPLAIN = {
  session_preload_libraries: 'auto_explain',
  'auto_explain.log_min_duration': '0',
  'auto_explain.log_analyze': 'on',
  'auto_explain.log_buffers': 'on',
  'auto_explain.log_parameter_max_length': '0',
}

type Run = { ms: number; plan: string }

function runsByStatement(log: string): Map<string, Run[]> {
  const statements = new Map<string, Run[]>()
  for (const [, ms, entry = ''] of log.matchAll(/duration: ([\d.]+) ms {2}plan:\n((?:\t.*\n)+)/g)) {
    const lines = entry.split('\n')
    const planAt = lines.findIndex((line) => line.includes('(cost='))
    const text = lines.slice(0, planAt).join(' ').replace('Query Text:', '').replace(/\s+/g, ' ').trim()
    const runs = statements.get(text) ?? []
    runs.push({ ms: Number(ms), plan: lines.slice(planAt).join('\n').replaceAll('\t', '  ') })
    statements.set(text, runs)
  }
  return statements
}

/** Prints the plans that the service's own connections use during `work`, the costliest statement first. */
export async function explain(subject: Subject, cluster: Cluster, work: () => Promise<unknown>): Promise<void> {
  const { url, query } = subject.database
  for (const [name, value] of Object.entries(AUTO_EXPLAIN)) {
    await query(`alter database ${new URL(url).pathname.slice(1)} set ${name} = '${value}'`)
  }
  await subject.restart()
  const startByte = statSync(cluster.logFile).size
  await work()
  const statements = [...runsByStatement(readFileSync(cluster.logFile).toString('utf8', startByte))]
    .map(([text, runs]) => ({ text, runs, totalMs: runs.reduce((sum, { ms }) => sum + ms, 0) }))
    .sort((a, b) => b.totalMs - a.totalMs)
  console.log(`\nPlans in the case "${subject.name}", each from the statement's median run`)
  for (const { text, runs, totalMs } of statements.slice(0, TOP_STATEMENTS)) {
    const { ms, plan } = runs.sort((a, b) => a.ms - b.ms)[runs.length >> 1] as Run
    console.log(
      `\n${runs.length} runs, ${figure(totalMs)} ms in all, median ${figure(ms)} ms: ${text.slice(0, 240)}\n${plan}`,
    )
  }
}
