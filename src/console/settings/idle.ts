// Why a setting that is valid would do nothing, and what mends that.
import { isRecord } from '../../contract/json.js'
import type { Phrase } from '../words/language.js'
import { at, type Edit, type Path, valueAt } from './edits.js'
import type { Form } from './form.js'
import { codeMeant, isAlike, namesAt, OCCASIONS } from './names.js'

export interface Idle {
  why: Phrase
  /** With no edits, it leads to the Connections page. */
  remedy?: { label: Phrase; edits?: Edit[] }
}

export type Rule = (form: Form, path: Path) => Idle | false

function setting(dotted: string, value: unknown, ...label: Phrase): NonNullable<Idle['remedy']> {
  return { label, edits: [{ path: dotted.split('.'), value }] }
}

const CONNECT = { label: ['Open Connections', 'Открыть подключения'] } as const

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value)
}

function usesMode({ document }: Form, mode: string): boolean {
  const accounts = at(document, 'channel_accounts')
  return [document, ...(isRecord(accounts) ? Object.values(accounts) : [])].some(
    (each) => at(each, 'operator_mode') === mode,
  )
}

/** For a field: it is worth saying only once the field is filled in. */
function whenSet(rule: Rule): Rule {
  return (form, path) => isSet(valueAt(form.document, path)) && rule(form, path)
}

function needs(dotted: string, idle: Idle): Rule {
  return whenSet(({ document }) => !isSet(at(document, dotted)) && idle)
}

const CHECKS_OFF: Idle = {
  why: [
    'This does nothing while the safety checks are off.',
    'Это не действует, пока проверки безопасности выключены.',
  ],
  remedy: setting('governance.enabled', true, 'Switch the checks on', 'Включить проверки'),
}

const checksOff: Rule = ({ document }) => !at(document, 'governance.enabled') && CHECKS_OFF

export const noSignals: Rule = (form, path) =>
  checksOff(form, path) ||
  (form.setup?.hasExecutor === false && {
    why: [
      'Only a program of your own can report mood and confidence. Telegram and Chatwoot report neither, so their messages pass.',
      'Настроение и уверенность сообщает только ваша собственная программа. Telegram и Chatwoot их не передают, и такие сообщения проходят.',
    ],
  })

export const noModel: Rule = ({ setup }) =>
  setup?.hasModel === false && {
    why: ['No model is connected, so nothing reads this yet.', 'Модель не подключена, поэтому это пока некому читать.'],
    remedy: CONNECT,
  }

export const noWriter: Rule = (form, path) => form.setup?.hasExecutor === false && noModel(form, path)

export const noProvider: Rule = ({ setup }) =>
  setup?.hasPayments === false && {
    why: [
      'No payment provider is connected, so this counts only for payments that a program of your own reports.',
      'Приём платежей не подключён, поэтому это действует только для оплат, о которых сообщает ваша программа.',
    ],
    remedy: CONNECT,
  }

export const noPipeline: Rule = ({ setup }) =>
  setup?.hasExecutor === false && {
    why: [
      'This counts only for messages from a program of your own, such as n8n. Those from Telegram and Chatwoot name no stage, choice or detail.',
      'Это действует только для сообщений от вашей программы, например n8n. В сообщениях из Telegram и Chatwoot нет этапов, выбора и данных.',
    ],
  }

export const noAuto: Rule = (form) =>
  !usesMode(form, 'auto') &&
  !(
    usesMode(form, 'semi_auto') &&
    (isSet(at(form.document, 'approval.waived_for.goals')) || at(form.document, 'approval.on_timeout') === 'approve')
  ) && {
    why: [
      'In this mode no reply goes out unread anyway, so this counts only in a dialog that is switched to auto.',
      'В этом режиме ответы и так не уходят без человека, поэтому это действует только в диалогах, переведённых в авто.',
    ],
  }

export const UNSEEN_TEXT: Phrase = [
  'An executor’s own text is checked for prices and words only if it shows the text here before sending. Ask its developer about reply.ready.',
  'Текст исполнителя проверяется на цены и слова, только если он показывает его здесь перед отправкой. Спросите его разработчика про reply.ready.',
]

/** A connected model's text is always checked. */
export const unseenText: Rule = ({ document, setup }) =>
  setup !== undefined &&
  (setup.hasExecutor || setup.channels.length === 0) &&
  ['prices', 'words'].some((rule) => isSet(at(document, `approval.required_for.${rule}`))) && { why: UNSEEN_TEXT }

export const manualOnly: Rule = (form) =>
  !usesMode(form, 'auto') &&
  !usesMode(form, 'semi_auto') && {
    why: [
      'In manual mode the bot does not write, so this counts only in a dialog that is switched to another mode.',
      'В ручном режиме бот не пишет, поэтому это действует только в диалогах, переведённых в другой режим.',
    ],
  }

const noSemiAuto: Rule = (form) =>
  !usesMode(form, 'semi_auto') && {
    why: ['This counts only in semi-auto.', 'Это действует только в полуавто.'],
    remedy: setting('operator_mode', 'semi_auto', 'Switch to semi-auto', 'Включить полуавто'),
  }

const alsoRequired: Rule = ({ document }, path) =>
  [valueAt(document, path)]
    .flat()
    .some((goal) => [at(document, 'approval.required_for.goals')].flat().includes(goal)) && {
    why: [
      'A kind that is also ticked above still waits for approval.',
      'Тип, отмеченный и выше, всё равно ждёт одобрения.',
    ],
  }

