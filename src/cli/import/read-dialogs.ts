import type { Mode } from '../../../machines/vocabulary.js'
import { openTable, type Source } from './table-reader.js'
import { DIALOGS, key } from './tables.js'

/** A mark that was not read is absent. */
export interface Marks {
  mode?: Mode | null
  is_vip?: boolean
}

export type MarkName = keyof Marks
export type DialogMarks = [tenant: string, dialog: string, marks: Marks]

/** What a dialog has until something sets it, also when the service has never seen it. */
export const UNMARKED: Required<Marks> = { mode: null, is_vip: false }
export const MARK_NAMES = Object.keys(UNMARKED) as MarkName[]

export function isMarked({ mode, is_vip: isVip }: Marks): boolean {
  return Boolean(mode || isVip)
}

export interface DialogTable {
  tenants: Set<string>
  hasMarks: boolean
}

export async function readDialogs(
  source: Source,
  needsTenants: boolean,
  onDialog: (dialog: DialogMarks) => void,
): Promise<DialogTable> {
  const table = await openTable(source, DIALOGS)
  const hasMode = table?.has('operator_mode_override') ?? false
  const hasVip = table?.has('is_vip') ?? false
  const result = { tenants: new Set<string>(), hasMarks: hasMode || hasVip }
  if (!result.hasMarks && !needsTenants) return result
  await table?.each(
    (row) => {
      const marks: Marks = {}
      if (hasMode) marks.mode = row.operator_mode_override ?? null
      if (hasVip) marks.is_vip = row.is_vip ?? false
      result.tenants.add(row.tenant_id)
      onDialog([row.tenant_id, row.id, marks])
    },
    (row) => {
      // It still exists, so a watch remembers what it last said.
      const [tenant, dialog] = [key.safeParse(row.tenant_id).data, key.safeParse(row.id).data]
      if (tenant && dialog) onDialog([tenant, dialog, {}])
    },
  )
  return result
}
