import { z } from 'zod'
import { isRecord } from '../contract/json.js'
import { REMARK_KEY, SECTION_NAMES, type SectionName, sectionSchemas } from './schemas.js'

/** Strict structured output wants every object closed, every property required and no defaults. */
function strict(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(strict)
  if (!isRecord(schema)) return schema
  const { default: _default, properties, ...keywords } = schema
  const result = Object.fromEntries(Object.entries(keywords).map(([keyword, value]) => [keyword, strict(value)]))
  if (!isRecord(properties)) return result
  return {
    ...result,
    properties: Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, strict(value)])),
    required: Object.keys(properties),
    additionalProperties: false,
  }
}

function jsonSchemaOf(name: SectionName): object {
  const remark = name === 'MermaidSequenceDiagram' ? { [REMARK_KEY]: z.string().nullable() } : {}
  const output = z.object({ [name]: sectionSchemas[name], ...remark }).meta({ title: name })
  return strict(z.toJSONSchema(output, { io: 'output' })) as object
}

/** For each section, the schema of `{"<Section>": …}`: the `output` of a `section.submitted` event. */
export function sectionJsonSchemas(): Record<string, object> {
  return Object.fromEntries(SECTION_NAMES.map((name) => [name, jsonSchemaOf(name)]))
}
