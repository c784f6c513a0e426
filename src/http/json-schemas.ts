import { sectionJsonSchemas } from '../action-plans/json-schemas.js'
import { escalationLogJsonSchema } from '../contract/escalation-entry.js'

/** By file name: what `/v1/schemas` serves, and what ships in `schemas/`. */
export function publishedSchemas(): Map<string, object> {
  const schemas = { plan_escalation_log: escalationLogJsonSchema(), ...sectionJsonSchemas() }
  return new Map(Object.entries(schemas).map(([name, schema]) => [`${name}.schema.json`, schema]))
}
