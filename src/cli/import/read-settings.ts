import { enumForm, type Mode } from '../../../machines/vocabulary.js'
import { UsageError } from '../usage-error.js'
import { append, Layers } from './layers.js'
import { readFunnel, type Stage } from './read-stages.js'
import { allRows, openTable, type Source } from './table-reader.js'
import { ACCOUNTS, PROMPT_LEVELS, PROMPTS, type RowOf, TENANTS, tenantSettings } from './tables.js'

const PIPELINE_DEFAULT_MODE = 'manual'

type PromptRow = RowOf<typeof PROMPTS>

/** What the tables say about one tenant. What they do not say is absent. */
export interface Imported {
  mode: Mode | undefined
  accounts: [id: string, mode: Mode | null][]
  stages: Stage[]
  prompts: Map<string, string>
  /** What an earlier import may have saved, from rows that no longer apply. */
  retired: { stages: Stage[]; prompts: [key: string, text: string][] }
}

export interface Pipeline {
  /** False when there is no table of tenants, so they are known only from other tables' rows. */
  listsTenants: boolean
  tenants: Set<string>
  /** Worked out on demand, since every tenant repeats the shared stages and prompts. */
  of(tenant: string): Imported
}

async function readModes(source: Source): Promise<Map<string, Mode | undefined> | null> {
  const table = await openTable(source, TENANTS)
  if (!table) return null
  const modes = new Map<string, Mode | undefined>()
  await table.each((row) => {
    const { data, error } = tenantSettings.safeParse(row)
    if (error) table.skip(row, error)
    modes.set(row.id, data && table.has('settings') ? (data.settings?.ai_mode ?? PIPELINE_DEFAULT_MODE) : undefined)
  })
  if (source.tenant && modes.size === 0) throw new UsageError(`${TENANTS.name} has no tenant ${source.tenant}`)
  return modes
}

async function readPrompts(source: Source, vertical: string | undefined): Promise<Layers<PromptRow, PromptRow>> {
  const table = await openTable(source, PROMPTS)
  const layers = new Layers<PromptRow, PromptRow>(PROMPT_LEVELS, vertical)
  await table?.each((row) => {
    if (row.system_prompt) layers.add(table, row, row.level, () => row)
    else if (row.is_active !== false) table.skip(row, 'system_prompt is empty')
  })
  layers.noteVerticals(source.notes, PROMPTS.name)
  return layers
}

export async function readPipeline(source: Source, vertical: string | undefined): Promise<Pipeline> {
  const modes = await readModes(source)
  const accountTable = await openTable(source, ACCOUNTS)
  const accounts = new Map<string, Imported['accounts']>()
  for (const row of await allRows(accountTable)) append(accounts, row.tenant_id, [row.id, row.operator_mode ?? null])
  const funnel = await readFunnel(source, vertical)
  const prompts = await readPrompts(source, vertical)
  const named = modes?.keys() ?? [...accounts.keys(), ...funnel.tenants, ...prompts.tenants()]

  return {
    listsTenants: modes !== null,
    tenants: new Set(source.tenant ? [source.tenant] : named),
    of(tenant) {
      const { live, retired } = funnel.of(tenant)
      // A wider row must not stand in for one that cannot be read: the stage stays as it is.
      const unread = new Set(live.filter(({ settings }) => !settings).map(({ code }) => enumForm(code)))
      const isRead = ({ code }: Stage): boolean => !unread.has(enumForm(code))
      const texts = (stages: Stage[], isActive: boolean): [string, string][] => [
        ...stages.filter(isRead).flatMap((stage) => stage.prompts),
        ...prompts
          .of(tenant)
          .filter((row) => (row.is_active ?? true) === isActive)
          .map((row): [string, string] => [row.code, row.system_prompt as string]),
      ]
      return {
        mode: modes?.get(tenant),
        accounts: (accountTable?.has('operator_mode') && accounts.get(tenant)) || [],
        stages: live.filter(isRead),
        prompts: new Map(texts(live, true)),
        retired: { stages: retired.filter(isRead), prompts: texts(retired, false) },
      }
    },
  }
}
