// The rules of the layout. Biome's import rules match the text of a path, so they cannot tell src/dialogs/ from
// src/store/dialogs/; these resolve it.
import { posix } from 'node:path'
import { type ESTree, parseSync, Visitor } from 'vite'

/** Each may import only those after it. */
const LAYERS = [
  'src/index.ts',
  'src/cli/',
  'src/demo/',
  'src/console/',
  'src/client/',
  'src/service/',
  'src/http/',
  'src/authoring/',
  'src/connections/',
  'src/delivery/',
  'src/engine/',
  'src/tenants/',
  'src/store/',
  'src/dialogs/',
  'src/charts/',
  'src/governance/',
  'src/planning/',
  'src/action-plans/',
  'src/contract/',
  'src/telemetry/',
  'src/package-files.ts',
  'machines/',
]

const OUTSIDERS = ['src/console/', 'src/client/']
const PUBLIC = ['src/client/', 'src/contract/', 'machines/']
/** Outsiders may take their types, but not run them. */
const CHARTS = /^machines\/(?:dialog\/|authoring\.|model-author\.|durable\.)/

const PURE = ['src/dialogs/', 'src/governance/', 'src/planning/', 'src/action-plans/', 'src/contract/', 'machines/']
/** Add a package only if it does no I/O. */
const PURE_PACKAGES = [
  'currency-codes',
  'eol',
  'jsonc-parser',
  'lines-and-columns',
  'node:util',
  'temporal-polyfill',
  'xstate',
  'yaml',
  'zod',
]
const IMPURE_GLOBALS =
  /^(?:process|console|fetch|WebSocket|crypto|performance|global|globalThis|require|set(?:Timeout|Interval|Immediate))$/
const IMPURE_MEMBERS = ['Date.now', 'Math.random', 'AbortSignal.timeout', 'Temporal.Now']
/** Its random mark keeps input from posing as raw JSON, and never reaches a result. */
const ALLOWED = { file: 'src/contract/json.ts', name: 'crypto' }

interface Use {
  name: string
  offset: number
  isType?: boolean
}

function layerOf(file: string): string | undefined {
  return LAYERS.find((layer) => file.startsWith(layer))
}

/** What a file imports, and where it reaches for the clock, randomness or the world. */
function usesIn(program: ESTree.Program): { imports: Use[]; effects: Use[] } {
  const imports: Use[] = []
  const effects: Use[] = []
  const propertyNames = new Set<ESTree.Node>()
  const addImport = (source: ESTree.Node | null, kind?: string): void => {
    if (source?.type === 'Literal')
      imports.push({ name: String(source.value), offset: source.start, isType: kind === 'type' })
  }
  const noteKey = ({ key, computed }: { key: ESTree.Node; computed: boolean }): void => {
    if (!computed) propertyNames.add(key)
  }
  const noteCall = ({ type, callee, arguments: given, start }: ESTree.CallExpression | ESTree.NewExpression): void => {
    if (callee.type === 'Identifier' && callee.name === 'Date' && (given.length === 0 || type === 'CallExpression'))
      effects.push({ name: 'the present Date', offset: start })
  }
  new Visitor({
    ImportDeclaration: (node) => addImport(node.source, node.importKind),
    ExportNamedDeclaration: (node) => addImport(node.source, node.exportKind),
    ExportAllDeclaration: (node) => addImport(node.source, node.exportKind),
    TSImportType: (node) => addImport(node.source, 'type'),
    ImportExpression({ source, start }) {
      addImport(source)
      effects.push({ name: 'import()', offset: start })
    },
    Property: noteKey,
    PropertyDefinition: noteKey,
    MethodDefinition: noteKey,
    TSPropertySignature: noteKey,
    TSMethodSignature: noteKey,
    CallExpression: noteCall,
    NewExpression: noteCall,
    MemberExpression({ object, property, computed, start }) {
      noteKey({ key: property, computed })
      const name = object.type === 'Identifier' && property.type === 'Identifier' && `${object.name}.${property.name}`
      if (name && IMPURE_MEMBERS.includes(name)) effects.push({ name, offset: start })
    },
    Identifier(node) {
      if (IMPURE_GLOBALS.test(node.name) && !propertyNames.has(node))
        effects.push({ name: node.name, offset: node.start })
    },
  }).visit(program)
  return { imports, effects }
}

function importFault(file: string, layer: string, { name, isType }: Use): string | undefined {
  const isPure = PURE.includes(layer)
  if (!name.startsWith('.'))
    return isPure && !PURE_PACKAGES.includes(name) ? `${layer} is pure, and ${name} is not known to be` : undefined
  const path = posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts')
  const target = layerOf(path)
  if (target === layer) return undefined
  if (!target) return `${path} is in no layer`
  if (LAYERS.indexOf(target) < LAYERS.indexOf(layer)) return `${layer} may not import ${target}, which is above it`
  if (isPure && !PURE.includes(target)) return `${layer} is pure, and ${target} is not`
  if (OUTSIDERS.includes(layer) && (!PUBLIC.includes(target) || (CHARTS.test(path) && !isType)))
    return `${layer} uses the public API alone, and ${path} is no part of it`
  return undefined
}

/** `file` is the path from the repository's root, with forward slashes. */
export function layerFaults(file: string, source: string): string[] {
  const layer = layerOf(file)
  if (!layer) return [`${file}: is in no layer; give its folder a place in scripts/layers.ts`]
  const { program, errors } = parseSync(file, source)
  if (errors[0]) return [`${file}: ${errors[0].message}`]
  const { imports, effects } = usesIn(program)
  const at = ({ offset }: Use): string => `${file}:${source.slice(0, offset).split('\n').length}`
  const faults = imports.flatMap((use) => {
    const fault = importFault(file, layer, use)
    return fault ? `${at(use)}: ${fault}` : []
  })
  if (!PURE.includes(layer)) return faults
  const forbidden = effects.filter(({ name }) => file !== ALLOWED.file || name !== ALLOWED.name)
  return [...faults, ...forbidden.map((use) => `${at(use)}: ${layer} is pure, so it may not use ${use.name}`)]
}
