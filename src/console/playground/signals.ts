// What a developer's own system may say about a message, as plain choices.
import { isRecord, own, parseJson } from '../../contract/json.js'
import { type Glossary, t } from '../words/language.js'

export interface Signals {
  mood: string
  stage: string
  confidence: string
  task: string
  /** JSON, laid over the choices. */
  other: string
}

export const NO_SIGNALS: Signals = { mood: '', stage: '', confidence: '', task: '', other: '' }

export const MOODS: Glossary = {
  '': ['Not measured', 'Не измерено'],
  calm: ['Calm', 'Спокоен'],
  unhappy: ['Unhappy', 'Недоволен'],
  angry: ['Very angry', 'Очень зол'],
}

export const CONFIDENCES: Glossary = {
  '': ['Not measured', 'Не измерено'],
  sure: ['Certain', 'Данные надёжны'],
  unsure: ['Doubtful', 'Данные сомнительны'],
}

export const TASKS: Glossary = {
  '': ['Just answer', 'Просто ответить'],
  ask: ['Ask for the phone number', 'Спросить телефон'],
  offer: ['Make an offer', 'Сделать предложение'],
  confirm: ['Confirm the order', 'Подтвердить заказ'],
  person: ['Call a person', 'Позвать человека'],
}

const EMOTIONS = {
  calm: { valence: 0.3, arousal: 0.2 },
  unhappy: { valence: -0.5, arousal: 0.4 },
  angry: { valence: -0.9, arousal: 0.9 },
}
const TRUST = { sure: 0.95, unsure: 0.2 }
const RESPONSES: Record<string, object> = {
  ask: { type: 'ask_field', field: 'client.phone' },
  offer: { type: 'send_promo' },
  confirm: { type: 'present_and_confirm' },
}

type Fields = Record<string, unknown>

export function readFields(text: string): Fields {
  try {
    const fields = parseJson(text.trim() || '{}')
    if (isRecord(fields)) return fields
  } catch {}
  throw new Error(t('The other fields must be one JSON object.', 'Остальные поля должны быть одним объектом JSON.'))
}

function section(name: string, chosen: Fields, other: Fields): Fields {
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined)
  if (given.length === 0) return {}
  return { [name]: { ...Object.fromEntries(given), ...(isRecord(other[name]) && other[name]) } }
}

/** `lastStage` is the stage of the message before. Throws if the JSON is not an object. */
export function fieldsOf({ mood, stage, confidence, task, other: json }: Signals, lastStage?: unknown): Fields {
  const other = readFields(json)
  const context = {
    emotion: own(EMOTIONS, mood),
    trust_score: own(TRUST, confidence),
    requires_escalation: task === 'person' || undefined,
  }
  const change = stage !== '' && stage !== lastStage && { changed: true, previous_stage: lastStage }
  const funnel = { current_stage: stage || undefined, ...change, response: own(RESPONSES, task) }
  return { ...other, ...section('context', context, other), ...section('funnel', funnel, other) }
}

export function hasMood(message: Fields | null): boolean {
  const context = isRecord(message?.context) ? message.context : {}
  return (context.emotion ?? context.sentiment) != null
}