const lateReminder: Rule = ({ document }, path) => {
  const seconds = Number(valueAt(document, path))
  return (
    seconds >= Number(at(document, 'payment.timeout_seconds') ?? Infinity) && {
      why: [
        'The wait for a payment ends before this reminder is due.',
        'Ожидание оплаты закончится раньше напоминания.',
      ],
      remedy: setting('payment.timeout_seconds', seconds * 2, 'Wait longer', 'Ждать дольше'),
    }
  )
}

const lateFollowUp: Rule = ({ document }, path) => {
  const closing = Number(valueAt(document, [...path.slice(0, -1), 'close_after_seconds']) ?? Infinity)
  const times = [0, valueAt(document, path)]
    .flat()
    .map(Number)
    .sort((a, b) => a - b)
  return (
    times.some((time, index) => time - (times[index - 1] ?? 0) > closing) && {
      why: [
        'A silent dialog closes before one of these is due.',
        'Затихший диалог закроется раньше одного из напоминаний.',
      ],
    }
  )
}

const AT_FIELDS: Record<string, Rule> = {
  action_plan: whenSet((form, path) => manualOnly(form, path) || noWriter(form, path)),
  'approval.required_for.stages': whenSet(noPipeline),
  'approval.waived_for.goals': whenSet((form, path) => noSemiAuto(form, path) || alsoRequired(form, path)),
  'approval.waived_for.spot_check_share': needs('approval.waived_for.goals', {
    why: [
      'There is nothing to check until you trust a kind of reply.',
      'Проверять нечего, пока не выбран ни один тип ответа.',
    ],
  }),
  'approval.on_timeout': needs('approval.timeout_seconds', {
    why: ['With no time to approve, it never runs out.', 'Время на одобрение не задано, и оно не выйдет.'],
  }),
  'burst.max_wait_seconds': needs('burst.window_seconds', {
    why: ['With no pause, the bot does not wait at all.', 'Без паузы бот не ждёт вовсе.'],
  }),
  'burst.window_seconds': ({ document }, path) =>
    Number(valueAt(document, path)) > Number(at(document, 'burst.max_wait_seconds') ?? Infinity) && {
      why: ['The longest wait ends before this pause does.', 'Предельное ожидание закончится раньше паузы.'],
    },
  'escalation.max_reminders': needs('escalation.remind_after_seconds', {
    why: ['With no time set, there are no reminders.', 'Время не задано, и напоминаний не будет.'],
  }),
  'notices.away': needs('hours', {
    why: [
      'With no opening hours you are never closed, so this is never sent.',
      'Без часов работы нерабочего времени нет, и это не уйдёт.',
    ],
  }),
  'follow_ups.after_seconds': whenSet((form, path) => manualOnly(form, path) || lateFollowUp(form, path)),
  'payment.remind_after_seconds': whenSet((form, path) => manualOnly(form, path) || lateReminder(form, path)),
  'governance.invariants.forbidden_actions': whenSet(checksOff),
  'governance.invariants.max_consecutive_auto_reply': whenSet(checksOff),
  'fallback.enabled': whenSet(checksOff),
  'fallback.max_attempts': needs('fallback.enabled', {
    why: ['The holding reply is off.', 'Запасной ответ выключен.'],
  }),
  graph_enabled: whenSet(noPipeline),
  pricing_action: whenSet(noPipeline),
}

export const idleField: Rule = (form, path) => {
  if (path[0] === 'stages' && path.at(-1) === 'after_seconds') return lateFollowUp(form, path)
  return AT_FIELDS[path.join('.')]?.(form, path) ?? false
}

function isNamedByStage(document: unknown, name: string): boolean {
  return namesAt(document, 'stages').some((stage) =>
    ['template_id', 'fields'].flatMap((key) => valueAt(document, ['stages', stage, key])).includes(name),
  )
}

/** A name in a table that nothing would match. */
export const idleName: Rule = ({ document, setup }, [table = '', name = '']) => {
  const names = namesAt(document, table)
  const twin = ['stages', 'ctas'].includes(table) && names.find((other) => other !== name && isAlike(other, name))
  if (twin)
    return {
      why: [
        `“${twin}” differs only in spelling. Keep one of them.`,
        `«${twin}» отличается только написанием. Оставьте что-то одно.`,
      ],
    }
  if (table === 'channel_accounts')
    return (
      setup?.hasExecutor === false &&
      !setup.channels.includes(name) && {
        why: ['No connected channel has this name.', 'Подключённого канала с таким именем нет.'],
        remedy: CONNECT,
      }
    )
  const meant = table === 'prompts' ? codeMeant(OCCASIONS, name) : name
  if (meant === name) return false
  if (meant === undefined)
    return (
      !isNamedByStage(document, name) && {
        why: [
          'This is used only for a template or a detail of exactly this name.',
          'Это действует только для шаблона или поля ровно с таким названием.',
        ],
      }
    )
  const edits = [
    { path: [table, meant], value: valueAt(document, [table, name]) },
    { path: [table, name], value: undefined },
  ]
  return {
    why: ['The bot does not know this occasion by this name.', 'Под таким названием бот этот случай не узнает.'],
    ...(!names.includes(meant) && { remedy: { label: ['Mend the name', 'Исправить название'], edits } }),
  }
}
