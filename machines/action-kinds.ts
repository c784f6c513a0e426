// What an action means to the dialog. A tenant's `action_kinds` come before the defaults.
import { type Action, type ActionKind, enumForm, type PlannedAction } from './vocabulary.js'

export interface Kinds {
  /** By type, in its `enumForm`. */
  action_kinds: Readonly<Record<string, ActionKind>>
}

const DEFAULT_KINDS = new Map<string, ActionKind>([
  ['notify_client', 'client_facing'],
  ['schedule_reminder', 'client_facing'],
  ['book_appointment', 'client_facing'],
  ['request_payment', 'client_facing'],
  ['close_dialog', 'closes'],
  ['close_appeal', 'closes'],
  ['transfer_operator', 'escalates'],
])

const PLAIN_TYPE = /^[a-z_]*$/

export function kindOf({ action_kinds: own }: Kinds, action: Action): ActionKind {
  const type = PLAIN_TYPE.test(action.action_type) ? action.action_type : enumForm(action.action_type)
  if (Object.hasOwn(own, type)) return own[type] as ActionKind
  return DEFAULT_KINDS.get(type) ?? (type.startsWith('send_') ? 'client_facing' : 'internal')
}

export function closes(kinds: Kinds, action: Action): boolean {
  return kindOf(kinds, action) === 'closes'
}

function isClientFacing(kinds: Kinds, action: Action): boolean {
  const kind = kindOf(kinds, action)
  return kind === 'client_facing' || kind === 'closes'
}

/** What the client would notice. It goes out, waits or is withheld together with the reply. */
export function clientFacing(kinds: Kinds, actions: readonly Action[]): Action[] {
  return actions.filter((action) => isClientFacing(kinds, action))
}

/** What goes at once, whoever has the dialog. */
export function internal(kinds: Kinds, actions: readonly Action[]): Action[] {
  return actions.filter((action) => !isClientFacing(kinds, action))
}

export function marked(kinds: Kinds, actions: readonly Action[]): PlannedAction[] {
  return actions.map((action) => ({
    action_type: action.action_type,
    action_config: action.action_config,
    priority: action.priority,
    client_facing: isClientFacing(kinds, action),
  }))
}
