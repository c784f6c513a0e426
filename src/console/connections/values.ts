// Between a connection on the wire and the text in its form.
import type { Connection, ConnectionType } from '../../contract/connections.js'
import { isRecord } from '../../contract/json.js'
import {
  ApiError,
  againIfOvertaken,
  call,
  isUnanswered,
  problemOf,
  readJson,
  request,
  tenantPath,
} from '../api/http.js'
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

export class Clash extends ApiError {
  constructor(
    readonly saved: Connection,
    path: string,
    message: string,
  ) {
    super(refusal(path, message).problem)
  }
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

/** By path: connections whose adding got no answer, so that finding one there is no sign of a colleague. */
const perhapsAdded = new Set<string>()

async function readTagged(path: string): Promise<{ saved: Connection; etag: string }> {
  const response = await request(path)
  return { saved: await readJson(response), etag: response.headers.get('etag') ?? '' }
}

/** A field that was typed in, and that a colleague has saved otherwise since the form saw it. */
function assertNoClash(typed: Typed, seen: Connection, saved: Connection): void {
  for (const field of KINDS[saved.type].fields) {
    const [before, now] = [seen, saved].map((each) => textOf(field, {}, each))
    const isMoot = now === before || now === typed[field.name]?.trim()
    // A secret must not go to an address that its owner has not seen.
    const isAtStake = field.name in typed || (field.isCalled && saved.secrets.some((secret) => typed[secret]))
    if (isMoot || !isAtStake) continue
    throw new Clash(
      saved,
      field.name,
      t(
        `it has just been saved as “${now}”. Save again to go ahead.`,
        `только что здесь сохранили «${now}». Чтобы продолжить, сохраните ещё раз.`,
      ),
    )
  }
}

/** The edit goes on top of what is there now, and again if someone saves in between. */
function edit(path: string, type: ConnectionType, typed: Typed, seen: Connection | undefined): Promise<void> {
  return againIfOvertaken(async () => {
    const { saved, etag } = await readTagged(path)
    if (seen) assertNoClash(typed, seen, saved)
    await call(path, { method: 'PUT', body: { ...bodyOf(type, typed, saved), type }, headers: { 'if-match': etag } })
  })
}

async function add(path: string, type: ConnectionType, typed: Typed): Promise<void> {
  try {
    await call(path, { method: 'PUT', body: bodyOf(type, typed, null), headers: { 'if-none-match': '*' } })
  } catch (error) {
    if (isUnanswered(error)) perhapsAdded.add(path)
    if (problemOf(error)?.status !== 412) throw error
    if (!perhapsAdded.has(path))
      throw refusal(
        'name',
        t(
          'a connection has this name already. Choose another.',
          'подключение с таким именем уже есть. Выберите другое.',
        ),
      )
    await edit(path, type, typed, undefined)
  }
  perhapsAdded.delete(path)
}

/** `seen` is the connection as it was when the typing began. */
export async function saveConnection(
  tenant: string,
  { name, type, isNew, seen }: { name: string; type: ConnectionType; isNew: boolean; seen?: Connection | undefined },
  typed: Typed,
): Promise<void> {
  if (!isName(name))
    throw refusal(
      'name',
      t('must be 1 to 40 Latin letters, digits, "-" or "_"', 'нужно от 1 до 40 латинских букв, цифр, «-» или «_»'),
    )
  const path = tenantPath(tenant, 'connections', name)
  await (isNew ? add(path, type, typed) : edit(path, type, typed, seen))
}
