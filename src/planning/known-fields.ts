// Whether the collector already has a field such as `device.brand`.
import { enumForm } from '../../machines/vocabulary.js'
import { isRecord, own } from '../contract/json.js'
import { fromJsonString, isBlank } from '../contract/lenient.js'
import type { Entity, Message } from '../contract/message.js'

const WRAPPER_KEYS = ['value', 'confidence', 'source']

function holds(written: unknown, path: string[]): boolean {
  const parsed = fromJsonString(written)
  const value = Array.isArray(parsed) ? { ...parsed } : parsed
  if (!isRecord(value)) return path.length === 0 && !isBlank(value)
  // `update_context` writes a dotted type as one key.
  const isInside = path.some((_key, at) => holds(own(value, path.slice(0, at + 1).join('.')), path.slice(at + 1)))
  // An extractor may have wrapped it, as in `{"value": "Apple", "confidence": 0.9}`.
  const isWrapper = 'value' in value && Object.keys(value).every((key) => WRAPPER_KEYS.includes(key))
  return isInside || holds(own(value, 'value'), path) || (path.length === 0 && !isWrapper)
}

function gives({ type: name, confidence: _confidence, ...entity }: Entity, field: string): boolean {
  const type = enumForm(name)
  const wanted = enumForm(field)
  return wanted === type || (wanted.startsWith(`${type}.`) && holds(entity, field.slice(type.length + 1).split('.')))
}

export function isKnown({ context, extracted }: Message, field: string): boolean {
  return holds(context, field.split('.')) || (extracted?.entities ?? []).some((entity) => gives(entity, field))
}
