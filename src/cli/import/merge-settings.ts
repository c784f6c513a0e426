import { fingerprint } from '../../../machines/action-list.js'
import { enumForm } from '../../../machines/vocabulary.js'
import { settingsSchema } from '../../contract/settings.js'
import type { Imported } from './read-settings.js'

type Entry = Record<string, unknown>

/** The part of the settings that an import touches. Any other key passes through. */
export interface SettingsDocument {
  operator_mode?: string
  channel_accounts?: Record<string, Entry>
  stages?: Record<string, Entry>
  prompts?: Record<string, string>
}

const BLANK = settingsSchema.parse({ channel_accounts: { blank: {} }, stages: { blank: {} } })

export function isSame(a: unknown, b: unknown): boolean {
  return fingerprint(a) === fingerprint(b)
}

function without(entry: Entry, values: Entry): Entry {
  return Object.fromEntries(
    Object.entries(entry).filter(([key, value]) => !(key in values && isSame(value, values[key]))),
  )
}

function mapValues(entries: Iterable<[string, Entry]>, change: (entry: Entry) => Entry): Record<string, Entry> {
  return Object.fromEntries([...entries].map(([key, entry]) => [key, change(entry)]))
}

/** A GET fills in defaults, which could take settings that fitted in a request over its limit. */
export function withoutDefaults(settings: SettingsDocument): SettingsDocument {
  const { channel_accounts: accounts = {}, stages = {} } = settings
  return {
    ...settings,
    channel_accounts: mapValues(Object.entries(accounts), (entry) =>
      without(entry, BLANK.channel_accounts.blank as Entry),
    ),
    stages: mapValues(Object.entries(stages), (entry) => without(entry, BLANK.stages.blank as Entry)),
  }
}

/** The tables give `follow_ups.after_seconds` alone, so the owner's time to close is carried over. */
function withOwnClosing(settings: Entry | null, stage: Entry | undefined): Entry {
  if (!settings?.follow_ups) return settings ?? {}
  return { ...settings, follow_ups: { close_after_seconds: closingOf(stage), ...settings.follow_ups } }
}

function closingOf(stage: Entry | undefined): unknown {
  return (stage?.follow_ups as Entry | null | undefined)?.close_after_seconds ?? null
}

/** A value that differs from the row's is the owner's. */
function withoutRow(stage: Entry, settings: Entry): Entry {
  const rest = without(without(stage, withOwnClosing(settings, stage)), BLANK.stages.blank as Entry)
  const closing = closingOf(stage)
  return closing === null ? rest : { follow_ups: { after_seconds: [], close_after_seconds: closing }, ...rest }
}

function mergeStages(present: Record<string, Entry>, imported: Imported): Record<string, Entry> {
  const stages = new Map(Object.entries(present))
  const spellings = new Map(Object.keys(present).map((code) => [enumForm(code), code]))
  const keyOf = (code: string): string => (stages.has(code) ? code : (spellings.get(enumForm(code)) ?? code))
  const liveCodes = new Set(imported.stages.map(({ code }) => enumForm(code)))
  for (const { code, settings } of imported.retired.stages) {
    const key = keyOf(code)
    const stage = stages.get(key)
    if (!stage || !settings || liveCodes.has(enumForm(code))) continue
    const rest = withoutRow(stage, settings)
    if (Object.keys(rest).length > 0) stages.set(key, rest)
    else stages.delete(key)
  }
  for (const { code, settings } of imported.stages) {
    const stage = stages.get(keyOf(code))
    stages.set(keyOf(code), { ...stage, ...withOwnClosing(settings, stage) })
  }
  return Object.fromEntries(stages)
}

/** Lays what was read over the present settings. */
export function mergeSettings(present: SettingsDocument, imported: Imported): SettingsDocument {
  const accounts = new Map(Object.entries(present.channel_accounts ?? {}))
  for (const [id, mode] of imported.accounts) {
    if (mode || accounts.has(id)) accounts.set(id, { ...accounts.get(id), operator_mode: mode })
  }
  const prompts = new Map(Object.entries(present.prompts ?? {}))
  for (const [key, text] of imported.retired.prompts) if (prompts.get(key) === text) prompts.delete(key)
  return withoutDefaults({
    ...present,
    ...(imported.mode && { operator_mode: imported.mode }),
    channel_accounts: Object.fromEntries(accounts),
    stages: mergeStages(present.stages ?? {}, imported),
    prompts: Object.fromEntries([...prompts, ...imported.prompts]),
  })
}
