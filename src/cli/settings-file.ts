import eol from 'eol'
import { isScalar, LineCounter, parseDocument, visit } from 'yaml'
import { z } from 'zod'
import { connectionName } from '../contract/connections.js'
import { parseJson } from '../contract/json.js'
import { id, optional, withDefault } from '../contract/lenient.js'
import { describeErrors, fieldErrors } from '../contract/problem.js'
import { type Settings, settingsSchema } from '../contract/settings.js'
import { readTextFile } from './text-file.js'
import { UsageError } from './usage-error.js'

/** A variable, or what was meant as one. */
const REFERENCE = /\$\{\s*(\w+)\s*\}|\$\{|^\$[A-Z_][A-Z\d_]*$/g
const HOW_WRITTEN = `"$\{NAME}"`

const tenantId = id as z.ZodType<string, string>

const configSchema = z
  .strictObject(
    {
      tenants: optional(z.record(tenantId, withDefault(settingsSchema, {}), 'must map each tenant id to its settings')),
      connections: optional(
        z.record(
          tenantId,
          withDefault(z.record(connectionName, z.unknown(), 'must map each name to a connection'), {}),
          'must map each tenant id to its connections',
        ),
      ),
    },
    'must hold "tenants" or "connections"',
  )
  .refine(({ tenants, connections }) => tenants ?? connections, 'must hold "tenants" or "connections"')

export interface ConfigFile {
  tenants: [tenantId: string, settings: Settings][]
  connections: { tenantId: string; name: string; value: unknown }[]
}

/** JSON is YAML too, so one reader serves both. */
export function readYamlFile(path: string): unknown {
  const lineCounter = new LineCounter()
  // The YAML parser does not take a lone CR for a line break.
  const text = eol.lf(readTextFile(path))
  const document = parseDocument(text, {
    merge: true,
    prettyErrors: false,
    lineCounter,
  })
  const [error] = document.errors
  if (error) {
    const [at] = error.pos
    const cause = text.startsWith('${', at - 1)
      ? `within braces a variable needs quotes: ${HOW_WRITTEN}`
      : error.message
    throw new UsageError(`${path}:${lineCounter.linePos(at).line}: ${cause}`)
  }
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

/** After the YAML is read, so that no variable can change the file's shape. Only names are ever shown. */
function withVariables(value: unknown, at: string): unknown {
  const fill = (text: string, where: string): string =>
    text.replace(REFERENCE, (_written, name: string | undefined) => {
      // It would otherwise be sent to a provider as a key.
      if (name === undefined) throw new UsageError(`${where}: a variable is written as ${HOW_WRITTEN}, with no default`)
      const found = process.env[name]
      if (found === undefined) throw new UsageError(`${where}: the variable ${name} is not set`)
      return found
    })
  if (typeof value === 'string') return fill(value, at)
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value
  const members = Object.entries(value as object)
  return Object.fromEntries(members.map(([key, item]) => [fill(key, at), withVariables(item, `${at}.${key}`)]))
}

export function readConfigFile(path: string): ConfigFile {
  const result = configSchema.safeParse(readYamlFile(path))
  if (!result.success) throw new UsageError(`${path}: ${describeErrors(fieldErrors(result.error))}`)
  const connections = Object.entries(result.data.connections ?? {}).flatMap(([tenantId, named]) =>
    Object.entries(named).map(([name, written]) => {
      return { tenantId, name, value: withVariables(written, `${path}: connections.${tenantId}.${name}`) }
    }),
  )
  return { tenants: Object.entries(result.data.tenants ?? {}), connections }
}
