import type { Settings } from '../../contract/settings.js'

export const APPROVALS = {
  all: {
    title: ['Every reply', 'Каждый ответ'],
    lead: [
      'The bot drafts, and a person approves. Best for the first days.',
      'Бот пишет черновик, человек одобряет. Лучший выбор на первые дни.',
    ],
  },
  prices: {
    title: ['Replies with a price', 'Ответы с ценой'],
    lead: ['The bot sends the rest by itself.', 'Остальное бот отправляет сам.'],
  },
  none: {
    title: ['Nothing', 'Ничего'],
    lead: ['The bot sends its replies with nobody reading them first.', 'Бот отправляет ответы без проверки.'],
  },
  manual: {
    title: ['People write every reply', 'Все ответы пишут люди'],
    lead: ['The bot writes nothing.', 'Бот ничего не пишет.'],
  },
} as const
export type Approval = keyof typeof APPROVALS

export function approvalOf({ operator_mode: mode, approval }: Settings): Approval {
  if (mode === 'auto') return approval.required_for.prices ? 'prices' : 'none'
  return mode === 'manual' ? 'manual' : 'all'
}

/** Rules made in Settings, which the four choices do not describe and do not change. */
export function hasFinerRules({ approval, channel_accounts: accounts }: Settings): boolean {
  const { goals, stages, words } = approval.required_for
  return (
    [goals, stages, words, approval.waived_for.goals].some((list) => list.length > 0) ||
    approval.on_timeout === 'approve' ||
    Object.values(accounts).some((account) => account.operator_mode !== null)
  )
}

export function withApproval(settings: Settings, choice: Approval): Settings {
  if (choice === 'all' || choice === 'manual')
    return { ...settings, operator_mode: choice === 'all' ? 'semi_auto' : 'manual' }
  const required = { ...settings.approval.required_for, prices: choice === 'prices' }
  return { ...settings, operator_mode: 'auto', approval: { ...settings.approval, required_for: required } }
}
