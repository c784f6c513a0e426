// What the form's layout and its controls share.
import { useState } from 'preact/hooks'
import { stringifyJson } from '../../contract/json.js'
import type { ListedPlan } from '../action-plans/requests.js'
import type { Loaded } from '../lib/use-load.js'
import { describeFieldError, describeFieldErrors, type ShownError } from '../words/field-errors.js'
import { type Glossary, type Phrase, t } from '../words/language.js'
import type { Connected } from './connected.js'
import { editsBetween, type Path } from './edits.js'
import type { Rule } from './idle.js'

/** A `limit` can be switched off, and a `count` cannot. */
type PlainKind = 'toggle' | 'count' | 'limit' | 'name' | 'plan' | 'prose'
/** A `span` is seconds, shown in a unit that suits it. `lines` is a list of texts. */
export type ShapedKind = 'span' | 'percent' | 'lines' | 'zone' | 'day'
export type GroupKind = 'goals' | 'spans' | 'dates' | 'week' | 'names' | 'action' | 'actions'

export interface Field {
  /** Dotted. Within a table it starts at the row, and is empty for the row's own value. */
  path: string
  label: Phrase
  kind: PlainKind | ShapedKind | GroupKind | Glossary
  hint?: Phrase
  /** What `names` offers. */
  choices?(form: Form): Glossary
  /** For a toggle whose setting is null or an object: the object's fields, and what it starts as. */
  opens?: { fields: Field[]; initial(settings: unknown): unknown }
}

export interface Section {
  title: Phrase
  lead: Phrase
  fields: Field[]
  /** The fields repeat for each name in this map. */
  table?: { path: string; name: Phrase; newRow: unknown; choices?(form: Form): Glossary; isCaseless?: boolean }
  /** For settings that are valid, and would do nothing. */
  idle?: Rule
}

export interface Form {
  tenant: string
  /** Undefined until it is known. */
  setup: Connected | undefined
  document: unknown
  errors: ShownError[]
  plans: Loaded<ListedPlan[]>
  set(path: Path, value: unknown): void
}

export interface FieldProps {
  field: Field
  path: Path
  form: Form
}

export function field(path: string, kind: Field['kind'], ...label: Phrase): Field {
  return { path, kind, label }
}

export function hinted(plain: Field, ...hint: Phrase): Field {
  return { ...plain, hint }
}

/** The service's limits are in its own units, which these controls do not show. */
export function describeErrorIn(kind: Field['kind'] | undefined, error: ShownError): string {
  if (kind === 'percent') return t('must be a number from 0 to 100', 'нужно число от 0 до 100')
  if ((kind === 'span' || kind === 'spans') && error.code === 'too_big')
    return t('must be at most 10 years', 'нужно не больше 10 лет')
  return describeFieldError(error)
}

export function isAtOrUnder(error: ShownError, dotted: string): boolean {
  return error.path === dotted || error.path.startsWith(`${dotted}.`)
}

/** Its value is no longer the one that was refused. */
export function isMended(error: ShownError, refused: unknown, now: unknown): boolean {
  return editsBetween(refused, now).some(({ path }) => {
    const dotted = path.join('.')
    return isAtOrUnder(error, dotted) || error.path === '' || dotted.startsWith(`${error.path}.`)
  })
}

export function errorsAt({ errors }: Form, path: Path, withChildren: boolean, kind?: Field['kind']): string {
  const dotted = path.join('.')
  const here = errors.filter((error) => (withChildren ? isAtOrUnder(error, dotted) : error.path === dotted))
  return describeFieldErrors(here, (error) => describeErrorIn(kind, error))
}

/** What was typed stays on screen for as long as it means the form's value, so `1.` does not turn into `1`. */
export function useTyped<Typed>(
  value: unknown,
  show: (value: unknown) => Typed,
  read: (typed: Typed) => unknown,
  set: (value: unknown) => void,
): [Typed, (typed: Typed) => void] {
  const [last, setLast] = useState<{ typed: Typed; meant: string } | null>(null)
  function type(typed: Typed): void {
    const meant = read(typed)
    setLast({ typed, meant: stringifyJson(meant) })
    set(meant)
  }
  return [last?.meant === stringifyJson(value ?? null) ? last.typed : show(value), type]
}
