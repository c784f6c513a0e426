// Reads YAML within fixed bounds, and remembers where each value was written.
import {
  type Alias,
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  type Scalar,
  visit,
  type YAMLMap,
} from 'yaml'
import { isRecord, RawJson } from '../contract/json.js'
import { TextFault } from '../contract/text-fault.js'
import { LIMITS, TOO_DEEP, TOO_MANY_VALUES } from './limits.js'
import { joinStream, type StreamPart } from './stream.js'
import { childPath, upgradedKey } from './upgrade.js'

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i
const BOOLEAN_FIELD =
  /^(?:PatternSelection\.is_multi_workflow|(?:other_workflows\.\d+\.)?WorkflowStrategy\.(?:\d+\.)?human_in_loop)$/
/** The parser's stack also holds the document and the scalar being read. */
const MAX_PARSER_STACK = LIMITS.depth + 2

/** The limits apply token by token, so a hostile text is refused before a tree is built for all of it. */
function* boundedTokens(text: string): Generator<CST.Token> {
  const parser = new Parser()
  let tokens = 0
  let aliases = 0
  let previous = ''
  for (const lexeme of new Lexer().lex(text)) {
    if (previous !== CST.SCALAR && lexeme[0] === '*' && ++aliases > LIMITS.yamlAliases) {
      throw new TextFault('limit', parser.offset, `has more than the limit of ${LIMITS.yamlAliases} YAML aliases`)
    }
    if (++tokens > LIMITS.yamlTokens) {
      throw new TextFault('limit', parser.offset, `has more than the limit of ${LIMITS.yamlTokens} YAML tokens`)
    }
    if (parser.stack.length > MAX_PARSER_STACK) throw new TextFault('limit', parser.offset, TOO_DEEP)
    previous = lexeme
    yield* parser.next(lexeme)
  }
  yield* parser.end()
}

/** Throws at the first syntax error. Duplicate keys are left to `readYaml`: the library's own check is quadratic. */
function parseDocuments(text: string): Document.Parsed[] {
  const composer = new Composer({ schema: 'core', uniqueKeys: false, merge: false, resolveKnownTags: false })
  const documents: Document.Parsed[] = []
  // The library makes an Error for every bad token, and their stack traces took seconds for a text full of them.
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  try {
    for (const document of composer.compose(boundedTokens(text))) {
      const [error] = document.errors
      if (error) throw new TextFault('syntax', error.pos[0], error.message)
      if (documents.push(document) > LIMITS.yamlDocuments) {
        const message = `has more than the limit of ${LIMITS.yamlDocuments} YAML documents`
        throw new TextFault('limit', document.range[0], message)
      }
    }
  } finally {
    Error.stackTraceLimit = stackTraceLimit
  }
  return documents
}

function aliasTargets(document: Document): Map<Alias, Node | undefined> {
  const anchors = new Map<string, Node>()
  const targets = new Map<Alias, Node | undefined>()
  visit(document, {
    Node(_key: unknown, node: Node): void {
      if (isAlias(node)) targets.set(node, anchors.get(node.source))
      else if (node.anchor) anchors.set(node.anchor, node)
    },
  })
  return targets
}

function scalarValue({ value, source = '', type }: Scalar, path: string): unknown {
  // YAML 1.1 spelt booleans this way, and many people still do.
  if (type === 'PLAIN' && BOOLEAN_FIELD.test(path) && /^(?:yes|no|on|off)$/i.test(source))
    return /^(?:yes|on)$/i.test(source)
  // A number keeps its spelling, so a module called 1.10 or 007 is not renamed.
  if (typeof value === 'number' && String(value) !== source)
    return JSON_NUMBER.test(source) ? new RawJson(source) : source
  return typeof value === 'object' && value !== null ? source : value
}

function offsetOf(node: unknown): number {
  return (node as Node | null)?.range?.[0] ?? 0
}

/**
 * Merges the documents of a stream. `offsets` is keyed by version 2 path, as findings are.
 * The library's `toJS` is not used, because it gives no positions and no bound on what aliases expand to.
 */
export function readYaml(text: string): { document: unknown; offsets: Map<string, number> } {
  let offsets = new Map<string, number>()
  let targets = new Map<Alias, Node | undefined>()
  let values = 0

  function read(node: unknown, path: string, depth: number): unknown {
    if (++values > LIMITS.values) throw new TextFault('limit', offsetOf(node), TOO_MANY_VALUES)
    if (depth > LIMITS.depth) throw new TextFault('limit', offsetOf(node), TOO_DEEP)
    if (isAlias(node)) {
      const target = targets.get(node)
      if (!target) throw new TextFault('syntax', offsetOf(node), `the alias *${node.source} has no anchor before it`)
      return read(target, path, depth)
    }
    if (isMap(node)) return readMap(node, path, depth)
    if (!isSeq(node)) return isScalar(node) ? scalarValue(node, path) : null
    return node.items.map((item, at) => readChild(item, item, childPath(path, at), depth))
  }

  function readChild(node: unknown, place: unknown, path: string, depth: number): unknown {
    offsets.set(path, offsetOf(place))
    return read(node, path, depth + 1)
  }

  function readMap(map: YAMLMap, path: string, depth: number): Record<string, unknown> {
    const isMerge = (key: unknown): boolean => isScalar(key) && key.type === 'PLAIN' && key.source === '<<'
    // Merged keys are read first, and the earliest source last, so that the one which counts is also located.
    const inherited = map.items
      .filter(({ key }) => isMerge(key))
      .flatMap(({ value }) => (isSeq(value) ? value.items : [value]))
      .reverse()
      .flatMap((source) => {
        const merged = read(source, path, depth + 1)
        if (!isRecord(merged)) throw new TextFault('syntax', offsetOf(source), 'only a mapping can be merged with <<')
        return Object.entries(merged)
      })
    const written = new Set(map.items.map(({ key }) => (isScalar(key) ? key.source : undefined)))
    const members = new Map<string, unknown>()
    for (const { key, value } of map.items) {
      if (isMerge(key)) continue
      if (!isScalar(key)) throw new TextFault('syntax', offsetOf(key ?? value), 'a key must be plain text')
      const name = key.source ?? ''
      if (members.has(name)) throw new TextFault('syntax', offsetOf(key), `the key ${JSON.stringify(name)} is repeated`)
      const upgraded = upgradedKey(path, name)
      members.set(name, readChild(value, key, childPath(path, written.has(upgraded) ? name : upgraded), depth))
    }
    return Object.fromEntries([...inherited, ...members])
  }

  const parts: StreamPart[] = []
  for (const parsed of parseDocuments(text)) {
    targets = aliasTargets(parsed)
    offsets = new Map()
    const value = read(parsed.contents, '', 0)
    if (value !== null) parts.push({ value, offset: offsetOf(parsed.contents), offsets })
  }
  return joinStream(parts)
}
