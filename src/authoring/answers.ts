// A model's answer as an input for the charts. Not every server enforces the schema, so nothing is assumed.
import { cut } from '../../machines/vocabulary.js'
import type { Content } from '../connections/model/content.js'
import { stringifyJson } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import { type PlanInput, rejection } from './step.js'

const MAX_QUESTION_LENGTH = 2000
const MAX_REQUIREMENTS_LENGTH = 20_000

function asWritten(content: Content): string {
  return 'text' in content ? content.text : stringifyJson(content.object)
}

/** Small models write "null" in quotes. */
function wordsIn(value: unknown, maxLength: number): string | null {
  return typeof value === 'string' && !/^\s*(?:null)?\s*$/i.test(value) ? cut(value.trim(), maxLength) : null
}

export function readInterviewAnswer(content: Content): PlanInput {
  const fields = 'text' in content ? { question: content.text, requirements: null } : content.object
  const question = wordsIn(fields.question, MAX_QUESTION_LENGTH)
  const requirements = wordsIn(fields.requirements, MAX_REQUIREMENTS_LENGTH)
  if (question || requirements) return { type: 'interview.answered', question, requirements }
  const message = 'one of question and requirements must be a string that is not blank'
  return rejection('question', asWritten(content), [{ path: '', message }])
}

/** The section must be under its name. Most fields have defaults, so almost any object would pass for a bare one. */
export function readSectionAnswer(content: Content, section: string, lastVersion: object | null): PlanInput {
  const value = 'text' in content ? null : content.object[section]
  if (!isBlank(value)) return { type: 'section.written', section, value, lastVersion }
  const message = `is missing: the answer must be the JSON {"${section}": …}`
  return rejection(section, asWritten(content), [{ path: section, message }])
}
