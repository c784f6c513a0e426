import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ServiceError } from '../service-call.js'
import { counted } from '../terminal-text.js'
import { UsageError } from '../usage-error.js'
import { DialogChanges } from './dialog-changes.js'
import { type Job, readTables } from './job.js'
import { say } from './notes.js'
import { postChange, weighChange } from './post-change.js'
import { saveSettings } from './save-settings.js'
import { forEachAtOnce, Refusal, type Service } from './service.js'
import { onDisk } from './spool.js'

interface Tally {
  tenants: number
  saved: number
  posted: number
  failed: number
}

function summarise({ tenants, saved, posted, failed }: Tally): string {
  const done = `Read ${counted(tenants, 'tenant')}, saved the settings of ${saved.toLocaleString('en')}, and posted ${counted(posted, 'event')}.`
  return failed > 0 ? `${done} ${counted(failed, 'change')} failed.` : done
}

async function applyRound(job: Job, service: Service, changes: DialogChanges): Promise<Tally> {
  const tally = { tenants: 0, saved: 0, posted: 0, failed: 0 }
  const attempt = async (topic: string, subject: string, work: () => Promise<void>): Promise<boolean> => {
    try {
      await work()
      return true
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      job.notes.add(topic, `${subject}: ${error.message}`)
      tally.failed++
      return false
    }
  }
  try {
    const { pipeline, dialogs } = await readTables(job, (dialog) => changes.rows.add(dialog))
    tally.tenants = pipeline.tenants.size
    if (dialogs.hasMarks) await changes.find(dialogs.tenants, Date.now())
    await forEachAtOnce(pipeline.tenants, async (tenant) => {
      await attempt('settings not saved', `tenant ${tenant}`, async () => {
        if (await saveSettings(service, tenant, pipeline.of(tenant))) tally.saved++
      })
    })
    await changes.settle((change) => {
      const subject = `${change[2]} of dialog ${change[1]} in tenant ${change[0]}`
      return attempt('not posted', subject, async () => {
        const verdict = job.watch ? await weighChange(service, change) : 'due'
        if (verdict === 'overruled') job.notes.add('left as an operator set it', subject)
        if (verdict !== 'due') return
        await postChange(service, change)
        tally.posted++
      })
    })
    return tally
  } finally {
    changes.rows.clear()
    job.notes.endRound()
  }
}

/** Ends only by the job's signal, or when the very first round shows that the flags are wrong. */
async function watch(job: Job, seconds: number, service: Service, changes: DialogChanges): Promise<never> {
  let fault: string | null = null
  for (let round = 1; ; round++) {
    try {
      const tally = await applyRound(job, service, changes)
      if (round === 1 || fault || tally.saved + tally.posted > 0) console.log(summarise(tally))
      fault = null
    } catch (error) {
      const isExpected = error instanceof UsageError || error instanceof ServiceError
      const isWrongFromStart = round === 1 && (error instanceof UsageError || !service.hasAnswered)
      if (!isExpected || isWrongFromStart || job.signal.aborted) throw error
      if (error.message !== fault) say(`${error.message}; trying again every ${counted(seconds, 'second')}`)
      fault = error.message
    }
    await sleep(seconds * 1000, undefined, { signal: job.signal })
  }
}

export async function applyImport(job: Job, service: Service): Promise<void> {
  const folder = onDisk(() => mkdtempSync(join(tmpdir(), 'dialog-planner-import-')))
  try {
    const changes = new DialogChanges(folder, service, job.signal)
    const tally = await (job.watch ? watch(job, job.watch, service, changes) : applyRound(job, service, changes))
    console.log(summarise(tally))
    if (tally.failed > 0) process.exitCode = 1
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
