// The API reference, made from the route table and the very schemas that check requests.
import { z } from 'zod'
import { problemSchema } from '../contract/answers.js'
import { VERSION } from '../package-files.js'
import { EXAMPLE_BODIES, EXAMPLE_PARAMETERS } from './examples.js'
import type { Route } from './route.js'

const PROBLEM = { $ref: '#/components/responses/Problem' }

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
  return rest
}

function parameters({ path, query, requestHeaders = {} }: Route): object[] {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    example: EXAMPLE_PARAMETERS[name as string],
    schema: { type: 'string' },
  }))
  const inQuery = Object.entries(query ? (jsonSchema(query).properties ?? {}) : {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }))
  const inHeader = Object.entries(requestHeaders).map(([name, description]) => ({
    name,
    in: 'header',
    description,
    schema: { type: 'string' },
  }))
  return [...inPath, ...inQuery, ...inHeader]
}

function examplesOf({ method, path }: Route): object | undefined {
  const bodies = EXAMPLE_BODIES[`${method} ${path.replace(/^\/webhook/, '')}`]
  return bodies && Object.fromEntries(Object.entries(bodies).map(([title, value]) => [title, { value }]))
}

function content(shape: z.ZodType | string, examples?: object): object {
  return typeof shape === 'string' ? { [shape]: {} } : { 'application/json': { schema: jsonSchema(shape), examples } }
}

/** The first part of the path that is neither a version, a tenant nor a parameter. */
function tagOf(path: string): string {
  if (path.includes('/elo-')) return 'planning'
  if (path.startsWith('/hooks/')) return 'connections'
  if (!path.startsWith('/v1/')) return 'operations'
  return (path.replace('/tenants/:tenant_id', '').split('/')[2] ?? '').replace(
    'plan_escalation_log.json',
    'escalations',
  )
}

function operation(route: Route): object {
  const { method, path, summary, access, body, answer, status = 200 } = route
  return {
    operationId: `${method.toLowerCase()}${path.replace(/\W+/g, '_')}`,
    tags: [tagOf(path)],
    summary,
    description: typeof access === 'string' ? 'Needs no key.' : `Roles: ${[...access, 'admin'].join(', ')}.`,
    security: typeof access === 'string' ? [] : undefined,
    parameters: parameters(route),
    requestBody: body && { required: true, content: content(body, examplesOf(route)) },
    responses: { [status]: { description: 'Done', content: answer && content(answer) }, default: PROBLEM },
  }
}

export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {}
  for (const route of routes.filter(({ summary }) => summary)) {
    const path = route.path.replace(/:(\w+)/g, '{$1}')
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation(route) }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'dialog-planner',
      version: VERSION,
      description:
        'Requests are shown in their clean form; looser ones are read too. The examples run from top to bottom, on the tenant `example`.',
    },
    security: [{ key: [] }, {}],
    paths,
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer', description: 'Needed when ADMIN_KEY is set' } },
      responses: {
        Problem: {
          description: 'An RFC 9457 problem',
          content: { 'application/problem+json': { schema: jsonSchema(problemSchema) } },
        },
      },
    },
  }
}
