import eol from 'eol'
import { isScalar, LineCounter, parseDocument, visit } from 'yaml'
import { z } from 'zod'
import { parseJson } from '../contract/json.js'
import { id, withDefault } from '../contract/lenient.js'
import { describeErrors, fieldErrors } from '../contract/problem.js'
import { type Settings, settingsSchema } from '../contract/settings.js'
import { UsageError } from './input-files.js'
import { readTextFile } from './text-file.js'

const configSchema = z.strictObject(
  {
    tenants: z.record(
      id as z.ZodType<string, string>,
      withDefault(settingsSchema, {}),
      'must map each tenant id to its settings',
    ),
  },
  'must hold "tenants"',
)

/** JSON is YAML too, so one reader serves both. */
export function readYamlFile(path: string): unknown {
  const lineCounter = new LineCounter()
  // The YAML parser does not take a lone CR for a line break.
  const document = parseDocument(eol.lf(readTextFile(path)), {
    merge: true,
    prettyErrors: false,
    lineCounter,
  })
  const [error] = document.errors
  if (error) throw new UsageError(`${path}:${lineCounter.linePos(error.pos[0]).line}: ${error.message}`)
  visit(document, (key, node) => {
    if (!isScalar(node) || typeof node.value !== 'number' || node.source === undefined) return
    // An id keeps its digits: YAML would read the key 007 as 7, and round a long chat id.
    if (key === 'key') node.value = node.source
    else if (/^-?[1-9]\d{15,}$/.test(node.source)) node.value = parseJson(node.source)
  })
  try {
    return document.toJS()
  } catch (failure) {
    throw new UsageError(`${path}: ${(failure as Error).message}`)
  }
}

export function readConfigFile(path: string): [tenantId: string, settings: Settings][] {
  const result = configSchema.safeParse(readYamlFile(path))
  if (!result.success) throw new UsageError(`${path}: ${describeErrors(fieldErrors(result.error))}`)
  return Object.entries(result.data.tenants)
}
