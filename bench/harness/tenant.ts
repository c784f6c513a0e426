// The shop that every contender plans for.
import { hash } from 'node:crypto'

/** The same as PostgreSQL's `md5(name)::uuid`, so that rows seeded in SQL have ids that the driver knows. */
export function uuidOf(name: string): string {
  const hex = hash('md5', name)
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`
}

export const TENANT_ID = uuidOf('tenant')
const AUTO = uuidOf('account-auto')
const SEMI_AUTO = uuidOf('account-semi-auto')
const MANUAL = uuidOf('account-manual')

/** The last digit of a dialog's number gives its mode: 0 to 7 are auto, 8 is semi-auto and 9 is manual. */
export const SEMI_AUTO_DIGIT = 8

export function accountOf(dialog: number): string {
  const digit = dialog % 10
  if (digit < SEMI_AUTO_DIGIT) return AUTO
  return digit === SEMI_AUTO_DIGIT ? SEMI_AUTO : MANUAL
}

export const SETTINGS = {
  channel_accounts: {
    [AUTO]: { operator_mode: 'auto' },
    [SEMI_AUTO]: { operator_mode: 'semi_auto' },
    [MANUAL]: { operator_mode: 'manual' },
  },
}
