import { isRecord, stringifyJson } from '../../contract/json.js'
import { canonicalId } from '../../contract/lenient.js'
import type { ReplayFlags } from '../replay.js'
import { endWith } from '../service-call.js'
import { readYamlFile } from '../settings-file.js'
import { counted, printable } from '../terminal-text.js'
import { UsageError } from '../usage-error.js'
import { type Documents, type Progress, requestReplay } from './request.js'
import { summarise } from './summary.js'

function readSettings(path: string, tenant: string): object {
  const written = readYamlFile(path)
  if (!isRecord(written)) throw new UsageError(`${path}: must hold settings, such as "operator_mode: auto"`)
  if (!isRecord(written.tenants) || Object.keys(written).length > 1) return written
  const own = Object.entries(written.tenants).find(([id]) => canonicalId(id) === canonicalId(tenant))
  if (!own) throw new UsageError(`${path}: "tenants" has no ${tenant}`)
  return own[1] ?? {}
}

function readDocuments({ settings, baseline = 'history', tenant }: ReplayFlags): Documents {
  const isNamed = ['saved', 'history'].includes(baseline.trim().toLowerCase())
  return { settings: readSettings(settings, tenant), baseline: isNamed ? baseline : readSettings(baseline, tenant) }
}

/** On standard error: a terminal gets one line that updates, and a log gets a line now and then. */
function progressDisplay(): { show(progress: Progress): void; clear(): void } {
  const { stderr } = process
  const clear = (): void => void (stderr.isTTY && stderr.write('\r\x1b[K'))
  let nextLogMs = 0
  return {
    clear,
    show({ dialogs, inputs, changed }) {
      const line = `Replaying: ${counted(dialogs, 'dialog')}, ${counted(inputs, 'input')}, ${changed} changed`
      clear()
      if (stderr.isTTY) stderr.write(line)
      else if (performance.now() >= nextLogMs) {
        nextLogMs = performance.now() + 5000
        stderr.write(`${line}\n`)
      }
    },
  }
}

export async function runReplay(flags: ReplayFlags): Promise<void> {
  const progress = progressDisplay()
  try {
    const report = await requestReplay(flags, readDocuments(flags), progress.show).finally(progress.clear)
    console.log((flags.json ? [stringifyJson(report)] : summarise(report)).map(printable).join('\n'))
  } catch (error) {
    endWith(error)
  }
}
