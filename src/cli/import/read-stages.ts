import { z } from 'zod'
import { enumForm } from '../../../machines/vocabulary.js'
import { isBlank, number } from '../../contract/lenient.js'
import { describeErrors, fieldErrors } from '../../contract/problem.js'
import { looseList, MAX_FOLLOW_UPS, type Settings, settingsSchema } from '../../contract/settings.js'
import { append, compareIds, Layers } from './layers.js'
import { allRows, type OpenTable, openTable, type Source } from './table-reader.js'
import { behaviorConfig, FIELDS, OVERRIDES, type RowOf, STAGE_TYPES, STAGES } from './tables.js'

type StageRow = RowOf<typeof STAGES>
type FieldRow = RowOf<typeof FIELDS>
type CopiedSettings = Partial<Omit<Settings['stages'][string], 'follow_ups'>>
/** The tables say when to follow up, and nothing of when to close. */
type StageSettings = CopiedSettings & { follow_ups?: Pick<Settings['follow_ups'], 'after_seconds'> }

export interface Stage {
  id: string | undefined
  code: string
  isActive: boolean
  /** Only the keys whose columns were read. Null when the row cannot be read. */
  settings: StageSettings | null
  prompts: [fieldPath: string, text: string][]
}

export interface Funnel {
  tenants: string[]
  /** `retired` are the tenant's other rows: inactive, disabled, or replaced by a narrower one. */
  of(tenant: string): { live: Stage[]; retired: Stage[] }
}

const TEN_YEARS_MINUTES = 10 * 365 * 1440

// A list such as [60, 60] counts each from the reminder before, and would be misread.
const reminders = z.object({
  reminder_intervals: looseList(number({ min: 0.1, max: TEN_YEARS_MINUTES }), MAX_FOLLOW_UPS).refine(
    (minutes) => minutes.every((after, index) => after > (minutes[index - 1] ?? 0)),
    'must rise, since each is counted from the reply',
  ),
})

/** Reminders that cannot be read cost a stage nothing else. */
function readFollowUps(table: OpenTable<StageRow>, row: StageRow, written: unknown): StageSettings {
  if (isBlank(written)) return {}
  const { data, error } = reminders.safeParse({ reminder_intervals: written })
  if (!error) return { follow_ups: { after_seconds: data.reminder_intervals.map((after) => Math.round(after * 60)) } }
  table.skip(row, error, 'the reminders')
  return {}
}

function readSettings(table: OpenTable<StageRow>, row: StageRow, fields: string[] | undefined): StageSettings | null {
  const config = behaviorConfig.safeParse(row)
  if (!config.success) {
    table.skip(row, config.error)
    return null
  }
  const sources: [setting: keyof CopiedSettings, wasRead: boolean, value: unknown][] = [
    ['behavior_type', table.has('behavior_type'), row.behavior_type],
    ['template_id', table.has('behavior_config'), config.data.behavior_config?.template_id],
    ['on_enter_actions', table.has('on_enter_actions'), row.on_enter_actions],
    ['on_exit_actions', table.has('on_exit_actions'), row.on_exit_actions],
    ['fields', fields !== undefined, fields],
  ]
  const read = sources.filter(([, wasRead]) => wasRead)
  const written = Object.fromEntries(read.map(([setting, , value]) => [setting, value]))
  const { data, error } = settingsSchema.shape.stages.safeParse({ stage: written })
  if (!error) {
    const followUps = readFollowUps(table, row, config.data.behavior_config?.reminder_intervals)
    return { ...Object.fromEntries(read.map(([setting]) => [setting, data.stage?.[setting]])), ...followUps }
  }
  const errors = fieldErrors(error).map(({ path, message }) => ({ path: path.replace('stage.', ''), message }))
  table.skip(row, describeErrors(errors))
  return null
}

function inAskingOrder(a: FieldRow, b: FieldRow): number {
  const last = Number.MAX_SAFE_INTEGER
  return (a.sort_order ?? last) - (b.sort_order ?? last) || compareIds(a.id ?? a.field_path, b.id ?? b.field_path)
}

export async function readFunnel(source: Source, vertical: string | undefined): Promise<Funnel> {
  const table = await openTable(source, STAGES)
  const fieldTable = await openTable(source, FIELDS)
  const fieldsByStage = new Map<string | undefined, FieldRow[]>()
  for (const row of (await allRows(fieldTable)).sort(inAskingOrder)) append(fieldsByStage, row.stage_id, row)
  const disabledByTenant = new Map<string, (string | undefined)[]>()
  const overrides = await allRows(await openTable(source, OVERRIDES))
  for (const row of overrides) {
    if (row.is_disabled && row.is_active !== false) append(disabledByTenant, row.tenant_id, row.stage_id)
  }

  const layers = new Layers<StageRow, Stage>(STAGE_TYPES, vertical)
  await table?.each((row) =>
    layers.add(table, row, row.stage_type, () => {
      const fields = fieldsByStage.get(row.id) ?? []
      const required = new Set(fields.filter((field) => field.is_required).map((field) => field.field_path))
      const knowsFields = table.has('id') && fieldTable?.has('is_required')
      return {
        id: row.id,
        code: row.code,
        isActive: row.is_active !== false,
        settings: readSettings(table, row, knowsFields ? [...required] : undefined),
        prompts: fields.flatMap(({ field_path: path, ask_prompt: text }) =>
          text ? [[path, text] as const] : [],
        ) as Stage['prompts'],
      }
    }),
  )
  layers.noteVerticals(source.notes, STAGES.name)

  return {
    tenants: [...layers.tenants(), ...overrides.map((row) => row.tenant_id)],
    of(tenant) {
      const all = layers.of(tenant)
      const narrowest = new Map(all.filter(({ isActive }) => isActive).map((stage) => [enumForm(stage.code), stage]))
      const isLive = (stage: Stage): boolean =>
        narrowest.get(enumForm(stage.code)) === stage && !disabledByTenant.get(tenant)?.includes(stage.id)
      return { live: all.filter(isLive), retired: all.filter((stage) => !isLive(stage)) }
    },
  }
}
