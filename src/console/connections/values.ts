// Between a connection on the wire and the text in its form.
import type { Connection, ConnectionType } from '../../contract/connections.js'
import { isRecord } from '../../contract/json.js'
import { ApiError, call, problemOf, tenantPath } from '../api/http.js'
import { t } from '../words/language.js'
import { type Field, KINDS } from './kinds.js'

/** Only the fields that were typed in. Null removes a saved secret. */
export type Typed = Record<string, string | null>

const ANSWER_ONLY = ['name', 'hook_path', 'hook_url', 'secrets', 'status']
const NAME = /^[\w-]{1,40}$/
const PERSON = /^(\d+)[\s:=,;–—-]+([^\s:=,;–—-].*)$/

function refusal(path: string, message: string): ApiError {
  const errors = [{ path, message, code: 'invalid', params: {} }]
  return new ApiError({ status: 422, code: 'invalid_input', detail: message, errors })
}

export function textOf({ name, control }: Field, typed: Typed, saved: Connection | undefined): string {
  if (name in typed) return typed[name] ?? ''
  const value = saved?.[name]
  if (isRecord(value))
    return Object.entries(value)
      .map((person) => person.join(' '))
      .join('\n')
  return String(value ?? (typeof control === 'object' ? Object.keys(control)[0] : ''))
}

export function isAddressChanged(typed: Typed, saved: Connection): boolean {
  const called = KINDS[saved.type].fields.find(({ isCalled }) => isCalled) as Field
  const [now, before] = [typed, {}].map((edits) => textOf(called, edits, saved).trim().replace(/\/+$/, ''))
  return now !== before
}

function readPeople(path: string, text: string): Record<string, string> {
  const people: Record<string, string> = {}
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue
    const [, id, name] = PERSON.exec(line.trim()) ?? []
    const at = index + 1
    if (!id || !name)
      throw refusal(path, t(`line ${at} must be a numeric id, then a name`, `в строке ${at} нужен числовой id и имя`))
    if (id in people) throw refusal(path, t(`line ${at} repeats an id`, `в строке ${at} повторяется id`))
    people[id] = name
  }
  return people
}

/** What is saved, with what was typed on top. Text goes as it is: the service reads numbers from it. */
function bodyOf(type: ConnectionType, typed: Typed, saved: Connection | null): Record<string, unknown> {
  const body = Object.fromEntries(Object.entries(saved ?? { type }).filter(([key]) => !ANSWER_ONLY.includes(key)))
  for (const { name, control } of KINDS[type].fields) {
    const text = typed[name]
    if (text === undefined) continue
    if (text === null) body[name] = null
    else if (text.trim() === '') delete body[name]
    else body[name] = control === 'people' ? readPeople(name, text) : text
  }
  return body
}

export function isName(name: string): boolean {
  return NAME.test(name)
}

export function freeName(type: ConnectionType, taken: Connection[]): string {
  let name: string = type
  for (let count = 2; taken.some((each) => each.name === name); count++) name = `${type}-${count}`
  return name
}

/** A PUT both adds and replaces, so the name is looked up first, and an edit goes on top of what is there now. */
export async function saveConnection(
  tenant: string,
  { name, type, isNew }: { name: string; type: ConnectionType; isNew: boolean },
  typed: Typed,
): Promise<void> {
  if (!isName(name))
    throw refusal(
      'name',
      t('must be 1 to 40 Latin letters, digits, "-" or "_"', 'нужно от 1 до 40 латинских букв, цифр, «-» или «_»'),
    )
  const path = tenantPath(tenant, 'connections', name)
  const saved = await call<Connection>(path).catch((error) =>
    isNew && problemOf(error)?.status === 404 ? null : Promise.reject(error),
  )
  if (isNew && saved)
    throw refusal(
      'name',
      t('a connection has this name already. Choose another.', 'подключение с таким именем уже есть. Выберите другое.'),
    )
  await call(path, { method: 'PUT', body: { ...bodyOf(type, typed, saved), type } })
}
