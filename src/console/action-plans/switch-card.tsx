import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import { Button, Failure, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { type Setup, switchOff, switchOn, type Usage, usageOf } from './usage.js'

function quoted(names: string[]): string {
  return names.map((name) => t(`“${name}”`, `«${name}»`)).join(', ')
}

function describeReach({ isTenantWide, accounts, exceptions }: Usage, version: number): string {
  const runs = t(`Version ${version} runs in new dialogs`, `Версия ${version} работает в новых диалогах`)
  if (!isTenantWide)
    return `${runs} ${t('only on these channel accounts', 'только этих аккаунтов')}: ${quoted(accounts)}.`
  if (exceptions.length === 0) return `${runs} ${t('on every channel', 'всех каналов')}.`
  return `${runs}, ${t('except on accounts with a plan of their own', 'кроме аккаунтов со своим планом')}: ${quoted(exceptions)}.`
}

interface Silence {
  cause: string
  /** Where it is mended, and the words of the link to there. */
  page: string
  remedy: string
}

/** Why a plan that is on would still answer nobody. */
function describeSilence({ settings, hasModel, hasExecutor }: Setup, usage: Usage): Silence | null {
  const accounts = Object.entries(settings.channel_accounts).filter(([id]) =>
    usage.isTenantWide ? !usage.exceptions.includes(id) : usage.accounts.includes(id),
  )
  const modes = accounts.map(([, account]) => account.operator_mode ?? settings.operator_mode)
  if ([...modes, ...(usage.isTenantWide ? [settings.operator_mode] : [])].every((mode) => mode === 'manual'))
    return {
      cause: t('The mode is manual, so the agents do not answer.', 'Включён ручной режим, поэтому агенты не отвечают.'),
      page: 'settings',
      remedy: t('Open the settings', 'Открыть настройки'),
    }
  if (hasModel || hasExecutor) return null
  return {
    cause: t(
      'No model or executor is connected to write the agents’ replies.',
      'Не подключены ни модель, ни исполнитель, которые писали бы ответы агентов.',
    ),
    page: 'connections',
    remedy: t('Open Connections', 'Открыть подключения'),
  }
}

interface Props {
  tenant: string
  name: string
  /** The approved one. */
  version: number
  setup: Setup
  reload(): Promise<void>
}

export function SwitchCard({ tenant, name, version, setup, reload }: Props): VNode {
  const task = useTask()
  const wanted = useRef<'on' | 'off'>('on')
  const usage = usageOf(setup.settings, name)
  const rival = usage.isTenantWide ? null : setup.settings.action_plan
  const silence = usage.isOn && describeSilence(setup, usage)
  // A save whose answer was lost is no failure.
  const isAsWanted = wanted.current === 'on' ? usage.isTenantWide : !usage.isOn

  function turn(to: 'on' | 'off'): Promise<void> {
    return task.run(() => {
      wanted.current = to
      return (to === 'on' ? switchOn(tenant, name, rival) : switchOff(tenant, name)).finally(reload)
    })
  }

  /** The second half of a double click would undo the first. */
  function toggle(event?: MouseEvent): void {
    if ((event?.detail ?? 0) < 2) void turn(usage.isOn ? 'off' : 'on')
  }

  return (
    <section
      class="card plan-switch"
      data-on={usage.isOn}
      aria-label={t('Switch', 'Включение')}
      aria-busy={task.isBusy}
    >
      <div role="status">
        <h2>{usage.isOn ? t('Switched on', 'Включён') : t('Switched off', 'Выключен')}</h2>
        <p>
          {usage.isOn
            ? describeReach(usage, version)
            : t(
                `Version ${version} is approved, and no new dialog uses it.`,
                `Версия ${version} одобрена, но в новых диалогах не работает.`,
              )}{' '}
          {rival !== null &&
            t(
              `Switching it on for everyone replaces “${rival}”.`,
              `Если включить его для всех, он заменит «${rival}».`,
            )}
        </p>
        <small>
          {t(
            'A dialog that is already on a plan keeps its version until it closes.',
            'Диалог, уже идущий по плану, остаётся на своей версии до закрытия.',
          )}
        </small>
      </div>
      <div class="row">
        {usage.isOn && !usage.isTenantWide && (
          <Button onClick={() => turn('on')}>{t('Switch on for everyone', 'Включить для всех')}</Button>
        )}
        <Button {...(!usage.isOn && { look: 'primary' })} onClick={toggle}>
          {usage.isOn ? t('Switch off', 'Выключить') : t('Switch on', 'Включить')}
        </Button>
      </div>
      {!isAsWanted && <Failure error={task.error} />}
      {silence && (
        <Notice tone="warn">
          <p>{silence.cause}</p>
          <a class="button" href={link(tenant, silence.page)}>
            {silence.remedy}
          </a>
        </Notice>
      )}
    </section>
  )
}
