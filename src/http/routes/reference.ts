import { z } from 'zod'
import { notFound } from '../../contract/problem.js'
import { publishedSchemas } from '../json-schemas.js'
import { openApiDocument } from '../openapi.js'
import { json, jsonText, type Route, route } from '../route.js'

const anyDocument = z.record(z.string(), z.unknown())

export function referenceRoutes(allRoutes: () => readonly Route[]): Route[] {
  let openApi: string | undefined
  let schemas: Map<string, object> | undefined
  return [
    route({
      method: 'GET',
      path: '/openapi.json',
      access: 'public',
      summary: 'This document',
      answer: anyDocument,
      handle() {
        openApi ??= JSON.stringify(openApiDocument(allRoutes()))
        return jsonText(openApi)
      },
    }),
    route({
      method: 'GET',
      path: '/v1/schemas/:file',
      access: 'public',
      summary: 'A JSON Schema: plan_escalation_log.schema.json, or <Section>.schema.json of an action plan',
      answer: anyDocument,
      handle({ param }) {
        schemas ??= publishedSchemas()
        const schema = schemas.get(param('file'))
        if (!schema) throw notFound(`schema; there are ${[...schemas.keys()].join(', ')}`)
        return json(schema)
      },
    }),
  ]
}
