// Reads the text of an action plan: JSON, YAML or a stream of YAML documents.
import eol from 'eol'
import { parseJson, TooDeepError } from '../contract/json.js'
import { Problem, withCodes } from '../contract/problem.js'
import { checkJsonSyntax, type Position, positionsIn, TextFault } from '../contract/text-fault.js'
import { LIMITS, TOO_DEEP } from './limits.js'
import { readYaml } from './read-yaml.js'

export interface ActionPlanText {
  document: unknown
  /** Where a finding's path is written, or its nearest parent that is. Version 1 keys are found too. */
  locate(path: string): Position | null
}

const STARTS_AS_JSON = /^\s*(?:\{\s*["}]|\[|\/[/*])/
const DOCUMENT_MARKER = /^---(?:\s|$)/m

/** A model often wraps its answer in a Markdown code fence. The lines stay where they are. */
function withoutFence(text: string): string {
  const trimmed = text.trimEnd()
  const opening = /^(\s*)```[a-z]*(?=\n)/i
  return opening.test(trimmed) && trimmed.endsWith('\n```') ? trimmed.slice(0, -3).replace(opening, '$1') : text
}

function readJson(text: string): unknown {
  try {
    return parseJson(text.trim(), LIMITS.depth)
  } catch (error) {
    if (error instanceof TooDeepError) throw new TextFault('limit', 0, TOO_DEEP)
    checkJsonSyntax(text, LIMITS.depth, TOO_DEEP)
    throw error
  }
}

function jsonOffsets(text: string): Map<string, number> {
  try {
    return readYaml(text).offsets
  } catch (error) {
    // JSON may repeat a key or pass YAML's limits. Its findings then have no line.
    if (error instanceof TextFault) return new Map()
    throw error
  }
}

function toProblem(text: string, { kind, offset, message }: TextFault): Problem {
  const positionAt = positionsIn(text)
  const position = positionAt(offset)
  if (kind === 'syntax') {
    const spaced = text.search(/(?:^ *|:)\u00A0/m)
    const hint = spaced === -1 ? '' : ` (line ${positionAt(spaced).line} has a no-break space: use a plain one)`
    const place = `line ${position.line}, column ${position.column}`
    return new Problem(400, 'unreadable', `${place}: ${message}${hint}`, { ...position })
  }
  const detail = `the document ${message}`
  return new Problem(422, 'invalid_input', detail, { errors: withCodes([{ path: '', message: detail }]), ...position })
}

/** Throws a `Problem`: 400 with `line` and `column` if the text cannot be read, 413 or 422 if it is past a limit. */
export function readActionPlanText(raw: string): ActionPlanText {
  if (Buffer.byteLength(raw) > LIMITS.fileBytes) {
    throw new Problem(413, 'too_large', `the document is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB`)
  }
  const text = withoutFence(eol.lf(raw))
  const positionAt = positionsIn(text)
  let document: unknown
  // For JSON, positions cost a second parse, which waits until one is asked for.
  let offsets: Map<string, number> | undefined
  try {
    if (STARTS_AS_JSON.test(text) && !DOCUMENT_MARKER.test(text)) document = readJson(text)
    else ({ document, offsets } = readYaml(text))
  } catch (error) {
    throw error instanceof TextFault ? toProblem(text, error) : error
  }
  return {
    document,
    locate(path: string): Position | null {
      offsets ??= jsonOffsets(text)
      for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
        const offset = offsets.get(path.slice(0, end))
        if (offset !== undefined) return positionAt(offset)
      }
      return null
    },
  }
}
