import type { ComponentChildren, VNode } from 'preact'
import { useCell } from '../lib/cell.js'
import { serviceNowMs, tick } from '../lib/clock.js'
import type { Loaded } from '../lib/use-load.js'
import { formatCountdown, formatSpan } from '../words/format.js'
import { type Glossary, t } from '../words/language.js'
import { describeError } from '../words/problems.js'
import { Icon, type IconName } from './icon.js'

const URGENT_MS = 60_000

interface Parent {
  children?: ComponentChildren
}

interface ButtonProps extends Parent {
  onClick(): unknown
  look?: 'primary' | 'quiet'
  icon?: IconName
  disabled?: boolean
  /** For a button with no text. */
  label?: string
}

/** A natively disabled button would drop the focus of whoever has just pressed it. */
export function Button({ onClick, look, icon, disabled, label, children }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={`button ${look ?? ''}`}
      aria-disabled={disabled}
      aria-label={label}
      title={label}
      onClick={disabled ? undefined : onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}

export function Badge({ tone, children }: Parent & { tone?: string }): VNode {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  )
}

export function Notice({ tone, children }: Parent & { tone: 'good' | 'warn' | 'bad' | 'info' }): VNode {
  return (
    <div class="notice" data-tone={tone} role={tone === 'warn' || tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  )
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }): VNode | null {
  if (!error) return null
  return (
    <Notice tone="bad">
      <p>{describeError(error)}</p>
      {retry && <Button onClick={retry}>{t('Try again', 'Повторить')}</Button>}
    </Notice>
  )
}

export function Empty({ icon, title, children }: Parent & { icon: IconName; title: string }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  )
}

export function Skeleton(): VNode {
  return (
    <div class="skeleton" role="status" aria-label={t('Loading', 'Загрузка')}>
      <i />
      <i />
      <i />
    </div>
  )
}

export function Await<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>
  children(data: Data): ComponentChildren
}): VNode {
  const { data, error, reload } = loaded
  return (
    <>
      <Failure error={error} retry={reload} />
      {data !== undefined ? children(data) : !error && <Skeleton />}
    </>
  )
}

export function PageFrame({
  title,
  lead,
  tools,
  children,
}: Parent & { title: string; lead: string; tools?: ComponentChildren }): VNode {
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          <p class="muted">{lead}</p>
        </div>
        {tools}
      </header>
      {children}
    </div>
  )
}

export function Card({ title, lead, children }: Parent & { title: string; lead?: string }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {lead && <p class="muted">{lead}</p>}
      </header>
      {children}
    </section>
  )
}

interface ChoiceProps {
  label: string
  options: Glossary
  value: string
  onChange(value: string): void
}

export function Segments({ label, options, value, onChange }: ChoiceProps): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {Object.entries(options).map(([code, phrase]) => (
        <button key={code} type="button" aria-pressed={code === value} onClick={() => onChange(code)}>
          {t(...phrase)}
        </button>
      ))}
    </fieldset>
  )
}

export function Options({ of }: { of: Glossary }): VNode {
  return (
    <>
      {Object.entries(of).map(([code, phrase]) => (
        <option key={code} value={code}>
          {t(...phrase)}
        </option>
      ))}
    </>
  )
}

export function Select({ label, options, value, onChange, disabled }: ChoiceProps & { disabled?: boolean }): VNode {
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      disabled={disabled}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      <Options of={options} />
    </select>
  )
}

export function Tile({ label, value, note }: { label: string; value: string; note?: string }): VNode {
  return (
    <div class="tile">
      <span>{label}</span>
      <strong>{value}</strong>
      {note && <small>{note}</small>}
    </div>
  )
}

export function ShowMore({ onClick }: { onClick(): void }): VNode {
  return (
    <div class="more">
      <Button onClick={onClick}>{t('Show more', 'Показать ещё')}</Button>
    </div>
  )
}

export function Elapsed({ since }: { since: string }): VNode {
  useCell(tick)
  return <time dateTime={since}>{formatSpan(serviceNowMs() - Date.parse(since))}</time>
}

export function Countdown({ deadline }: { deadline: string }): VNode {
  useCell(tick)
  const leftMs = Date.parse(deadline) - serviceNowMs()
  return (
    <span class="countdown" role="timer" data-urgent={leftMs < URGENT_MS} title={t('Time left', 'Осталось времени')}>
      <Icon name="clock" />
      {formatCountdown(leftMs)}
    </span>
  )
}
