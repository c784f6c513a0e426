// Parses each section with its schema, keeping unknown keys, and whatever is sound in a section with errors.
import { z } from 'zod'
import { isRecord, own } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import { type FieldError, fieldErrors } from '../contract/problem.js'
import { isLayer } from './layers.js'
import {
  type Draft,
  isSectionName,
  REMARK_KEY,
  RULES_KEY,
  SECTION_NAMES,
  SEMANTICS_KEY,
  sectionSchemas,
} from './schemas.js'
import { childPath } from './upgrade.js'

export interface Findings {
  errors: FieldError[]
  warnings: FieldError[]
}

/** The parts of a value that pass, so that one run also reports the cross-checks on them. */
function salvage(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodObject && isRecord(value)) {
    return Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, salvage(field, value[key])]))
  }
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => salvage(schema.element, item))
  if (Array.isArray(value) || isRecord(value)) {
    if (schema instanceof z.ZodPrefault) return salvage(schema.unwrap(), value)
    if (schema instanceof z.ZodPipe) return salvage(schema.out, value)
  }
  return z.safeParse(schema, value).data
}

/** Parsing gives every known key a value, so a key that only the input has is unknown. */
function withUnknownKeys(parsed: unknown, input: unknown, path: string, warnings: FieldError[]): unknown {
  if (parsed === input) return parsed
  if (Array.isArray(parsed) && Array.isArray(input)) {
    return parsed.map((item, at) => withUnknownKeys(item, input[at], childPath(path, at), warnings))
  }
  if (!isRecord(parsed) || !isRecord(input)) return parsed
  const unknown = Object.entries(input).filter(([key]) => !Object.hasOwn(parsed, key))
  for (const [key] of unknown) warnings.push({ path: childPath(path, key), message: 'is an unknown key, and is kept' })
  const known = Object.entries(parsed).map(([key, value]) => [
    key,
    withUnknownKeys(value, own(input, key), childPath(path, key), warnings),
  ])
  return Object.fromEntries([...known, ...unknown])
}

export function readSections(document: Record<string, unknown>, { errors, warnings }: Findings): Draft {
  const entries: [string, unknown][] = []
  for (const name of SECTION_NAMES) {
    const input = document[name]
    if (isBlank(input)) continue
    const result = sectionSchemas[name].safeParse(input)
    for (const { path, message } of result.error ? fieldErrors(result.error) : []) {
      errors.push({ path: path === '' ? name : `${name}.${path}`, message })
    }
    const parsed = result.success ? result.data : salvage(sectionSchemas[name], input)
    entries.push([name, withUnknownKeys(parsed, input, name, warnings)])
  }
  const hasLayer = Object.entries(document).some(([key, value]) => isLayer(key) && !isBlank(value))
  if (entries.length === 0 && !hasLayer)
    errors.push({ path: '', message: `the document has none of ${SECTION_NAMES.join(', ')}` })
  for (const [key, value] of Object.entries(document)) {
    if (isSectionName(key) || key === SEMANTICS_KEY) continue
    const message = isLayer(key) ? 'has parts that are not used, and are kept' : 'is an unknown section, and is kept'
    if (key !== REMARK_KEY && key !== RULES_KEY) warnings.push({ path: childPath('', key), message })
    entries.push([key, value])
  }
  return Object.fromEntries(entries)
}
