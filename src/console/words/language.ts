// Every phrase is written in both languages where it is used, so the compiler notices a missing one.
import { own } from '../../contract/json.js'
import { preference } from '../lib/storage.js'

export type Phrase = readonly [english: string, russian: string]
export type Glossary = Readonly<Record<string, Phrase>>

export const language = preference('language', navigator.language.startsWith('ru') ? 'ru' : 'en')

export function locale(): 'en-GB' | 'ru' {
  return language.value === 'ru' ? 'ru' : 'en-GB'
}

export function t(english: string, russian: string): string {
  return language.value === 'ru' ? russian : english
}

/** A code that the glossary lacks, such as a tenant's own action, is shown as it is. */
export function word(glossary: Glossary, code: string): string {
  const phrase = own(glossary, code)
  return phrase ? t(...phrase) : code
}
