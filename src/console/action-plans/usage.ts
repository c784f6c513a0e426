// Where the settings use an action plan, and how it is switched on and off.
import type { ConnectionList } from '../../contract/connections.js'
import type { Settings } from '../../contract/settings.js'
import { call, tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { type Loaded, useLoad } from '../lib/use-load.js'
import { applyEdits, type Edit } from '../settings/edits.js'
import { changeSettings, readSettings } from '../settings/stored.js'
import { t } from '../words/language.js'

/** What the action plans' pages need to know of the tenant. */
export interface Setup {
  settings: Settings
  hasModel: boolean
  hasExecutor: boolean
}

export interface Usage {
  isOn: boolean
  isTenantWide: boolean
  /** The channel accounts that name this plan. */
  accounts: string[]
  /** Those that name another. */
  exceptions: string[]
}

export const NO_DIALOG = (): boolean => false

async function readSetup(tenant: string): Promise<Setup> {
  const [{ document: settings }, connections] = await Promise.all([
    readSettings<Settings>(tenant),
    call<ConnectionList>(tenantPath(tenant, 'connections')),
  ])
  const types = connections.items.map(({ type }) => type)
  return {
    settings,
    hasModel: types.includes('model'),
    hasExecutor: connections.has_default_executor || types.includes('executor'),
  }
}

export function useSetup(tenant: string): Loaded<Setup> {
  const setup = useLoad(() => readSetup(tenant), [])
  useLiveReload(setup.reload, NO_DIALOG)
  return setup
}

export function usageOf(settings: Settings, name: string): Usage {
  const withOwn = Object.entries(settings.channel_accounts).filter(([, account]) => account.action_plan !== null)
  const accounts = withOwn.filter(([, account]) => account.action_plan === name).map(([id]) => id)
  const isTenantWide = settings.action_plan === name
  return {
    isOn: isTenantWide || accounts.length > 0,
    isTenantWide,
    accounts,
    exceptions: withOwn.map(([id]) => id).filter((id) => !accounts.includes(id)),
  }
}

function editSettings(tenant: string, editsFor: (settings: Settings) => Edit[]): Promise<void> {
  return changeSettings(tenant, (settings) => applyEdits(settings, editsFor(settings)))
}

/** `replacing` is the tenant's plan as the owner saw it. One that a colleague has chosen since is left on. */
export function switchOn(tenant: string, name: string, replacing: string | null): Promise<void> {
  return editSettings(tenant, ({ action_plan: current }) => {
    if ([null, name, replacing].includes(current)) return [{ path: ['action_plan'], value: name }]
    throw new Error(
      t(
        `Nothing was changed: someone has just switched on “${current}”. Press again to replace it.`,
        `Ничего не изменилось: кто-то только что включил «${current}». Чтобы заменить его, нажмите ещё раз.`,
      ),
    )
  })
}

export function switchOff(tenant: string, name: string): Promise<void> {
  return editSettings(tenant, (settings) => {
    const { isTenantWide, accounts } = usageOf(settings, name)
    const holders = [...(isTenantWide ? [[]] : []), ...accounts.map((id) => ['channel_accounts', id])]
    return holders.map((holder) => ({ path: [...holder, 'action_plan'], value: null }))
  })
}
