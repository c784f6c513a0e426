// What a model wrote, less its reasoning and its wrapping. Servers that do not enforce a schema give all of these forms.
import { isRecord, MAX_DEPTH, parseJson } from '../../contract/json.js'
import { ProviderError } from '../provider.js'

export type Content = { object: Record<string, unknown> } | { text: string }

const TAG = '(?:think|thinking|thought|reasoning)'
const REASONING_START = new RegExp(`<${TAG}>|\\[THINK\\]`, 'i')
const REASONING_END = new RegExp(`</${TAG}>|\\[/THINK\\]`, 'i')
/** The start of an object or of a list of them, a quoted key, or a fence around the answer. */
const JSON_SIGN =
  /^\s*(?:\{|\[\s*[{"\]])|\{\s*["'“]?\w+["'”]?\s*:|"[a-z_]+"\s*:\s*(?:["{[]|null|true|false)|^\s*```|```json/
const TEMPLATE_TOKEN = /<\|\w+\|>/

function jsonIn(text: string): unknown {
  try {
    return parseJson(text, MAX_DEPTH)
  } catch {
    return undefined
  }
}

/** The opening tag may have been part of the prompt, so all before a closing tag is reasoning. */
function afterReasoning(written: string): string {
  let rest = written
  for (let end = REASONING_END.exec(rest); end && jsonIn(rest) === undefined; end = REASONING_END.exec(rest))
    rest = rest.slice(end.index + end[0].length)
  return rest.trim()
}

/** Reasoning tags or a chat template's tokens, which are not for a person to read. */
export function hasModelMarks(text: string): boolean {
  return [REASONING_START, REASONING_END, TEMPLATE_TOKEN].some((sign) => sign.test(text))
}

export function readContent(written: string): Content {
  const text = afterReasoning(written)
  const whole = jsonIn(text)
  if (isRecord(whole)) return { object: whole }
  if (REASONING_START.test(text)) throw new ProviderError('The model did not get past its reasoning')
  // In a fence, or after "Here is the JSON:".
  const inner = jsonIn(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
  if (isRecord(inner) && !/^[[{]/.test(text)) return { object: inner }
  const plain = typeof whole === 'string' ? whole.trim() : text
  if (plain === '' || whole === null) throw new ProviderError("The model's answer was empty")
  if (JSON_SIGN.test(plain) || hasModelMarks(plain))
    throw new ProviderError("The model's answer was neither valid JSON nor plain text")
  return { text: plain }
}
